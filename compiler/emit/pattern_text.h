// The header's constants for sparse results.
#ifndef HLO2CPP_COMPILER_EMIT_PATTERN_TEXT_H_
#define HLO2CPP_COMPILER_EMIT_PATTERN_TEXT_H_

#include <string>

#include "compiler/emit/interface.h"
#include "compiler/emit/text_template.h"

namespace hlo2cpp {

// Sets `patterns` and `pattern_rows` among a function's `values`. Its C names start with `prefix`,
// and `index_type` is the macro that gives the type of their indices.
void DescribePatterns(const Interface& signature, const std::string& prefix,
                      const std::string& index_type, TemplateValues& values);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_PATTERN_TEXT_H_
