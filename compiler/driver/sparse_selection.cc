#include "compiler/driver/sparse_selection.h"

#include "compiler/driver/choose_sizes.h"
#include "compiler/hlo/graph/origins.h"

namespace hlo2cpp {
namespace {

bool Matches(llvm::StringRef wanted, const InterfaceArray& result) {
  if (!wanted.consume_back("*"))
    return WordsOf({wanted.data(), wanted.size()}) == WordsOf(result.name);
  return result.shape.rank() >= 2 && llvm::StringRef(result.name).consume_front(wanted);
}

// Why a result cannot be sparse, or null.
const char* Obstacle(const Shape& shape, bool is_state) {
  if (is_state) return "it is the next value of a state";
  if (shape.rank() > 2) return "it has more than two dimensions; reshape it to a matrix";
  return IsComplex(shape.type()) ? "it is complex; return its two parts" : nullptr;
}

}  // namespace

llvm::Expected<std::vector<SparseResults>> SelectSparseResults(
    llvm::ArrayRef<std::string> names, llvm::ArrayRef<NamedModule> modules,
    llvm::ArrayRef<std::vector<StateUse>> state) {
  std::vector<SparseResults> selected(modules.size());
  for (const llvm::StringRef name : names) {
    std::vector<std::string> others;
    bool is_found = false;
    for (size_t module = 0; module < modules.size(); ++module) {
      const std::vector<InterfaceArray>& results = modules[module].interface.results;
      for (int64_t i = 0; i < static_cast<int64_t>(results.size()); ++i) {
        const bool is_state =
            llvm::any_of(state[module], [&](const StateUse& use) { return use.result == i; });
        if (!is_state) others.push_back(results[i].name);
        if (!Matches(name, results[i]) || (is_state && name.contains('*'))) continue;
        if (const char* obstacle = Obstacle(results[i].shape, is_state)) {
          return ErrorAt({}, "the result '" + results[i].name + "', " +
                                 results[i].shape.ToString() + ", cannot be sparse: " + obstacle);
        }
        if (llvm::Error error = CheckShapeIsFixed(results[i], modules[module].sizes, "sparse"))
          return error;
        selected[module][i] = {};
        is_found = true;
      }
    }
    if (!is_found) {
      return ErrorAt({}, "--sparse '" + name + "' matches no " +
                             (name.contains('*') ? "matrix" : "name") +
                             " among the results, which are " + ListNames(others));
    }
  }
  return selected;
}

}  // namespace hlo2cpp
