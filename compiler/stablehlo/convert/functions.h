// The functions of the module that the user wants, and which of them is the entry.
#ifndef HLO2CPP_COMPILER_STABLEHLO_CONVERT_FUNCTIONS_H_
#define HLO2CPP_COMPILER_STABLEHLO_CONVERT_FUNCTIONS_H_

#include <cstddef>
#include <string>

#include "compiler/stablehlo/tree/tree.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp::stablehlo {

// A `func.func` that has a type and a body.
class Function {
 public:
  explicit Function(const Operation& op) : op_(&op) {}

  const Operation& op() const { return *op_; }
  llvm::StringRef name() const { return FindString(op_->attributes, "sym_name"); }
  const Region& body() const { return op_->regions[0]; }
  llvm::ArrayRef<const Type*> result_types() const;

  llvm::ArrayRef<NamedAttribute> ArgumentAttributes(size_t i) const;
  llvm::ArrayRef<NamedAttribute> ResultAttributes(size_t i) const;
  // JAX passes the platform and each symbolic size to every function. Empty for another argument.
  llvm::StringRef GlobalConstantAt(size_t i) const {
    return FindString(ArgumentAttributes(i), "jax.global_constant");
  }

 private:
  const Operation* op_;
};

class Functions {
 public:
  // `wanted` is empty, or picks a module by its name or its place from 1, or else a function.
  static llvm::Expected<Functions> Of(const Region& top, llvm::StringRef wanted);

  // None if the file has bare functions.
  llvm::ArrayRef<NamedAttribute> module_attributes() const { return module_attributes_; }
  const Function& entry() const { return *Find(entry_name_); }
  const Function* Find(llvm::StringRef name) const;

 private:
  llvm::Error Add(const Operation& op);
  llvm::Error ChooseEntry(const Region& body, llvm::StringRef wanted);

  llvm::ArrayRef<NamedAttribute> module_attributes_;
  llvm::StringMap<Function> by_name_;
  std::string entry_name_;
};

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_CONVERT_FUNCTIONS_H_
