// Ties a statement of a run to the user's module, for profiles and for reports.
#ifndef HLO2CPP_COMPILER_IR_KERNEL_RECORD_H_
#define HLO2CPP_COMPILER_IR_KERNEL_RECORD_H_

#include <string>
#include <utility>
#include <vector>

#include "compiler/hlo/graph/value.h"
#include "compiler/ir/buffer.h"

namespace hlo2cpp::ir {

// Users know each such statement as a kernel. It refers to the module.
struct KernelRecord {
  size_t number;
  // As in the C interface's NAME_kernel_profile.
  std::string kind;
  std::string shape;
  std::string names;
  std::string hlo_lines;
  std::string source_lines;
  double flops;
  double bytes;

  std::string scopes;  // "encoder/norm, encoder/attention": the user's layers. May be empty.
  const Computation* computation;
  std::vector<const Instruction*> ops;  // With those computed inline, each before its operands.
  // What it leaves in memory, whole and in row-major order.
  std::vector<std::pair<Value, const Buffer*>> outputs;
  double calls = 0;                     // In a run. All of its tiles or tasks are one call.
  double cycles = 0;                    // As the cost model expects.
  std::vector<std::string> notes = {};  // The reasons for what was decided about it.
  size_t function = 0;                  // Which of the library's functions it is part of.
};

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_IR_KERNEL_RECORD_H_
