// A model that has been built and loaded into this process, with its buffers.
#ifndef HLO2CPP_COMPILER_COMMANDS_LOADED_MODEL_H_
#define HLO2CPP_COMPILER_COMMANDS_LOADED_MODEL_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "compiler/driver/compile.h"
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
  // `inputs` are the arguments and then the weights. A result shares its argument's buffer wherever
  // the module allows it.
  static llvm::Expected<LoadedModel> Build(const Compilation& compilation,
                                           const ir::Program& program,
                                           llvm::ArrayRef<Literal> inputs, int threads,
                                           void* user_data = nullptr);

  llvm::Error Run();
  std::vector<Literal> Results() const;

  // For code that was generated with a profile. The strings last as long as the model.
  void ResetProfile();
  std::vector<KernelProfile> Profile() const;

 private:
  struct alignas(64) CacheLine {
    std::byte bytes[64];
  };
  using Library = std::unique_ptr<void, int (*)(void*)>;
  using Instance = std::unique_ptr<void, void (*)(void*)>;

  LoadedModel(Library library, std::string name);

  template <typename Function>
  Function* Find(const char* suffix) const;
  llvm::Error Failure(const char* activity, int status) const;
  void* Allocate(const Shape& shape);
  void MakeBuffers(const Interface& interface, llvm::ArrayRef<Literal> inputs);
  llvm::Error CreateInstance(int threads, void* user_data);

  Library library_;
  std::string name_;
  std::vector<std::vector<CacheLine>> memory_;
  std::vector<void*> arguments_;
  std::vector<void*> weights_;
  std::vector<void*> results_;
  std::vector<Shape> result_shapes_;
  Instance instance_;
  int (*run_)(void*, const void* const*, size_t, void* const*, size_t);
};

// The results of one run.
llvm::Expected<std::vector<Literal>> BuildAndRun(Compilation& compilation,
                                                 llvm::ArrayRef<Literal> inputs, int threads);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_LOADED_MODEL_H_
