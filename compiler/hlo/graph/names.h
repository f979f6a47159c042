// Names for people to read, from those that frameworks give. They are neither unique nor safe as
// code.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_NAMES_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_NAMES_H_

#include <string>

#include "compiler/hlo/graph/value.h"

namespace hlo2cpp {

// Without the number that XLA adds to make it unique: "add" for "add.11".
std::string Stem(llvm::StringRef name);

// The innermost of an op's scopes that the user has named, or else its function. May be empty.
std::string ContextOf(const Origin& origin);

// A framework names an op for its opcode, so this starts such a name with its context:
// "layer_norm.add".
std::string ReadableName(const Instruction& op);
std::string ReadableName(Value value);

// For one thing that stands for two: the words that both end with, or else those that both start
// with, or else `a`. It is "ln.weight" for "h.0.ln.weight" and "h.1.ln.weight".
std::string CommonName(llvm::StringRef a, llvm::StringRef b);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_NAMES_H_
