// The lines that the templates have for each of a library's functions and arrays.
#ifndef HLO2CPP_COMPILER_EMIT_INTERFACE_TEXT_H_
#define HLO2CPP_COMPILER_EMIT_INTERFACE_TEXT_H_

#include <string>
#include <vector>

#include "compiler/emit/interface.h"
#include "compiler/emit/number_lists.h"
#include "compiler/emit/text_template.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// Says why a function cannot have this name, which is in snake_case, if so.
llvm::Error CheckFunctionName(const std::string& name);
// Its method and its types, which must be no other function's.
std::vector<std::string> CppNamesOf(const std::string& function);

// An initializer of NAME_array_info, on a line. It has the largest dimensions.
std::string ArrayRow(const std::string& name, const Shape& shape, NumberLists& dims,
                     int64_t alias = -1);

// Adds to `values`, which must have the model's NAME. Returns the values of each function.
std::vector<TemplateValues> DescribeArrays(const LibraryInterface& interface, NumberLists& dims,
                                           TemplateValues& values);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_INTERFACE_TEXT_H_
