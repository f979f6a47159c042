#include "compiler/commands/run_command.h"

#include <utility>

#include "compiler/arrays/npy.h"
#include "compiler/arrays/zip.h"
#include "compiler/commands/outputs.h"
#include "compiler/commands/running/loaded_model.h"
#include "compiler/commands/running/model_inputs.h"
#include "compiler/host/files.h"
#include "compiler/host/mpi_world.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

// Under SciPy's names.
void AddPattern(const std::string& result, const CompressedColumns& matrix,
                std::vector<ZipInput>& members) {
  const auto add = [&](const char* part, llvm::ArrayRef<int64_t> numbers) {
    Literal array(Shape(ElementType::kS32, {static_cast<int64_t>(numbers.size())}));
    for (int64_t i = 0; i < array.size(); ++i) array.SetBits(i, numbers[i]);
    members.push_back({result + "/" + part + ".npy", ToNpy(array)});
  };
  add("indices", matrix.row_indices);
  add("indptr", matrix.column_starts);
  add("shape", {matrix.rows, matrix.columns});
}

}  // namespace

llvm::Error RunCommand::Configure(CompileOptions& /*options*/) const {
  if (output != "-") return llvm::Error::success();
  return ErrorAt({}, "the results cannot go to the standard output; name a .npz file");
}

llvm::Error RunCommand::Execute(Library& library) const {
  llvm::Expected<std::vector<ModelInputs>> given =
      ReadModelInputs(library, inputs, modules, OwnSizes::kRequired);
  if (!given) return given.takeError();
  for (auto [values, function] : llvm::zip(*given, library.interface().functions)) {
    if (values.path.empty() &&
        !(function.signature.arguments.empty() && library.interface().weights.empty()))
      return ErrorAt({}, "the module takes arguments; give them with --inputs FILE.npz");
  }
  llvm::Expected<LoadedModel> model =
      LoadedModel::Build(library, library.BuildProgram(), *given, threads);
  if (!model) return model.takeError();

  // A state takes its value from the first function's inputs that use it, and then carries on.
  std::vector<bool> has_value(library.interface().states.size(),
                              !library.options().state.initial_file.empty());
  std::vector<ZipInput> members;
  for (size_t i = 0; i < given->size(); ++i) {
    const ModelInputs& values = (*given)[i];
    const auto takes = [&](int64_t state) { return !has_value[state] && !values.path.empty(); };
    llvm::Expected<std::vector<Literal>> results = model->Call(i, values, takes);
    if (!results) return results.takeError();
    for (const StateUse& use : library.StateOf(i)) has_value[use.state] = true;
    const Compilation& function = library.functions()[i];
    const std::string folder = function.name().empty() ? "" : function.name() + "/";
    for (const auto [result, value] : llvm::zip(function.interface().results, *results)) {
      members.push_back({folder + result.name + ".npy", ToNpy(value)});
      if (result.pattern) AddPattern(folder + result.name, *result.pattern, members);
    }
  }
  for (const ModelInputs& values : *given) {
    if (llvm::Error error = CheckInputsSurvive(values.path, PathOfRank(output))) return error;
  }
  return WriteOutputs(GeneratedFile{PathOfRank(output), MakeZip(members)});
}

}  // namespace hlo2cpp
