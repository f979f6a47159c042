// How the loop IR's elementwise ops are written in C++.
#ifndef HLO2CPP_COMPILER_EMIT_SPELLINGS_H_
#define HLO2CPP_COMPILER_EMIT_SPELLINGS_H_

#include <string>

#include "compiler/loops/ir.h"

namespace hlo2cpp {

struct Spelling {
  enum class Form : uint8_t {
    kOperator,     // a + b
    kCall,         // f(a, b)
    kCallWithTag,  // f(d, a, b)
  };

  Form form;
  std::string text;
  std::string header = {};  // Of the runtime, if one is needed.
};

// For a kCompute other than a compare, select, convert or bitcast.
Spelling SpellingOf(const Op& op, Arithmetic arithmetic);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_SPELLINGS_H_
