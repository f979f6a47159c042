// What the caller sees of a module: the entry's arguments and results, with their names, nesting
// and donations.
#ifndef HLO2CPP_COMPILER_STABLEHLO_CONVERT_SIGNATURE_H_
#define HLO2CPP_COMPILER_STABLEHLO_CONVERT_SIGNATURE_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "compiler/stablehlo/bytecode/exported.h"
#include "compiler/stablehlo/convert/functions.h"
#include "compiler/stablehlo/labels.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp::stablehlo {

// An argument or a result. A token is one too, but has no label.
struct Port {
  const Type* type;
  Label label = {};
  // The rest is of arguments.
  const Value* value = nullptr;  // Null if the function does not take it.
  bool is_donated = false;
  std::optional<size_t> result = {};  // The one that may take its buffer.

  bool is_token() const {
    return type->kind == Type::Kind::kArray && type->element == ElementType::kToken;
  }
};

struct Signature {
  const Value* platform = nullptr;  // The argument that picks one, if there are several.
  std::vector<Port> arguments;
  std::vector<Port> results;
};

// `exported` is null for a module that came by itself. Otherwise the result refers to it.
llvm::Expected<Signature> SignatureOf(const Functions& functions, const Exported* exported);

// Replaces the names, the nesting and the donations.
llvm::Error Relabel(Signature& signature, const Labels& labels);

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_CONVERT_SIGNATURE_H_
