// Drops the stack buffers that are only stored to, of which a C++ compiler would warn. One is left
// where lowering had no need of a value that the schedule stored, such as a start that must be 0.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_UNREAD_BUFFERS_H_
#define HLO2CPP_COMPILER_TRANSFORMS_UNREAD_BUFFERS_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

// A buffer that is passed to a kernel counts as read.
void RemoveUnreadBuffers(Program& program);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_UNREAD_BUFFERS_H_
