// Takes HLO text through the whole back end, and keeps what tests look at.
#ifndef HLO2CPP_TESTS_SUPPORT_BUILT_H_
#define HLO2CPP_TESTS_SUPPORT_BUILT_H_

#include <string>
#include <vector>

#include "compiler/driver/back_end.h"
#include "compiler/emit/program_printer.h"
#include "compiler/ir/print.h"
#include "tests/support/optimized.h"

namespace hlo2cpp {

struct Built {
  explicit Built(Module optimized, const Machine& machine = {}) : module(std::move(optimized)) {
    BackEndObserver observer;
    observer.after_scheduling = [&](llvm::StringRef, const Module&, const Schedule& each) {
      schedule.insert(each.begin(), each.end());
    };
    program = RunBackEnd({{&module}}, {}, observer, machine);
  }
  // `computations` may name the reducers of ReducersFor.
  explicit Built(const std::string& computations, const std::string& attributes = "")
      : Built(ParseAndOptimize("HloModule m" + attributes + "\n" + ReducersFor(computations) +
                               computations)) {}

  const std::vector<Step>& StepsOf(const Computation* computation) const {
    return schedule.find(computation)->second;
  }
  const std::vector<Step>& steps() const { return StepsOf(module.entry); }
  std::vector<Step> prepare_steps() const {
    return program.constant_work ? StepsOf(program.constant_work->entry) : std::vector<Step>();
  }
  std::string ir() const { return ir::Print(program); }
  ModelCode code() const { return PrintProgram(program); }

  Module module;
  Schedule schedule;
  ir::Program program;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_TESTS_SUPPORT_BUILT_H_
