// Reads where in the user's program an instruction came from.
#ifndef HLO2CPP_COMPILER_HLO_TEXT_PARSER_METADATA_H_
#define HLO2CPP_COMPILER_HLO_TEXT_PARSER_METADATA_H_

#include <cstdint>
#include <string>

#include "compiler/hlo/text/token_stream.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp::syntax {

// As Origin has them. Any may be empty.
struct Metadata {
  std::string source;
  std::string scope;
  std::string function;
  std::string path;
};

class SourceTables {
 public:
  // Reads the FileNames, FunctionNames, FileLocations and StackFrames tables, if they come next.
  void ReadTables(TokenStream& in);
  // Reads `{name=value ...}`, of an instruction or a table.
  Metadata ReadMetadata(TokenStream& in) const;

 private:
  llvm::DenseMap<int64_t, std::string> files_;
  llvm::DenseMap<int64_t, std::string> functions_;
  llvm::DenseMap<int64_t, Metadata> locations_;
  llvm::DenseMap<int64_t, Metadata> frames_;
};

}  // namespace hlo2cpp::syntax

#endif  // HLO2CPP_COMPILER_HLO_TEXT_PARSER_METADATA_H_
