#include "compiler/emit/constant_data.h"

#include <cmath>
#include <vector>

#include "compiler/emit/cpp_text.h"
#include "compiler/emit/identifiers.h"
#include "compiler/hlo/text/printer.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace {

constexpr int64_t kMaxCommentedElements = 16;
constexpr int64_t kMaxReadableElements = 256;  // About a screen of text.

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

bool IsWrittenAsNumbers(const Literal& literal) {
  const ElementType type = literal.type();
  if (literal.size() == 0 || literal.size() > kMaxReadableElements || IsComplex(type)) return false;
  if (!IsFloat(type)) return type == ElementType::kPred || BitWidth(type) >= 8;
  return !IsNarrowFloat(type) &&
         llvm::all_of(llvm::seq<int64_t>(0, literal.size()),
                      [&](int64_t i) { return std::isfinite(literal.GetFloat(i)); });
}

void DefineData(const std::string& identifier, const std::string& name, const Literal& literal,
                ModelCode& code) {
  code.constant_bytes += static_cast<int64_t>(literal.bytes().size());
  std::string comment = literal.shape().ToString() + " " + name;
  if (IsWrittenAsNumbers(literal)) {
    std::vector<std::string> numbers;
    for (int64_t i = 0; i < literal.size(); ++i) {
      numbers.push_back(BitWidth(literal.type()) < 32
                            ? std::to_string(literal.GetInteger(i))
                            : ScalarText(literal.type(), literal.GetBits(i)));
    }
    code.constants +=
        "// " + CommentSafe(comment) + "\n" +
        ArrayText("alignas(64) constexpr " + StorageTypeName(literal.type()) + " " + identifier,
                  llvm::join(numbers, ", "));
    return;
  }
  if (literal.size() <= kMaxCommentedElements) comment += " = " + Print(literal);
  const std::string declaration = "const char32_t " + identifier + "[" +
                                  std::to_string(llvm::divideCeil(literal.bytes().size(), 4) + 1) +
                                  "]";
  code.constants += "// " + CommentSafe(comment) + "\nalignas(64) extern " + declaration + ";\n";
  if (code.omits_bulk_data) return;
  code.bulk_data += "alignas(64) " + declaration + " =";
  AppendWords(literal.bytes(), code.bulk_data);
  code.bulk_data += ";\n";
}

}  // namespace hlo2cpp
