#include "compiler/commands/compile_flags.h"

#include "compiler/emit/identifiers.h"

namespace hlo2cpp {

llvm::Expected<CompileOptions> OptionsOf(const CompileFlags& flags) {
  CompileOptions options;
  options.model.keep_denormals = flags.keep_denormals;
  options.wanted_module = flags.wanted_module;
  options.ignored_attributes = flags.ignored_attributes;
  options.drop_callbacks = flags.drop_callbacks;
  options.fast_math = flags.fast_math;
  options.verify_each_pass = flags.verify_each_pass;
  options.arguments.weights_files = flags.weights_files;
  options.arguments.bound_names = flags.bound_names;
  for (const llvm::StringRef constant : flags.constants) {
    const auto [name, file] = constant.split('=');
    if (name.empty() || file.empty()) {
      return ErrorAt({}, "--constant needs NAME=FILE.npy, not '" + constant + "'");
    }
    options.arguments.constants.push_back({name.str(), file.str()});
  }
  for (const llvm::StringRef call : flags.custom_calls) {
    const auto [target, symbol] = call.rsplit('=');
    if (target.empty() || !IsIdentifier(symbol) || IsReservedWord(symbol)) {
      return ErrorAt({},
                     "--custom-call needs TARGET=SYMBOL, with a name that a C function can "
                     "have, not '" +
                         call + "'");
    }
    if (!options.user_functions.emplace(target.str(), symbol.str()).second) {
      return ErrorAt({}, "--custom-call binds '" + target + "' twice");
    }
  }
  return options;
}

}  // namespace hlo2cpp
