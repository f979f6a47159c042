// What the tests of the StableHLO reader share.
#ifndef HLO2CPP_TESTS_STABLEHLO_READING_H_
#define HLO2CPP_TESTS_STABLEHLO_READING_H_

#include <string>
#include <vector>

#include "compiler/driver/module_file.h"
#include "compiler/eval/evaluator.h"
#include "compiler/hlo/text/printer.h"
#include "compiler/host/files.h"

namespace hlo2cpp {

inline std::string Sample(const std::string& name) {
  return llvm::cantFail(ReadModuleFile(HLO2CPP_SOURCE_DIR "/tests/stablehlo/modules/" + name));
}

inline llvm::Expected<Module> TryToRead(llvm::StringRef bytes, llvm::StringRef wanted = "",
                                        llvm::ArrayRef<std::string> ignored = {}) {
  std::string source;
  llvm::Expected<ModuleFile> file = ModuleFile::Read(bytes, wanted, source);
  if (!file) return file.takeError();
  return file->ToModule(ignored);
}

// Aborts with the diagnostic if it is refused.
inline Module Read(llvm::StringRef bytes, llvm::StringRef wanted = "") {
  return llvm::ExitOnError()(TryToRead(bytes, wanted));
}

// "line:column: error: ...", with a line for each note. Empty if it is accepted.
inline std::string Refusal(llvm::StringRef bytes) {
  return llvm::toString(TryToRead(bytes).takeError());
}

// Each result, as HLO prints a constant.
inline std::vector<std::string> Results(const Module& module,
                                        llvm::ArrayRef<Literal> arguments = {}) {
  std::vector<std::string> results;
  for (const Literal& result : llvm::ExitOnError()(Evaluate(module, arguments))) {
    results.push_back(Print(result));
  }
  return results;
}

// A function of `%x: tensor<2xf32>`, whose lines from the second are `body`, which gives `%y`.
inline std::string Function(const std::string& body, const std::string& type = "tensor<2xf32>") {
  return "func.func @main(%x: tensor<2xf32>) -> " + type + " {\n" + body + "\nreturn %y : " + type +
         "\n}\n";
}

}  // namespace hlo2cpp

#endif  // HLO2CPP_TESTS_STABLEHLO_READING_H_
