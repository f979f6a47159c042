#include "compiler/commands/running/loaded_model.h"

#include <dlfcn.h>

#include <algorithm>
#include <type_traits>
#include <utility>

#include "compiler/emit/program_printer.h"
#include "compiler/hlo/graph/sizes.h"
#include "compiler/host/host_compiler.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

// The C interface's NAME_options.
struct InstanceOptions {
  size_t size = offsetof(InstanceOptions, communicator);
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
  void* communicator = nullptr;  // Room for it, in a partitioned model. Only MPI knows its type.
};

}  // namespace

template <typename Function>
Function* LoadedModel::Find(const std::string& suffix) const {
  const std::string symbol = library_->options().model.name + suffix;
  return reinterpret_cast<Function*>(dlsym(handle_.get(), symbol.c_str()));
}

LoadedModel::LoadedModel(const Library& library, Handle handle)
    : library_(&library),
      handle_(std::move(handle)),
      instance_(nullptr, Find<void(void*)>("_destroy")) {}

llvm::Expected<LoadedModel> LoadedModel::Build(const Library& library, const ir::Program& program,
                                               llvm::ArrayRef<ModelInputs> inputs, int threads,
                                               void* user_data) {
  llvm::Expected<void*> handle = LoadSharedLibrary(
      GenerateFiles(library.interface(), PrintProgram(program), library.options().model),
      UsesMpi{library.interface().ranks() > 1});
  if (!handle) return handle.takeError();
  LoadedModel model(library, Handle(*handle, dlclose));
  if (model.instance_.get_deleter() == nullptr) {
    return ErrorAt(
        {}, "the compiled code exports nothing; take any flag that hides symbols out of CXX");
  }
  if (llvm::Error error = model.CreateInstance(WeightsIn(library, inputs), threads, user_data))
    return error;
  return model;
}

void* LoadedModel::Allocate(const Shape& shape) {
  return memory_.emplace_back(shape.byte_count().value() / sizeof(CacheLine) + 1).data();
}

void* LoadedModel::CopyOf(const Literal& value) {
  void* buffer = Allocate(value.shape());
  llvm::copy(value.bytes(), static_cast<uint8_t*>(buffer));
  return buffer;
}

llvm::Error LoadedModel::CreateInstance(llvm::ArrayRef<const Literal*> weights, int threads,
                                        void* user_data) {
  std::vector<void*> buffers;
  for (const Literal* weight : weights) buffers.push_back(CopyOf(*weight));
  InstanceOptions options;
  if (library_->interface().ranks() > 1) Find<void(InstanceOptions*)>("_init_options")(&options);
  options.threads = threads;
  options.weights = buffers.data();
  options.num_weights = buffers.size();
  options.user_data = user_data;
  void* instance = nullptr;
  const int status = Find<int(const InstanceOptions*, void**)>("_create_with")(&options, &instance);
  instance_.reset(instance);
  if (status == 0) return llvm::Error::success();
  return ErrorAt({}, llvm::Twine("cannot create the model: ") +
                         Find<const char*(int)>("_status_message")(status));
}

llvm::Error LoadedModel::Check(int status) const {
  if (status == 0) return llvm::Error::success();
  return ErrorAt({}, llvm::Twine("cannot run the model: ") +
                         Find<const char*(const void*)>("_error")(instance_.get()));
}

llvm::Error LoadedModel::SetSizes(const SizeValues& sizes) {
  sizes_ = sizes;
  std::vector<int64_t> values;
  for (const SizeVariable& variable : library_->interface().sizes.variables)
    values.push_back(variable.extent.Evaluate(sizes));
  if (values.empty()) return llvm::Error::success();
  const auto set = Find<int(void*, const int64_t*, size_t)>("_set_sizes");
  return Check(set(instance_.get(), values.data(), values.size()));
}

llvm::Error LoadedModel::Select(size_t function, const ModelInputs& inputs,
                                llvm::function_ref<bool(int64_t)> takes) {
  const auto& [name, signature, writes_state] =
      library_->interface().functions[function_ = function];
  run_ = Find<std::remove_pointer_t<decltype(run_)>>("_run" + (name.empty() ? "" : "_" + name));
  if (llvm::Error error = SetSizes(inputs.sizes)) return error;
  llvm::DenseSet<int64_t> of_state;
  for (const auto& [state, argument, result] : library_->StateOf(function)) {
    if (!argument) continue;
    of_state.insert(*argument);
    if (takes && !takes(state)) continue;
    const llvm::ArrayRef<uint8_t> bytes = inputs.values[*argument].bytes();
    const auto write = Find<int(void*, size_t, const void*, size_t)>("_write_state");
    if (llvm::Error error = Check(write(instance_.get(), state, bytes.data(), bytes.size())))
      return error;
  }
  arguments_.clear();
  for (int64_t i = 0; arguments_.size() < signature.arguments.size(); ++i) {
    if (!of_state.contains(i)) arguments_.push_back(CopyOf(inputs.values[i]));
  }
  results_.assign(signature.results.size(), nullptr);
  for (const Alias& alias : signature.aliases) results_[alias.result] = arguments_[alias.argument];
  for (auto [buffer, result] : llvm::zip(results_, signature.results)) {
    if (buffer == nullptr) buffer = Allocate(AtSizes(result.shape, sizes_));
  }
  return llvm::Error::success();
}

llvm::Error LoadedModel::Run() {
  return Check(run_(instance_.get(), arguments_.data(), arguments_.size(), results_.data(),
                    results_.size()));
}

llvm::Expected<std::vector<Literal>> LoadedModel::Results() const {
  llvm::DenseMap<size_t, int64_t> states;
  for (const StateUse& use : library_->StateOf(function_)) {
    if (use.result) states[*use.result] = use.state;
  }
  std::vector<Literal> values;
  auto buffer = results_.begin();
  for (const InterfaceArray& result : library_->functions()[function_].interface().results) {
    const auto state = states.find(values.size());
    const llvm::MutableArrayRef<uint8_t> bytes =
        values.emplace_back(AtSizes(result.shape, sizes_)).mutable_bytes();
    if (state == states.end()) {
      std::copy_n(static_cast<const uint8_t*>(*buffer++), bytes.size(), bytes.begin());
      continue;
    }
    const auto read = Find<int(void*, size_t, void*, size_t)>("_read_state");
    if (llvm::Error error = Check(read(instance_.get(), state->second, bytes.data(), bytes.size())))
      return error;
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

llvm::Expected<std::vector<Literal>> LoadedModel::Call(size_t function, const ModelInputs& inputs,
                                                       llvm::function_ref<bool(int64_t)> takes) {
  if (llvm::Error error = Select(function, inputs, takes)) return error;
  if (llvm::Error error = Run()) return error;
  return Results();
}

}  // namespace hlo2cpp
