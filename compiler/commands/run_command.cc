#include "compiler/commands/run_command.h"

#include <utility>

#include "compiler/arrays/npy.h"
#include "compiler/arrays/zip.h"
#include "compiler/commands/loaded_model.h"
#include "compiler/commands/model_inputs.h"
#include "compiler/commands/outputs.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {

llvm::Error RunCommand::Configure(CompileOptions& /*options*/) const {
  if (output != "-") return llvm::Error::success();
  return ErrorAt({}, "the results cannot go to the standard output; name a .npz file");
}

llvm::Error RunCommand::Execute(Compilation& compilation) const {
  llvm::Expected<ModelInputs> given = ReadModelInputs(compilation, inputs, module);
  if (!given) return given.takeError();
  if (given->path.empty() && !given->values.empty()) {
    return ErrorAt({}, "the module takes arguments; give them with --inputs FILE.npz");
  }
  llvm::Expected<std::vector<Literal>> results = BuildAndRun(compilation, given->values, threads);
  if (!results) return results.takeError();
  std::vector<ZipInput> members;
  for (const auto [result, value] : llvm::zip(compilation.interface().results, *results)) {
    members.push_back({result.name + ".npy", ToNpy(value)});
  }
  return WriteOutputs(GeneratedFile{output, MakeZip(members)});
}

}  // namespace hlo2cpp
