#include "compiler/commands/compile_flags.h"

#include <map>

#include "compiler/emit/identifiers.h"
#include "compiler/emit/interface_text.h"
#include "llvm/Support/Path.h"

namespace hlo2cpp {
namespace {

// The functions' names. There are none unless there are several modules.
llvm::Expected<std::vector<std::string>> NameFunctions(llvm::ArrayRef<std::string> modules) {
  std::vector<std::string> names;
  std::map<std::string, std::string> files;  // By the names in C++, which lose the most.
  for (const std::string& path : modules.size() > 1 ? modules : llvm::ArrayRef<std::string>()) {
    if (path == "-") return ErrorAt({}, "each of several modules needs a file, to be named after");
    const std::string& name = names.emplace_back(FunctionNameOf(path));
    if (llvm::Error error = CheckFunctionName(name))
      return ErrorAt({}, "rename '" + path + "', since " + MessageOf(std::move(error)));
    for (const std::string& in_cpp : CppNamesOf(name)) {
      if (const auto [first, is_new] = files.try_emplace(in_cpp, path); !is_new) {
        return ErrorAt({}, llvm::Twine("'") + first->second + "' and '" + path +
                               "' would both declare '" + in_cpp + "'; rename one");
      }
    }
  }
  return names;
}

llvm::Error AddNamesOfFunctions(const CompileFlags& flags,
                                const std::vector<std::string>& functions,
                                CompileOptions& options) {
  for (const llvm::StringRef weights : flags.weights_files) {
    const auto [function, file] = weights.split('=');
    options.arguments.weights_files.push_back(!file.empty() &&
                                                      llvm::is_contained(functions, function)
                                                  ? WeightsFile{file.str(), function.str()}
                                                  : WeightsFile{weights.str()});
  }
  for (const llvm::StringRef pair : flags.prefixes) {
    const auto [function, prefix] = pair.split('=');
    if (!llvm::is_contained(functions, function) || !IsIdentifier(prefix)) {
      return ErrorAt({}, "--prefix needs FUNCTION=PREFIX, not '" + pair +
                             "'; the functions of "
                             "several modules are " +
                             ListNames(functions));
    }
    if (!options.prefixes.emplace(function.str(), prefix.str()).second)
      return ErrorAt({}, "--prefix names '" + function + "' twice");
  }
  return llvm::Error::success();
}

llvm::Error ParseSizes(const char* flag, llvm::ArrayRef<std::string> pairs,
                       std::map<std::string, int64_t>& values) {
  for (const llvm::StringRef pair : pairs) {
    const auto [name, digits] = pair.split('=');
    int64_t value = 0;
    if (name.empty() || digits.getAsInteger(10, value) || value < 0 || value > Extent::kUnbounded) {
      return ErrorAt({}, llvm::Twine(flag) + " needs NAME=N, with a whole number up to " +
                             llvm::Twine(Extent::kUnbounded) + ", not '" + pair + "'");
    }
    if (!values.emplace(name.str(), value).second)
      return ErrorAt({}, llvm::Twine(flag) + " names '" + name + "' twice");
  }
  return llvm::Error::success();
}

}  // namespace

std::string FunctionNameOf(llvm::StringRef module_path) {
  module_path.consume_back(".gz");
  // It only ever ends an identifier, so it may be a keyword.
  return llvm::StringRef(PublicNames({llvm::sys::path::stem(module_path)})[0]).rtrim('_').str();
}

llvm::Expected<CompileOptions> OptionsOf(const CompileFlags& flags,
                                         llvm::ArrayRef<std::string> modules) {
  CompileOptions options = flags.options;
  llvm::Expected<std::vector<std::string>> functions = NameFunctions(modules);
  if (!functions) return functions.takeError();
  if (llvm::Error error = AddNamesOfFunctions(flags, *functions, options)) return error;
  if (llvm::Error error = ParseSizes("--bound", flags.bounds, options.sizes.bounds)) return error;
  if (llvm::Error error = ParseSizes("--size", flags.sizes, options.sizes.values)) return error;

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
