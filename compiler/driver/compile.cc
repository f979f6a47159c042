#include "compiler/driver/compile.h"

#include <utility>

#include "compiler/emit/generate.h"
#include "compiler/hlo/parser.h"
#include "compiler/hlo/printer.h"
#include "compiler/hlo/recovery.h"
#include "compiler/hlo/verifier.h"
#include "compiler/passes/pipeline.h"
#include "llvm/Support/FormatVariadic.h"

namespace hlo2cpp {
namespace {

// Numbers the dumps, and drops a graph that is the same as the last.
class Dumper {
 public:
  explicit Dumper(const CompileOptions& options) : dump_(options.dump) {}

  void Graph(llvm::StringRef pass, const Module& module) {
    if (!dump_) return;
    std::string text = Print(module);
    if (text == last_graph_) return;
    last_graph_ = std::move(text);
    Write(pass + ".hlo", last_graph_);
  }

  DumpFunction ForBackEnd() {
    if (!dump_) return nullptr;
    return [this](llvm::StringRef stage, llvm::StringRef text) { Write(stage + ".txt", text); };
  }

 private:
  void Write(const llvm::Twine& name, llvm::StringRef text) {
    dump_({llvm::formatv("{0,0+3}-{1}", count_++, name.str()), text.str()});
  }

  const std::function<void(const GeneratedFile&)>& dump_;
  std::string last_graph_;
  int count_ = 0;
};

llvm::Expected<Module> ReadModule(llvm::StringRef bytes, CompileLog& log) {
  llvm::Expected<RecoveredText> recovered = RecoverModuleText(bytes);
  if (!recovered) return recovered.takeError();
  log.source = std::move(recovered->original);
  llvm::Expected<Module> module = ParseModule(recovered->text, log.warnings);
  if (!module) return module;
  if (llvm::Error error = Verify(*module)) return error;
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

llvm::Expected<std::vector<GeneratedFile>> Compile(llvm::StringRef bytes,
                                                   const CompileOptions& options, CompileLog& log) {
  llvm::Expected<Module> module = ReadModule(bytes, log);
  if (!module) return module.takeError();
  Dumper dumper(options);
  dumper.Graph("input", *module);

  Interface interface = DescribeInterface(*module);
  llvm::Expected<ArgumentValues> constants = ReadArgumentValues(options.arguments, interface);
  if (!constants) return constants.takeError();
  BindConstants(*constants, *module, interface);
  dumper.Graph("bind-constants", *module);
  WarnOfElidedConstants(*module, interface, log.warnings);
  if (llvm::Error error = BindUserCalls(options.user_functions, *module)) return error;
  const std::vector<Origin> calls_with_effects = UserCallsWithEffects(*module);

  PassOptions passes;
  passes.verify_each = options.verify_each_pass;
  passes.after_pass = [&](llvm::StringRef pass, const Module& graph) { dumper.Graph(pass, graph); };
  if (llvm::Error error = Optimize(*module, passes, log.warnings)) return error;
  WarnOfDroppedCalls(calls_with_effects, *module, log.warnings);

  CodeOptions code_options = options.code;
  code_options.derive_weights |= !constants->empty();
  ModelCode code = GenerateCode(*module, dumper.ForBackEnd(), code_options);
  return GenerateFiles(interface, std::move(code), options.model);
}

}  // namespace hlo2cpp
