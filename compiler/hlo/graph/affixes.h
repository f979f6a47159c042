// StringRef's own tests have no spelling in common between LLVM 14 and 19.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_AFFIXES_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_AFFIXES_H_

#include "llvm/ADT/StringRef.h"

namespace hlo2cpp {

inline bool StartsWith(llvm::StringRef text, llvm::StringRef prefix) {
  return text.consume_front(prefix);
}

inline bool EndsWith(llvm::StringRef text, llvm::StringRef suffix) {
  return text.consume_back(suffix);
}

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_AFFIXES_H_
