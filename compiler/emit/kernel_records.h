// Describes the calls that a run makes, for profiles and for reports on a module.
#ifndef HLO2CPP_COMPILER_EMIT_KERNEL_RECORDS_H_
#define HLO2CPP_COMPILER_EMIT_KERNEL_RECORDS_H_

#include <string>
#include <vector>

#include "compiler/schedule/step.h"
#include "compiler/schedule/step_summary.h"

namespace hlo2cpp {

// Its strings are those of the C interface's NAME_kernel_profile. It refers to the module.
struct KernelRecord {
  std::string kind;
  std::string shape;
  std::string names;
  std::string hlo_lines;
  std::string source_lines;
  StepSummary summary;
  const Computation* computation;  // The kernel is called once each time that this runs.
};

KernelRecord RecordOf(const Step& step, const Computation& computation);
// For the packing of a product's weights, before a loop.
KernelRecord RecordOfPacking(const Step& product, const Computation& computation);

// "encoder/norm, encoder/attention": the scopes of what a step computes, in order. May be empty.
std::string ScopesOf(const Step& step);

// An initializer of NAME_kernel_profile for each.
std::string ProfileRows(llvm::ArrayRef<KernelRecord> kernels);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_KERNEL_RECORDS_H_
