#include "compiler/driver/compile.h"

#include <utility>

#include "compiler/hlo/text/parser.h"
#include "compiler/hlo/text/printer.h"
#include "compiler/hlo/text/recovery.h"
#include "compiler/hlo/verify/verifier.h"
#include "compiler/ir/print.h"
#include "compiler/schedule/print.h"
#include "llvm/Support/FormatVariadic.h"

namespace hlo2cpp {
namespace {

llvm::Expected<Module> ReadModule(llvm::StringRef bytes, const CompileOptions& options,
                                  CompileLog& log) {
  llvm::Expected<RecoveredText> recovered = RecoverModuleText(bytes, options.wanted_module);
  if (!recovered) return recovered.takeError();
  log.source = std::move(recovered->original);
  llvm::Expected<Module> module = ParseModule(recovered->text, options.ignored_attributes);
  if (!module) return module;
  if (llvm::Error error = Verify(*module)) return error;
  if (options.fast_math) module->arithmetic = Arithmetic::kFast;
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

Compilation::Compilation(llvm::StringRef bytes, const CompileOptions& options, Module module)
    : bytes_(bytes),
      options_(&options),
      module_(std::move(module)),
      original_interface_(DescribeInterface(module_)),
      interface_(original_interface_) {}

llvm::Expected<Compilation> Compilation::Start(llvm::StringRef bytes, const CompileOptions& options,
                                               CompileLog& log) {
  llvm::Expected<Module> module = ReadModule(bytes, options, log);
  if (!module) return module.takeError();
  Compilation compilation(bytes, options, std::move(*module));
  compilation.DumpGraph("input");
  llvm::Expected<ArgumentValues> values =
      ReadArgumentValues(options.arguments, compilation.interface_);
  if (!values) return values.takeError();
  compilation.Bind(std::move(*values));
  WarnOfElidedConstants(compilation.module_, compilation.interface_, log.warnings);
  return compilation;
}

Compilation Compilation::Restart() const {
  CompileLog log;
  Compilation again(bytes_, *options_, llvm::cantFail(ReadModule(bytes_, *options_, log)));
  again.Bind(values_);
  return again;
}

void Compilation::Bind(ArgumentValues values) {
  values_ = std::move(values);
  BindConstants(values_, module_, interface_);
  DumpGraph("bind-constants");
}

llvm::Error Compilation::Optimize(Diagnostics& warnings, PassOptions passes) {
  if (llvm::Error error = BindUserCalls(options_->user_functions, module_)) return error;
  passes.drop_callbacks = options_->drop_callbacks;
  passes.verify_each |= options_->verify_each_pass;
  if (!passes.after_pass) {
    passes.after_pass = [this](llvm::StringRef pass, const Module&) { DumpGraph(pass); };
  }
  return hlo2cpp::Optimize(module_, passes, warnings);
}

ir::Program Compilation::BuildProgram(const ir::TransformOptions& transforms,
                                      ir::StageObserver after_stage) {
  BackEndObserver observer;
  if (options_->dump) {
    // These graphs have ops that no text can give, so they are not dumped as modules.
    observer.after_pass = [this](llvm::StringRef stage, const Module& module) {
      Dump(stage + ".txt", Print(module));
    };
    observer.after_scheduling = [this](llvm::StringRef stage, const Module& module,
                                       const Schedule& schedule) {
      Dump(stage + ".txt", Print(module, schedule));
    };
    observer.after_stage = [this](llvm::StringRef stage, const ir::Program& program) {
      Dump(stage + ".txt", Print(program));
    };
  }
  if (after_stage) observer.after_stage = std::move(after_stage);
  return RunBackEnd(module_, transforms, observer);
}

void Compilation::DumpGraph(llvm::StringRef pass) {
  if (options_->dump) Dump(pass + ".hlo", Print(module_));
}

// A text that is the same as the last is left out.
void Compilation::Dump(const llvm::Twine& name, std::string text) {
  if (text == last_dumped_) return;
  last_dumped_ = std::move(text);
  options_->dump({llvm::formatv("{0,0+3}-{1}", dump_count_++, name.str()), last_dumped_});
}

}  // namespace hlo2cpp
