#include "compiler/emit/constant_data.h"

#include "compiler/emit/identifiers.h"
#include "compiler/hlo/text/printer.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace {

constexpr int64_t kMaxCommentedElements = 16;

// As string literals of little-endian words. A C++ compiler's time and memory go by the number of
// characters and of literals, so data that nobody would read gets long lines.
void AppendWords(llvm::ArrayRef<uint8_t> bytes, std::string& text) {
  const size_t bytes_per_line = bytes.size() <= (64 << 10) ? 32 : 2048;
  text += "\n    U\"";
  for (size_t start = 0; start < bytes.size(); start += 4) {
    if (start > 0 && start % bytes_per_line == 0) text += "\"\n    U\"";
    text += "\\x";
    for (size_t i = start + 4; i-- > start;) {
      const uint8_t byte = i < bytes.size() ? bytes[i] : 0;
      text += {llvm::hexdigit(byte / 16, /*LowerCase=*/true),
               llvm::hexdigit(byte % 16, /*LowerCase=*/true)};
    }
  }
  text += '"';
}

}  // namespace

std::string DefineData(const std::string& identifier, const std::string& name,
                       const Literal& literal) {
  std::string comment = name + " = " + literal.shape().ToString();
  if (literal.size() <= kMaxCommentedElements) comment += " " + Print(literal);
  std::string text =
      "// " + CommentSafe(comment) + "\nalignas(64) const char32_t " + identifier + "[] =";
  AppendWords(literal.bytes(), text);
  text += ";\n";
  return text;
}

}  // namespace hlo2cpp
