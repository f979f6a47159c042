// Another program that this one runs, such as the C++ compiler.
#ifndef HLO2CPP_COMPILER_HOST_TOOL_H_
#define HLO2CPP_COMPILER_HOST_TOOL_H_

#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

class Tool {
 public:
  // The one that an environment variable names, perhaps with flags, or else `otherwise`.
  Tool(const char* variable, const char* otherwise);

  const std::string& name() const { return words_.front(); }
  llvm::ArrayRef<std::string> flags() const {
    return llvm::ArrayRef<std::string>(words_).drop_front();
  }
  bool exists() const { return !path_.empty(); }

  // Puts `arguments` after its flags, and passes interrupts on to it. An error says how it ended.
  llvm::Error Run(llvm::ArrayRef<std::string> arguments) const;

 private:
  std::vector<std::string> words_;
  std::string path_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HOST_TOOL_H_
