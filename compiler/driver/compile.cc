#include "compiler/driver/compile.h"

#include <utility>

#include "compiler/driver/module_file.h"
#include "compiler/hlo/graph/clone.h"
#include "compiler/hlo/text/printer.h"
#include "llvm/Support/FormatVariadic.h"

namespace hlo2cpp {
namespace {

llvm::Expected<Module> ReadModule(llvm::StringRef bytes, const CompileOptions& options,
                                  CompileLog& log) {
  llvm::Expected<ModuleFile> file = ModuleFile::Read(bytes, options.wanted_module, log.source);
  if (!file) return file.takeError();
  llvm::Expected<Module> module = file->ToModule(options.ignored_attributes);
  if (module && options.fast_math) module->arithmetic = Arithmetic::kFast;
  return module;
}

// One warning for all, since a module that has one often has hundreds.
void WarnOfElidedConstants(const Module& module, const Interface& interface,
                           Diagnostics& warnings) {
  const size_t count = module.elided_constants.size() - interface.weights.size();
  if (count == 0) return;
  const size_t position = interface.arguments.size() - count;
  const std::string& name = interface.arguments[position].name;
  std::string message = llvm::formatv(
      "constant '{0}' was printed without its values, so it becomes argument {1}", name, position);
  if (count > 1) message += llvm::formatv(", followed by {0} more like it", count - 1);
  warnings.insert(warnings.begin(),
                  {WarningAt(module.elided_constants.front().origin.location, message),
                   NoteAt({},
                          "to dump constants whole, use JAX's lower(...).as_text(\"hlo\") or "
                          "XLA_FLAGS=--xla_dump_large_constants=true; or pass --constant " +
                              name + "=FILE.npy")});
}

}  // namespace

Compilation::Compilation(std::shared_ptr<const Input> input, const CompileOptions& options,
                         std::string name)
    : input_(std::move(input)),
      options_(&options),
      name_(std::move(name)),
      module_(Clone(input_->module)),
      original_interface_(DescribeInterface(module_)),
      interface_(original_interface_) {}

llvm::Expected<Compilation> Compilation::Start(llvm::StringRef bytes, const CompileOptions& options,
                                               CompileLog& log, std::string name) {
  llvm::Expected<Module> module = ReadModule(bytes, options, log);
  if (!module) return module.takeError();
  Input input{std::move(*module), {}, {}};
  for (const Extent variable : input.module.sizes)
    input.size_names.push_back(variable.variable_name().str());
  if (llvm::Error error = ChooseSizes(options.sizes, input.module).moveInto(input.sizes)) {
    Diagnostics diagnostics = DiagnosticsOf(std::move(error));
    if (!name.empty()) diagnostics.push_back(NoteAt({}, "that is in the module '" + name + "'"));
    return llvm::make_error<InputError>(std::move(diagnostics));
  }
  Compilation compilation(std::make_shared<const Input>(std::move(input)), options,
                          std::move(name));
  compilation.DumpGraph("input");
  return compilation;
}

Compilation Compilation::Restart() const {
  Compilation again(input_, *options_, name_);
  again.Bind(values_);
  again.MakeSparse(sparse_results_);
  return again;
}

void Compilation::ShareSizes(const LibrarySizes& merged) {
  Input input{std::move(module_), merged, input_->size_names};
  AdoptSizes(input_->sizes, merged, input.module);
  *this = Compilation(std::make_shared<const Input>(std::move(input)), *options_, name_);
}

void Compilation::Bind(ArgumentValues values) {
  values_ = std::move(values);
  BindConstants(values_, module_, interface_);
  if (!values_.empty()) DumpGraph("bind-constants");
}

void Compilation::MakeSparse(SparseResults results) {
  sparse_results_ = std::move(results);
  for (std::vector<Alias>* aliases : {&module_.aliases, &interface_.aliases})
    llvm::erase_if(*aliases,
                   [&](const Alias& alias) { return sparse_results_.count(alias.result) != 0; });
}

llvm::Error Compilation::Optimize(Diagnostics& warnings, PassOptions passes) {
  WarnOfElidedConstants(module_, interface_, warnings);
  if (llvm::Error error = BindUserCalls(options_->user_functions, module_)) return error;
  passes.drop_callbacks = options_->drop_callbacks;
  passes.for_microcontroller = options_->model.freestanding;
  passes.verify_each |= options_->verify_each_pass;
  if (!passes.after_pass) {
    passes.after_pass = [this](llvm::StringRef pass, const Module&) { DumpGraph(pass); };
  }
  if (!sparse_results_.empty()) passes.sparse_results = &sparse_results_;
  if (llvm::Error error = hlo2cpp::Optimize(module_, passes, warnings)) return error;
  for (const auto& [position, matrix] : sparse_results_) {
    InterfaceArray& result = interface_.results[position];
    if (!options_->fast_math && 2 * matrix.nonzeros() > result.shape.element_count().value()) {
      warnings.push_back(WarningAt({}, "most of the sparse result '" + result.name +
                                           "' is kept, since 0 * x is only 0 under --fast-math"));
    }
    result.shape = result.shape.WithDims({matrix.nonzeros()});
    result.pattern = std::make_shared<const CompressedColumns>(matrix);
  }
  return llvm::Error::success();
}

void Compilation::Isolate() {
  name_.clear();
  int64_t count = 0;
  for (ElidedConstantInfo& constant : module_.elided_constants) {
    if (constant.weight) constant.weight = count++;
  }
}

void Compilation::DumpGraph(llvm::StringRef pass) const {
  if (!options_->dump) return;
  options_->dump({(name_.empty() ? "" : name_ + "-") + pass.str() + ".hlo", Print(module_)});
}

}  // namespace hlo2cpp
