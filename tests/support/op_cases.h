// Small modules that together use every opcode, with results that no part of hlo2cpp worked out.
#ifndef HLO2CPP_TESTS_SUPPORT_OP_CASES_H_
#define HLO2CPP_TESTS_SUPPORT_OP_CASES_H_

#include <string>
#include <vector>

#include "compiler/hlo/graph/literal.h"

namespace hlo2cpp {

struct OpCase {
  std::string name;  // Unique, and made of letters and digits.
  std::string hlo;
  std::vector<Literal> arguments;
  std::vector<Literal> results;
  double tolerance_factor = 0;      // For LiteralsMatch.
  int64_t shrinkage = 1;            // Of the machine that it is compiled for.
  SizeValues sizes = SizeValues();  // Of its variables, if it has any.
};

std::vector<OpCase> AllOpCases();

}  // namespace hlo2cpp

#endif  // HLO2CPP_TESTS_SUPPORT_OP_CASES_H_
