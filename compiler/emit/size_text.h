// The lines that the templates have for the sizes that are chosen at run time.
#ifndef HLO2CPP_COMPILER_EMIT_SIZE_TEXT_H_
#define HLO2CPP_COMPILER_EMIT_SIZE_TEXT_H_

#include <string>

#include "compiler/emit/interface.h"
#include "compiler/emit/model_code.h"
#include "compiler/emit/text_template.h"

namespace hlo2cpp {

// Defines `Sizes` and `SizesAt`, which kernels use. Empty if there are no variables.
std::string DefineSizes(llvm::ArrayRef<Extent> variables);

// `lists` must have the functions already. Their current shapes get places in the arena.
void DescribeSizes(const LibraryInterface& interface, ModelCode& code, TemplateValues& values,
                   TemplateLists& lists);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_SIZE_TEXT_H_
