// How the IR's elementwise ops are written in C++.
#ifndef HLO2CPP_COMPILER_EMIT_CODE_SPELLINGS_H_
#define HLO2CPP_COMPILER_EMIT_CODE_SPELLINGS_H_

#include <string>

#include "compiler/ir/op.h"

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

// For a MultiplyAdd or a Compute other than a select, convert or bitcast.
Spelling SpellingOf(const ir::Op& op);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_CODE_SPELLINGS_H_
