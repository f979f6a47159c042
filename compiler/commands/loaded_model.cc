#include "compiler/commands/loaded_model.h"

#include <dlfcn.h>

#include <algorithm>
#include <type_traits>
#include <utility>

#include "compiler/emit/program_printer.h"
#include "compiler/host/host_compiler.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

// The C interface's NAME_options.
struct InstanceOptions {
  size_t size = sizeof(InstanceOptions);
  int threads = 1;
  void* arena = nullptr;
  size_t arena_size = 0;
  void (*parallel_for)() = nullptr;
  void* pool = nullptr;
  uint64_t seed = 0;
  const void* const* weights = nullptr;
  size_t num_weights = 0;
  const char* weights_file = nullptr;
  void* user_data = nullptr;
  char* error = nullptr;
  size_t error_size = 0;
  int map_weights = 0;
};

}  // namespace

template <typename Function>
Function* LoadedModel::Find(const char* suffix) const {
  return reinterpret_cast<Function*>(dlsym(library_.get(), (name_ + suffix).c_str()));
}

LoadedModel::LoadedModel(Library library, std::string name)
    : library_(std::move(library)),
      name_(std::move(name)),
      instance_(nullptr, Find<void(void*)>("_destroy")),
      run_(Find<std::remove_pointer_t<decltype(run_)>>("_run")) {}

llvm::Expected<LoadedModel> LoadedModel::Build(const Compilation& compilation,
                                               const ir::Program& program,
                                               llvm::ArrayRef<Literal> inputs, int threads,
                                               void* user_data) {
  const ModelOptions& options = compilation.options().model;
  llvm::Expected<void*> library =
      LoadSharedLibrary(GenerateFiles(compilation.interface(), PrintProgram(program), options));
  if (!library) return library.takeError();
  LoadedModel model(Library(*library, dlclose), options.name);
  if (model.run_ == nullptr) {
    return ErrorAt(
        {}, "the compiled code exports nothing; take any flag that hides symbols out of CXX");
  }
  model.MakeBuffers(compilation.interface(), inputs);
  if (llvm::Error error = model.CreateInstance(threads, user_data)) return error;
  return model;
}

void* LoadedModel::Allocate(const Shape& shape) {
  return memory_.emplace_back(shape.byte_count() / sizeof(CacheLine) + 1).data();
}

void LoadedModel::MakeBuffers(const Interface& interface, llvm::ArrayRef<Literal> inputs) {
  for (const Literal& input : inputs) {
    void* buffer = Allocate(input.shape());
    llvm::copy(input.bytes(), static_cast<uint8_t*>(buffer));
    (arguments_.size() < interface.arguments.size() ? arguments_ : weights_).push_back(buffer);
  }
  results_.resize(interface.results.size());
  for (const Alias& alias : interface.aliases) results_[alias.result] = arguments_[alias.argument];
  for (auto [buffer, result] : llvm::zip(results_, interface.results)) {
    if (buffer == nullptr) buffer = Allocate(result.shape);
    result_shapes_.push_back(result.shape);
  }
}

llvm::Error LoadedModel::CreateInstance(int threads, void* user_data) {
  InstanceOptions options;
  options.threads = threads;
  options.weights = weights_.data();
  options.num_weights = weights_.size();
  options.user_data = user_data;
  void* instance = nullptr;
  const int status = Find<int(const InstanceOptions*, void**)>("_create_with")(&options, &instance);
  instance_.reset(instance);
  return status == 0 ? llvm::Error::success() : Failure("create", status);
}

llvm::Error LoadedModel::Failure(const char* activity, int status) const {
  return ErrorAt({}, llvm::Twine("cannot ") + activity +
                         " the model: " + Find<const char*(int)>("_status_message")(status));
}

llvm::Error LoadedModel::Run() {
  const int status =
      run_(instance_.get(), arguments_.data(), arguments_.size(), results_.data(), results_.size());
  return status == 0 ? llvm::Error::success() : Failure("run", status);
}

std::vector<Literal> LoadedModel::Results() const {
  std::vector<Literal> values;
  for (const auto [buffer, shape] : llvm::zip(results_, result_shapes_)) {
    std::copy_n(static_cast<const uint8_t*>(buffer), shape.byte_count(),
                values.emplace_back(shape).mutable_bytes().begin());
  }
  return values;
}

void LoadedModel::ResetProfile() { Find<void(void*)>("_profile_reset")(instance_.get()); }

std::vector<KernelProfile> LoadedModel::Profile() const {
  const auto kernel = Find<const KernelProfile*(const void*, size_t)>("_profile_kernel");
  std::vector<KernelProfile> records;
  while (const KernelProfile* record = kernel(instance_.get(), records.size()))
    records.push_back(*record);
  return records;
}

llvm::Expected<std::vector<Literal>> BuildAndRun(Compilation& compilation,
                                                 llvm::ArrayRef<Literal> inputs, int threads) {
  llvm::Expected<LoadedModel> model =
      LoadedModel::Build(compilation, compilation.BuildProgram(), inputs, threads);
  if (!model) return model.takeError();
  if (llvm::Error error = model->Run()) return error;
  return model->Results();
}

}  // namespace hlo2cpp
