// The tables by which an instance resets, reads, writes, saves and loads its state.
#ifndef HLO2CPP_COMPILER_EMIT_STATE_TEXT_H_
#define HLO2CPP_COMPILER_EMIT_STATE_TEXT_H_

#include "compiler/emit/interface_text.h"
#include "compiler/emit/model_code.h"

namespace hlo2cpp {

// The shape of a state's bytes in a saved file, whose format lacks some types.
Shape Storable(const Shape& shape);

// Adds them to `values`, and the first values that are not zeros to the code's constants.
void DescribeState(const LibraryInterface& interface, NumberLists& dims, ModelCode& code,
                   TemplateValues& values);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_STATE_TEXT_H_
