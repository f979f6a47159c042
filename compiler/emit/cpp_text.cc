#include "compiler/emit/cpp_text.h"

#include <charconv>
#include <climits>
#include <cmath>

#include "compiler/hlo/graph/affixes.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace {

using Type = ElementType;

constexpr size_t kColumns = 100;

std::string FloatText(Type type, uint64_t bits) {
  const double value = DecodeFloat(type, bits);
  const std::string name = ValueTypeName(type);
  if (std::isnan(value))
    return "rt::FromBits<" + name + ">(0x" + llvm::utohexstr(bits, /*LowerCase=*/true) + ")";
  if (std::isinf(value)) return std::string(value < 0 ? "-" : "") + "rt::kInfinity<" + name + ">";
  char digits[32];
  const auto [end, status] =
      type == Type::kF32 ? std::to_chars(digits, std::end(digits), static_cast<float>(value))
                         : std::to_chars(digits, std::end(digits), value);
  std::string text(digits, end);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return type == Type::kF32 ? text + "f" : text;
}

// The comma or semicolon to wrap a line after: of those that fit and leave it a third full, the
// last that is in the fewest brackets. Failing those, the first.
size_t BestComma(llvm::StringRef line, size_t room) {
  size_t best = llvm::StringRef::npos;
  int depth = 0, least = INT_MAX;
  for (size_t i = 0; i + 1 < line.size() && (i < room || best == llvm::StringRef::npos); ++i) {
    depth +=
        (line[i] == '(' || line[i] == '{' ? 1 : 0) - (line[i] == ')' || line[i] == '}' ? 1 : 0);
    if ((line[i] != ',' && line[i] != ';') || line[i + 1] != ' ' || depth > least) continue;
    best = i;
    if (3 * i >= room) least = depth;
  }
  return best;
}

}  // namespace

std::string ValueTypeName(Type type) {
  return type == Type::kPred ? "bool" : StorageTypeName(type);
}

std::string ScalarText(Type type, uint64_t bits) {
  if (type == Type::kPred) return bits != 0 ? "true" : "false";
  if (IsFloat(type)) return FloatText(type, bits);
  const int width = BitWidth(type);
  if (IsUnsigned(type))
    return width <= 32 ? std::to_string(bits) + "u" : "uint64_t{" + std::to_string(bits) + "u}";
  if (bits == uint64_t{1} << (width - 1)) return "INT" + std::to_string(width) + "_MIN";
  const std::string digits = std::to_string(Literal::ScalarFromBits(type, bits).GetInteger(0));
  return width <= 32 ? digits : "int64_t{" + digits + "}";
}

std::string NumbersText(llvm::ArrayRef<int64_t> numbers, llvm::StringRef separator) {
  const auto text = [](int64_t number) { return std::to_string(number); };
  return llvm::join(llvm::map_range(numbers, text), separator);
}

std::string ArrayText(const llvm::Twine& declaration, llvm::StringRef elements) {
  CodeWriter out;
  out.Line(declaration + "[] = {" + elements + "};");
  return out.text();
}

std::string CallText(const llvm::Twine& function, llvm::ArrayRef<std::string> arguments) {
  return (function + "(" + llvm::join(arguments, ", ") + ")").str();
}

std::string OffsetText(const std::string& pointer, const std::string& offset) {
  if (offset == "0") return pointer;
  // Added term by term, a negative one could take the pointer outside its array.
  return pointer + (offset.find('-') == std::string::npos ? " + " + offset : " + (" + offset + ")");
}

void CodeWriter::Line(const llvm::Twine& text) {
  const std::string whole = text.str();
  llvm::StringRef rest = whole;
  size_t indent = rest.empty() ? 0 : 2 * depth_;
  while (!StartsWith(rest, "//") && indent + rest.size() > kColumns) {
    const size_t comma = BestComma(rest, kColumns - std::min(indent, kColumns));
    if (comma == llvm::StringRef::npos) break;
    text_.append(indent, ' ').append(rest.take_front(comma + 1).str()).push_back('\n');
    rest = rest.drop_front(comma + 2);
    indent = 2 * depth_ + 4;
  }
  text_.append(indent, ' ').append(rest.str()).push_back('\n');
}

void CodeWriter::Open(const llvm::Twine& header) {
  Line(header + " {");
  ++depth_;
}

void CodeWriter::Close(const llvm::Twine& ending) {
  --depth_;
  Line(ending);
}

void CodeWriter::Reopen(const llvm::Twine& header) {
  --depth_;
  Open(header);
}

}  // namespace hlo2cpp
