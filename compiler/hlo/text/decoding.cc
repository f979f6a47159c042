#include "compiler/hlo/text/decoding.h"

#define ZLIB_CONST
#include <zlib.h>

#include <memory>

#include <array>
#include <utility>

#include "compiler/hlo/graph/diagnostic.h"
#include "compiler/hlo/graph/input_limits.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace hlo2cpp::syntax {
namespace {

constexpr llvm::StringLiteral kGzipMagic = "\x1f\x8b";
constexpr llvm::StringLiteral kMlirMagic = "ML\xefR";
constexpr size_t kSampleBytes = 4096;

llvm::Error TooLarge() {
  return ErrorAt({}, "the text is too large; the limit is " + llvm::Twine(kMaxTextBytes >> 20) +
                         " MiB. Pass large constants as parameters");
}

// Hands each piece of the output to `take`.
llvm::Error Inflate(llvm::StringRef bytes, llvm::function_ref<void(llvm::StringRef)> take) {
  constexpr int kGzipWindow = MAX_WBITS + 16;
  z_stream stream{};
  stream.next_in = bytes.bytes_begin();
  stream.avail_in = static_cast<uInt>(bytes.size());
  int status = inflateInit2(&stream, kGzipWindow);
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> release(&stream, inflateEnd);
  std::array<uint8_t, 16384> piece{};
  for (int64_t total = 0; status == Z_OK;) {
    stream.next_out = piece.data();
    stream.avail_out = piece.size();
    status = inflate(&stream, Z_NO_FLUSH);
    const size_t size = piece.size() - stream.avail_out;
    total += static_cast<int64_t>(size);
    if (total > kMaxTextBytes) return TooLarge();
    take(llvm::toStringRef(piece).take_front(size));
    if (status == Z_STREAM_END && bytes.take_back(stream.avail_in).take_front(2) == kGzipMagic) {
      status = inflateReset(&stream);  // Concatenated gzip files are one gzip file.
    }
  }
  if (status != Z_STREAM_END) return ErrorAt({}, "the gzip data is cut short or damaged");
  return llvm::Error::success();
}

// Measures first, so that a file over the limit costs no memory.
llvm::Expected<std::string> Gunzip(llvm::StringRef bytes) {
  size_t size = 0;
  if (llvm::Error error = Inflate(bytes, [&](llvm::StringRef piece) { size += piece.size(); })) {
    return error;
  }
  std::string text;
  text.reserve(size);
  llvm::cantFail(Inflate(bytes, [&](llvm::StringRef piece) { text += piece; }));
  return text;
}

bool IsBinary(llvm::StringRef text) {
  const llvm::StringRef sample = text.take_front(kSampleBytes);
  const size_t controls = llvm::count_if(sample.bytes(), [](unsigned char c) {
    return c < ' ' && !llvm::isSpace(static_cast<char>(c)) && c != '\033';
  });
  return controls * 50 > sample.size();
}

std::string FromLatin1(llvm::StringRef text) {
  std::string utf8;
  for (const unsigned char c : text.bytes()) {
    if (c >= 0x80) utf8 += static_cast<char>(0xC0 | c >> 6);
    utf8 += static_cast<char>(c >= 0x80 ? c & 0xBF : c);
  }
  return utf8;
}

llvm::Expected<std::string> ToUtf8(std::string text) {
  // An artefact of jax.export holds the bytecode within it.
  if (IsBinary(text) && llvm::StringRef(text).contains(kMlirMagic)) {
    return ErrorAt({}, RefusalOfStableHlo("StableHLO bytecode"));
  }
  // UTF-16 without a byte order mark shows in the zeros between ASCII letters.
  if (text.size() >= 4 && text[1] == 0 && text[3] == 0) text.insert(0, "\xff\xfe");
  if (text.size() >= 4 && text[0] == 0 && text[2] == 0) text.insert(0, "\xfe\xff");
  if (const llvm::ArrayRef<char> units(text.data(), text.size());
      llvm::hasUTF16ByteOrderMark(units)) {
    std::string utf8;
    if (!llvm::convertUTF16ToUTF8String(units, utf8)) {
      return ErrorAt({}, "the file starts as UTF-16 text, but is cut short or damaged");
    }
    text = std::move(utf8);
  }
  if (text.compare(0, 3, "\xef\xbb\xbf") == 0) text.erase(0, 3);

  if (IsBinary(text)) {
    // A module's first field is its name, whose tag is the byte of a newline.
    return ErrorAt({}, text[0] == '\n' ? "this looks like a serialized HLO proto, not HLO text; "
                                         "dump with --xla_dump_hlo_as_text"
                                       : "this is a binary file, not HLO text");
  }
  for (size_t i = text.find('\r'); i != std::string::npos; i = text.find('\r', i + 1)) {
    if (text[i + 1] != '\n') text[i] = '\n';  // By itself it ends a line too.
  }
  const llvm::UTF8* start = llvm::StringRef(text).bytes_begin();
  if (llvm::isLegalUTF8String(&start, start + text.size()) == 0) return FromLatin1(text);
  return text;
}

}  // namespace

llvm::Expected<std::string> DecodeText(llvm::StringRef bytes) {
  if (bytes.size() > kMaxTextBytes) return TooLarge();
  if (bytes.take_front(2) != kGzipMagic) return ToUtf8(bytes.str());
  llvm::Expected<std::string> inflated = Gunzip(bytes);
  if (!inflated) return inflated.takeError();
  return ToUtf8(std::move(*inflated));
}

std::string RefusalOfStableHlo(llvm::StringRef what) {
  return "this is " + what.str() +
         ", not HLO text; convert it with: python -m hlo2cpp convert FILE -o module.hlo";
}

}  // namespace hlo2cpp::syntax
