#include "compiler/stablehlo/tree/tree.h"

#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp::stablehlo {

const Attribute* Tree::AddString(llvm::StringRef text) {
  return Add(Attribute{Attribute::Kind::kString, text});
}

const Attribute* Tree::AddNumber(ElementType type, uint64_t bits) {
  return Add(Attribute{Attribute::Kind::kNumber, {}, Add(Type{Type::Kind::kArray, type}), bits});
}

const Attribute* Tree::AddIntegers(llvm::ArrayRef<int64_t> values) {
  const Type* type =
      Add(Type{Type::Kind::kArray, ElementType::kS64, {static_cast<int64_t>(values.size())}});
  const llvm::StringRef data(reinterpret_cast<const char*>(values.data()),
                             values.size() * sizeof(int64_t));
  return Add(Attribute{Attribute::Kind::kElements, Save(data.str()), type});
}

bool Tree::HasDynamicSizes() const {
  return llvm::any_of(types_,
                      [](const Type& type) { return llvm::is_contained(type.dims, kDynamicSize); });
}

const Attribute* Find(llvm::ArrayRef<NamedAttribute> attributes, llvm::StringRef name) {
  for (const NamedAttribute& attribute : attributes) {
    if (attribute.name == name) return attribute.value;
  }
  return nullptr;
}

llvm::StringRef FindString(llvm::ArrayRef<NamedAttribute> attributes, llvm::StringRef name) {
  const Attribute* found = Find(attributes, name);
  return found != nullptr && found->Is(Attribute::Kind::kString) ? found->text : "";
}

}  // namespace hlo2cpp::stablehlo
