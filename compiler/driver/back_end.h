// The stages from modules in the core form to a program that is ready to print.
#ifndef HLO2CPP_COMPILER_DRIVER_BACK_END_H_
#define HLO2CPP_COMPILER_DRIVER_BACK_END_H_

#include <functional>
#include <vector>

#include "compiler/hlo/graph/library_function.h"
#include "compiler/schedule/schedule.h"
#include "compiler/transforms/pipeline.h"

namespace hlo2cpp {

// Each may be empty. Together they see every stage, in order.
struct BackEndObserver {
  // Until the constant work is split off, the graph is all that there is.
  std::function<void(llvm::StringRef stage, const Module&)> after_pass;
  std::function<void(llvm::StringRef stage, const Module&, const Schedule&)> after_scheduling;
  ir::StageObserver after_stage;
};

// Rewrites the modules further. The program refers to them. It is verified after each stage, and a
// fault there, which is a bug of ours, ends the process with the stage's name.
ir::Program RunBackEnd(std::vector<LibraryFunction> functions,
                       const ir::TransformOptions& options = {},
                       const BackEndObserver& observer = {}, const Machine& machine = {});

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_DRIVER_BACK_END_H_
