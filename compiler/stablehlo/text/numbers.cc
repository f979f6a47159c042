#include "compiler/stablehlo/text/numbers.h"

#include "compiler/hlo/graph/literal.h"
#include "compiler/stablehlo/tree/types.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp::stablehlo {
namespace {

using message::Quoted;

void AppendPart(Scanner& in, ElementType type, std::string& data) {
  uint64_t bits = ReadBits(in, type);
  // A lone byte of 1 could be taken for packed bits.
  if (type == ElementType::kPred && bits != 0) bits = 0xff;
  data.append(reinterpret_cast<const char*>(&bits), ByteWidth(type));
}

void AppendElement(Scanner& in, ElementType type, std::string& data) {
  if (!IsComplex(type)) return AppendPart(in, type, data);
  in.Expect("(");
  AppendPart(in, RealType(type), data);
  in.Expect(",");
  AppendPart(in, RealType(type), data);
  in.Expect(")");
}

void AppendFromDimension(Scanner& in, const Type& type, size_t dim, std::string& data) {
  if (dim == type.dims.size()) return AppendElement(in, type.element, data);
  const Location location = in.location();
  int64_t count = 0;
  in.ReadList("[", "]", [&] {
    ++count;
    AppendFromDimension(in, type, dim + 1, data);
  });
  if (count != type.dims[dim]) {
    in.FailAt(location, "constant has ", message::Counted{static_cast<size_t>(count), "element"},
              " here, but dimension ", dim, " of ", TensorSpelling(type), " holds ",
              type.dims[dim]);
  }
}

}  // namespace

uint64_t ReadBits(Scanner& in, ElementType type) {
  if (type == ElementType::kPred) {
    if (in.TakeWordIf("true")) return 1;
    if (in.TakeWordIf("false")) return 0;
  }
  const Location location = in.location();
  const llvm::StringRef text = in.ReadNumber("a number");
  llvm::StringRef digits = text;
  const bool is_negative = digits.consume_front("-");
  const bool is_hex = digits.consume_front("0x");
  if (double value = 0; IsFloat(type) && !is_hex && llvm::to_float(text, value)) {
    return EncodeFloat(type, value);
  }
  // MLIR's plain integers have no sign, and so take the values of either kind.
  const int width = BitWidth(type);
  const uint64_t limit = !is_negative     ? llvm::maxUIntN(width)
                         : IsSigned(type) ? uint64_t{1} << (width - 1)
                                          : 0;
  uint64_t magnitude = 0;
  if (digits.getAsInteger(is_hex ? 16 : 10, magnitude) || magnitude > limit) {
    in.FailAt(location, Quoted{text}, " is not a value of type ", Spelling(type));
  }
  return (is_negative ? -magnitude : magnitude) & llvm::maxUIntN(width);
}

std::string ReadDenseData(Scanner& in, const Type& type) {
  std::string data;
  if (in.At("\"")) {
    data = ReadHexString(in);
  } else if (in.At("[") && !type.dims.empty()) {
    AppendFromDimension(in, type, 0, data);
  } else if (!in.At(">")) {
    AppendElement(in, type.element, data);
  }
  in.Expect(">");
  return data;
}

std::string ReadHexString(Scanner& in) {
  const Location location = in.location();
  llvm::StringRef digits = in.ReadEscapedString();
  std::string data;
  if (!digits.consume_front("0x") || digits.size() % 2 != 0 || !llvm::tryGetFromHex(digits, data)) {
    in.FailAt(location, "expected \"0x\" and then two hexadecimal digits for each byte");
  }
  return data;
}

}  // namespace hlo2cpp::stablehlo
