// Any bytes must be compiled or refused, and each pass must leave a graph that verifies.
#include <algorithm>
#include <cstdint>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "compiler/commands/reporter.h"
#include "compiler/driver/library.h"
#include "compiler/emit/program_printer.h"
#include "compiler/hlo/graph/affixes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace hlo2cpp {
namespace {

using Words = std::vector<llvm::StringRef>;

// Words that can stand for each other.
constexpr llvm::StringLiteral kFamilies[] = {
    "0 1 2 3 4 5 7 8 16 17 64 65 1000 65536 2147483647 4294967296 281474976710656",
    "pred s2 s4 s8 s16 s32 s64 u2 u4 u8 u16 u32 u64 f8e4m3fn f8e5m2 f8e8m0fnu f16 bf16 f32 f64 c64 "
    "c128",
    "add subtract multiply divide remainder power maximum minimum and or xor atan2",
    "negate abs sign sqrt rsqrt cbrt exponential log tanh sine floor not popcnt real imag copy",
    "reshape bitcast convert broadcast transpose reverse",
    "EQ NE LT LE GT GE",
    "true false"};

// Runs of letters and digits, and each character between them.
Words Split(llvm::StringRef text) {
  Words words;
  while (!text.empty()) {
    words.push_back(text.take_front(std::max<size_t>(text.take_while(llvm::isAlnum).size(), 1)));
    text = text.drop_front(words.back().size());
  }
  return words;
}

// Changes a word to another of its family, or else of the text, in one place or everywhere. Unlike
// a change of bytes, that often leaves a module that verifies.
std::string ChangeWord(llvm::StringRef text, std::minstd_rand& random) {
  Words words = Split(text);
  std::vector<size_t> places;
  for (size_t i = 0; i < words.size(); ++i) {
    if (llvm::isAlnum(words[i].front())) places.push_back(i);
  }
  if (places.empty()) return text.str();
  const size_t place = places[random() % places.size()];
  const llvm::StringRef old_word = words[place];
  llvm::StringRef new_word = words[places[random() % places.size()]];
  for (const llvm::StringRef family : kFamilies) {
    llvm::SmallVector<llvm::StringRef> members;
    family.split(members, ' ');
    const bool are_numbers = llvm::isDigit(old_word.front()) && llvm::isDigit(family.front());
    if (are_numbers || llvm::is_contained(members, old_word))
      new_word = members[random() % members.size()];
  }
  words[place] = new_word;
  if (random() % 3 != 0) std::replace(words.begin(), words.end(), old_word, new_word);
  return llvm::join(words, "");
}

// It stops short of filling the templates, which is slow and nearly the same for every module.
llvm::Error Generate(llvm::StringRef bytes, CompileLog& log) {
  CompileOptions options;
  options.verify_each_pass = true;
  llvm::Expected<Compilation> compilation = Compilation::Start(bytes, options, log);
  if (!compilation) return compilation.takeError();
  std::vector<Compilation> functions;
  functions.push_back(std::move(*compilation));
  llvm::Expected<Library> library = Library::Link(std::move(functions));
  if (!library) return library.takeError();
  if (llvm::Error error = library->functions()[0].Optimize(log.warnings)) return error;
  PrintProgram(library->BuildProgram());
  return llvm::Error::success();
}

void CompileOrRefuse(llvm::StringRef bytes) {
  CompileLog log;
  llvm::Error error = Generate(bytes, log);
  std::string messages;
  llvm::raw_string_ostream out(messages);
  Reporter reporter("input", out);
  reporter.set_source(log.source);
  reporter.Report(std::move(error));
  // Later lines quote the input, which may say anything.
  const llvm::StringRef headline = llvm::StringRef(out.str()).split('\n').first;
  if (StartsWith(headline.split(": error: ").second, "internal error")) {
    llvm::report_fatal_error(messages.c_str());
  }
  reporter.Report(log.warnings);
}

}  // namespace
}  // namespace hlo2cpp

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  std::minstd_rand random(seed);
  if (random() % 4 == 0) return LLVMFuzzerMutate(data, size, max_size);
  std::string text = hlo2cpp::ChangeWord(llvm::toStringRef({data, size}), random);
  if (text.size() > max_size) return size;
  llvm::copy(text, data);
  return text.size();
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  hlo2cpp::CompileOrRefuse(llvm::toStringRef({data, size}));
  return 0;
}
