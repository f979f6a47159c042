#include "compiler/hlo/text/decoding.h"

#include "compiler/hlo/graph/affixes.h"
#include "compiler/hlo/graph/diagnostic.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"

namespace hlo2cpp::syntax {
namespace {

constexpr size_t kSampleBytes = 4096;

bool IsBinary(llvm::StringRef text) {
  const llvm::StringRef sample = text.take_front(kSampleBytes);
  const size_t controls = llvm::count_if(sample.bytes(), [](unsigned char c) {
    return c < ' ' && !llvm::isSpace(static_cast<char>(c)) && c != '\033';
  });
  return controls * 50 > sample.size();
}

const char* RefusalOfBinary(llvm::StringRef bytes) {
  // A module's first field is its name, whose tag is the byte of a newline.
  return bytes[0] == '\n' ? "this looks like a serialized HLO proto, not HLO text; dump with "
                            "--xla_dump_hlo_as_text"
                          : "this is a binary file other than StableHLO's, or UTF-16 without a "
                            "byte order mark; text should be saved as UTF-8";
}

}  // namespace

llvm::Expected<std::string> DecodeText(llvm::StringRef bytes) {
  std::string text;
  const llvm::ArrayRef<char> units(bytes.data(), bytes.size());
  if (!llvm::hasUTF16ByteOrderMark(units)) {
    text = llvm::json::isUTF8(bytes) ? bytes.str() : llvm::json::fixUTF8(bytes);
  } else if (!llvm::convertUTF16ToUTF8String(units, text)) {
    return ErrorAt({}, "the file starts as UTF-16 text, but is cut short or damaged");
  }
  if (StartsWith(text, "\xef\xbb\xbf")) text.erase(0, 3);
  if (IsBinary(text)) return ErrorAt({}, RefusalOfBinary(text));
  for (size_t i = text.find('\r'); i != std::string::npos; i = text.find('\r', i + 1)) {
    if (text[i + 1] != '\n') text[i] = '\n';  // By itself it ends a line too.
  }
  return text;
}

}  // namespace hlo2cpp::syntax
