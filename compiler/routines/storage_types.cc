#include "compiler/routines/storage_types.h"

namespace hlo2cpp {

std::string StorageTypeName(ElementType type) {
  type = RealType(type);
  if (type == ElementType::kPred) return "uint8_t";
  if (type == ElementType::kF32) return "float";
  if (type == ElementType::kF64) return "double";
  if (IsFloat(type) || BitWidth(type) < 8) return "rt::" + Name(type).upper();
  return (IsSigned(type) ? "int" : "uint") + std::to_string(BitWidth(type)) + "_t";
}

}  // namespace hlo2cpp
