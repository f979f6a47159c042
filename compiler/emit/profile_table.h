// Describes the kernels that a model built with --profile times.
#ifndef HLO2CPP_COMPILER_EMIT_PROFILE_TABLE_H_
#define HLO2CPP_COMPILER_EMIT_PROFILE_TABLE_H_

#include <string>

#include "compiler/emit/model_code.h"
#include "compiler/schedule/step.h"

namespace hlo2cpp {

// Each adds a row to `code.profile_rows`, and returns its number.
size_t AddProfileRow(const Step& step, ModelCode& code);
// For the packing of a product's weights, before a loop.
size_t AddPackingProfileRow(const Step& product, ModelCode& code);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_PROFILE_TABLE_H_
