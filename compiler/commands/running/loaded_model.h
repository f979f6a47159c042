// A model that has been built and loaded into this process, with its buffers.
#ifndef HLO2CPP_COMPILER_COMMANDS_RUNNING_LOADED_MODEL_H_
#define HLO2CPP_COMPILER_COMMANDS_RUNNING_LOADED_MODEL_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "compiler/commands/running/model_inputs.h"
#include "compiler/hlo/graph/literal.h"

namespace hlo2cpp {

// The C interface's NAME_kernel_profile.
struct KernelProfile {
  const char* kind;
  const char* shape;
  const char* ops;
  const char* hlo_lines;
  const char* source_lines;
  double flops;
  double bytes;
  uint64_t calls;
  double seconds;
};

class LoadedModel {
 public:
  // It takes the weights from the functions' inputs, and refers to the library.
  static llvm::Expected<LoadedModel> Build(const Library& library, const ir::Program& program,
                                           llvm::ArrayRef<ModelInputs> inputs, int threads,
                                           void* user_data = nullptr);

  // Chooses the function to run and the inputs' sizes, and makes its buffers. A result shares its
  // argument's wherever the module allows it. The instance takes the inputs' value of each state
  // for which `takes` holds.
  llvm::Error Select(size_t function, const ModelInputs& inputs,
                     llvm::function_ref<bool(int64_t state)> takes = nullptr);
  llvm::Error Run();
  // Does both. Returns the results of the function's module, state among them.
  llvm::Expected<std::vector<Literal>> Call(
      size_t function, const ModelInputs& inputs,
      llvm::function_ref<bool(int64_t state)> takes = nullptr);

  // For code that was generated with a profile. The strings last as long as the model.
  void ResetProfile();
  std::vector<KernelProfile> Profile() const;

 private:
  struct alignas(64) CacheLine {
    std::byte bytes[64];
  };
  using Handle = std::unique_ptr<void, int (*)(void*)>;
  using Instance = std::unique_ptr<void, void (*)(void*)>;

  LoadedModel(const Library& library, Handle handle);

  template <typename Function>
  Function* Find(const std::string& suffix) const;
  llvm::Error Check(int status) const;
  llvm::Expected<std::vector<Literal>> Results() const;
  llvm::Error SetSizes(const SizeValues& sizes);
  void* Allocate(const Shape& shape);
  void* CopyOf(const Literal& value);
  llvm::Error CreateInstance(llvm::ArrayRef<const Literal*> weights, int threads, void* user_data);

  const Library* library_;
  Handle handle_;
  std::vector<std::vector<CacheLine>> memory_;
  Instance instance_;
  size_t function_ = 0;
  SizeValues sizes_;
  std::vector<void*> arguments_;
  std::vector<void*> results_;
  int (*run_)(void*, const void* const*, size_t, void* const*, size_t) = nullptr;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_RUNNING_LOADED_MODEL_H_
