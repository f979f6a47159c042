// Fills in the files of templates/.
#ifndef HLO2CPP_COMPILER_EMIT_TEXT_TEMPLATE_H_
#define HLO2CPP_COMPILER_EMIT_TEXT_TEMPLATE_H_

#include <string>
#include <vector>

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"

namespace hlo2cpp {

using TemplateValues = llvm::StringMap<std::string>;

using TemplateLists = llvm::StringMap<std::vector<TemplateValues>>;

// Replaces each @key@ by its value, which is not scanned again. A key alone on its line stands for
// any number of lines, or none. These lines are directives, and may nest:
//   @if key@, @else@, @end@    Choose by whether the value is empty.
//   @each list@, @end@         Repeat for each of the list's elements, whose keys come first.
//   @include path@             Fills in another embedded file.
std::string FillTemplate(llvm::StringRef text, const TemplateValues& values,
                         const TemplateLists& lists = {});

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_TEXT_TEMPLATE_H_
