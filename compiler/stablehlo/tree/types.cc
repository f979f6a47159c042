#include "compiler/stablehlo/tree/types.h"

#include <utility>

#include "compiler/hlo/graph/affixes.h"
#include "compiler/hlo/graph/input_limits.h"
#include "compiler/hlo/graph/message.h"
#include "compiler/hlo/text/unsupported.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp::stablehlo {
namespace {

using message::Compose;
using message::Quoted;

Type Unsupported(std::string refusal) {
  Type type{Type::Kind::kUnsupported};
  type.refusal = std::move(refusal);
  return type;
}

// Empty for a name that is not one of MLIR's numbers.
std::string HloName(llvm::StringRef name) {
  if (name == "i1") return "pred";
  if (name == "index") return "s64";
  if (name == "!stablehlo.token") return "token";
  if (name.consume_front("ui")) return "u" + name.str();
  if (name.consume_front("si") || name.consume_front("i")) return "s" + name.str();
  return StartsWith(name, "f") || name == "bf16" ? name.lower() : "";
}

}  // namespace

Type TypeNamed(llvm::StringRef name) {
  const std::string hlo_name = HloName(name);
  if (const auto element = ElementTypeNamed(hlo_name)) return {Type::Kind::kArray, *element};
  if (auto reason = syntax::WhyTypeIsUnsupported(hlo_name)) return Unsupported(std::move(*reason));
  const char* advice = StartsWith(name, "!quant.")
                           ? ": a quantised type hides its scales; export with plain integers, "
                             "and multiply by the scales in the function"
                           : "";
  return Unsupported(Compose("type ", Quoted{name}, " is not supported", advice));
}

Type ComplexOf(const Type& part) {
  const bool is_wide_float =
      IsNumber(part) && IsFloat(part.element) && !IsNarrowFloat(part.element);
  if (is_wide_float) return {Type::Kind::kArray, ComplexType(part.element)};
  return Unsupported("only complex numbers of f32 and f64 are supported");
}

Type TensorOf(const Type& element, Dims dims) {
  if (dims.size() > kMaxRank) {
    return Unsupported(Compose("rank ", dims.size(), " is too large; the limit is ", kMaxRank));
  }
  uint64_t count = 1;
  for (const int64_t size : dims) {
    if (size > 0) count = llvm::SaturatingMultiply<uint64_t>(count, size);
  }
  if (count > kMaxElements) {
    return Unsupported(Compose("a tensor of sizes ", dims, " is too large; the limit is ",
                               kMaxElements, " elements"));
  }
  const bool is_scalar = element.kind == Type::Kind::kArray && element.dims.empty() &&
                         element.element != ElementType::kToken;
  Type tensor = is_scalar || element.kind == Type::Kind::kUnsupported
                    ? element
                    : Unsupported("a tensor's elements must be numbers");
  tensor.dims = std::move(dims);
  return tensor;
}

Type EncodedTensorOf(const Dims& dims) {
  if (llvm::is_contained(dims, kDynamicSize))
    return Unsupported(syntax::WhyDynamicShapesAreUnsupported());
  return Unsupported("a tensor with an encoding, such as a sparse one, is not supported");
}

Type UnrankedTensor() { return Unsupported(syntax::WhyDynamicShapesAreUnsupported()); }

bool IsStaticArray(const Type& type) {
  return type.kind == Type::Kind::kArray && type.element != ElementType::kToken &&
         !llvm::is_contained(type.dims, kDynamicSize);
}

bool IsNumber(const Type& type) {
  return IsStaticArray(type) && type.dims.empty() && !IsComplex(type.element);
}

std::string Spelling(ElementType type) {
  if (IsComplex(type)) return "complex<" + Spelling(RealType(type)) + ">";
  if (IsFloat(type)) {
    return BitWidth(type) == 8 ? "f" + Name(type).drop_front().upper() : Name(type).str();
  }
  return (IsUnsigned(type) ? "ui" : "i") + std::to_string(BitWidth(type));
}

std::string TensorSpelling(const Type& array) {
  if (array.element == ElementType::kToken) return "!stablehlo.token";
  std::string text = "tensor<";
  for (const int64_t size : array.dims) {
    text += (size == kDynamicSize ? "?" : std::to_string(size)) + "x";
  }
  return text + Spelling(array.element) + ">";
}

}  // namespace hlo2cpp::stablehlo
