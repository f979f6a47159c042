// Fills in the files of templates/.
#ifndef HLO2CPP_COMPILER_EMIT_TEXT_TEMPLATE_H_
#define HLO2CPP_COMPILER_EMIT_TEXT_TEMPLATE_H_

#include <string>

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"

namespace hlo2cpp {

using TemplateValues = llvm::StringMap<std::string>;

// Replaces each @key@ by its value, which is not scanned again. A key alone on its line stands for
// any number of lines, or none. The lines "@if key@", "@else@" and "@end@", which do not nest,
// choose by whether the value is empty.
std::string FillTemplate(llvm::StringRef text, const TemplateValues& values);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_TEXT_TEMPLATE_H_
