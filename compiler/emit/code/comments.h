// Comments that tie generated code to the user's module.
#ifndef HLO2CPP_COMPILER_EMIT_CODE_COMMENTS_H_
#define HLO2CPP_COMPILER_EMIT_CODE_COMMENTS_H_

#include <string>

#include "compiler/emit/identifiers.h"
#include "compiler/ir/program.h"

namespace hlo2cpp {

// The line "// f32[128,768] dot, from model.py:7; HLO 13".
std::string CommentOn(const Instruction& op);

// Lines such as "// f32[128,768] relu = maximum(h + broadcast(bias), 0)". `name_of` gives the
// kernel's name for a parameter, or none, and `names` has all of those.
std::string CommentOn(const ir::Formula& formula, Identifiers names,
                      llvm::function_ref<std::string(const ir::Buffer*)> name_of);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_CODE_COMMENTS_H_
