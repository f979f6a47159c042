// Reads where in the user's program an instruction came from.
#ifndef HLO2CPP_COMPILER_HLO_PARSER_METADATA_H_
#define HLO2CPP_COMPILER_HLO_PARSER_METADATA_H_

#include <cstdint>
#include <string>

#include "compiler/hlo/token_stream.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp::syntax {

class SourceTables {
 public:
  // Reads the FileNames, FunctionNames, FileLocations and StackFrames tables, if they come next.
  void ReadTables(TokenStream& in);
  // Reads `{name=value ...}`, of an instruction or a table. Returns the place that it gives or
  // refers to, as "model.py:12", or else "".
  std::string ReadMetadata(TokenStream& in) const;

 private:
  llvm::DenseMap<int64_t, std::string> files_;
  llvm::DenseMap<int64_t, std::string> locations_;
  llvm::DenseMap<int64_t, std::string> frames_;
};

}  // namespace hlo2cpp::syntax

#endif  // HLO2CPP_COMPILER_HLO_PARSER_METADATA_H_
