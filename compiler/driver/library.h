// Makes one library of modules: its functions, which share their weights, state and memory.
#ifndef HLO2CPP_COMPILER_DRIVER_LIBRARY_H_
#define HLO2CPP_COMPILER_DRIVER_LIBRARY_H_

#include <cstdint>
#include <vector>

#include "compiler/driver/back_end.h"
#include "compiler/driver/compile.h"

namespace hlo2cpp {

class Library {
 public:
  // Shares their sizes, fixes and binds the modules' arguments, and finds their state, as their
  // options say.
  static llvm::Expected<Library> Link(std::vector<Compilation> functions);
  // Of one function, whose state is arguments and results like any other.
  explicit Library(Compilation function);

  // The library as it was before its functions were optimised.
  Library Restart() const;
  // The same, optimised anew after any `change` has been made to each module.
  llvm::Expected<Library> Recompile(llvm::function_ref<void(Module&)> change = nullptr) const;
  // Optimises one function, which settles its signature.
  llvm::Error Optimize(size_t function, Diagnostics& warnings);
  // Call it once, when all have been optimised. The program refers to their modules.
  ir::Program BuildProgram(const ir::TransformOptions& transforms = {},
                           ir::StageObserver after_stage = {});

  const CompileOptions& options() const { return functions_.front().options(); }
  const LibraryInterface& interface() const { return interface_; }
  llvm::ArrayRef<Compilation> functions() const { return functions_; }
  llvm::MutableArrayRef<Compilation> functions() { return functions_; }
  // In the positions of the function's own interface.
  llvm::ArrayRef<StateUse> StateOf(size_t function) const { return uses_[function]; }
  // The library's number for each of the function's weights.
  llvm::ArrayRef<int64_t> WeightsOf(size_t function) const { return weights_[function]; }

 private:
  Library() = default;
  void Add(Compilation function, std::vector<StateUse> uses);

  std::vector<Compilation> functions_;
  std::vector<std::vector<StateUse>> uses_;
  std::vector<std::vector<int64_t>> weights_;
  LibraryInterface interface_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_DRIVER_LIBRARY_H_
