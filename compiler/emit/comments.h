// Comments that tie generated code to the user's module.
#ifndef HLO2CPP_COMPILER_EMIT_COMMENTS_H_
#define HLO2CPP_COMPILER_EMIT_COMMENTS_H_

#include <string>

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// The line "// relu = f32[128,768] maximum(biased, zeros), line 13, model.py:7".
std::string CommentOn(const Instruction& op);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_COMMENTS_H_
