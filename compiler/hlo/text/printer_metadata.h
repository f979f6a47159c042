// Prints where in the user's program each instruction came from, as parser_metadata.h reads it.
#ifndef HLO2CPP_COMPILER_HLO_TEXT_PRINTER_METADATA_H_
#define HLO2CPP_COMPILER_HLO_TEXT_PRINTER_METADATA_H_

#include <map>
#include <string>
#include <utility>

#include "compiler/hlo/graph/module.h"
#include "llvm/Support/raw_ostream.h"

namespace hlo2cpp::syntax {

// In quotes, with escapes.
void PrintString(llvm::raw_ostream& out, llvm::StringRef text);

class MetadataPrinter {
 public:
  // HLO names a function only in a stack frame, so each source line in one gets a frame.
  void PrintTables(llvm::raw_ostream& out, const Module& module);
  // `, metadata={...}`, if there is any.
  void PrintMetadata(llvm::raw_ostream& out, const Origin& origin) const;

 private:
  std::map<std::pair<std::string, std::string>, size_t> frames_;  // By source and function.
};

}  // namespace hlo2cpp::syntax

#endif  // HLO2CPP_COMPILER_HLO_TEXT_PRINTER_METADATA_H_
