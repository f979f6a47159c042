// Makes a schedule from HLO text.
#ifndef HLO2CPP_TESTS_SUPPORT_SCHEDULED_H_
#define HLO2CPP_TESTS_SUPPORT_SCHEDULED_H_

#include <vector>

#include "compiler/schedule/schedule.h"
#include "tests/support/optimized.h"

namespace hlo2cpp {

struct Scheduled {
  // `computations` may name the reducers of ReducersFor.
  explicit Scheduled(const std::string& computations, const std::string& attributes = "")
      : module(ParseAndOptimize("HloModule m" + attributes + "\n" + ReducersFor(computations) +
                                computations)) {
    ChooseRuntimeForms(module);
    program = Schedule(module);
  }

  const std::vector<Step>& steps() const { return program.functions.back().steps; }

  Module module;
  Program program;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_TESTS_SUPPORT_SCHEDULED_H_
