#include "compiler/driver/argument_values.h"

#include <optional>
#include <utility>

#include "compiler/arrays/npy.h"
#include "compiler/driver/argument_names.h"
#include "compiler/driver/checkpoint.h"
#include "compiler/hlo/graph/affixes.h"
#include "compiler/hlo/graph/diagnostic.h"
#include "compiler/host/files.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

class ValueReader {
 public:
  explicit ValueReader(const SharedArguments& arguments) : arguments_(arguments) {}

  llvm::Error AddConstant(const ConstantFile& constant) {
    llvm::Expected<size_t> shared = FindArgument(arguments_.interface(), constant.name);
    if (!shared) return shared.takeError();
    auto file = ReadFile(constant.path);
    if (!file) return file.takeError();
    const auto read = [&](const Shape& shape) { return ParseNpy((*file)->getBuffer(), shape); };
    return Add(*shared, read, "'" + constant.path + "'");
  }

  llvm::Error AddWeights(const WeightsFile& weights) {
    const auto refuse = [&](llvm::Error error) {
      return ErrorAt(
          {}, "cannot take weights from '" + weights.path + "': " + MessageOf(std::move(error)));
    };
    auto file = ReadFile(weights.path);
    if (!file) return file.takeError();
    llvm::Expected<Checkpoint> checkpoint = ReadCheckpoint(weights.path, std::move(*file));
    if (!checkpoint) return refuse(checkpoint.takeError());
    std::vector<std::string> names;
    for (const NamedArray& array : checkpoint->arrays) names.push_back(array.name);
    const std::optional<size_t> module = ModuleNamed(weights.function);
    auto positions =
        FindWeights(module ? arguments_.modules()[*module].interface : arguments_.interface(),
                    names, checkpoint->stored_count);
    if (!positions) return refuse(positions.takeError());
    for (const auto [array, position] : llvm::zip(checkpoint->arrays, *positions)) {
      if (!position) continue;
      llvm::Error error = Add(module ? arguments_.Of(*module, *position) : *position, array.read,
                              "'" + array.name + "' in '" + weights.path + "'");
      if (error) return error;
    }
    return llvm::Error::success();
  }

  llvm::Error AddBound(const std::string& pattern) {
    auto matches = FindMatchingArguments(arguments_.interface(), pattern);
    if (!matches) return matches.takeError();
    for (const size_t shared : *matches) {
      if (llvm::Error error = arguments_.CheckShapes(shared, "bound")) return error;
      const GivenArgument bound = {nullptr, "--bind '" + pattern + "'"};
      if (given_.try_emplace(shared, bound).first->second.value && !EndsWith(pattern, "*"))
        return ErrorAt({}, "'" + pattern + "' is fixed at compile time, so --bind cannot name it");
    }
    return llvm::Error::success();
  }

  GivenArguments Finish() && { return std::move(given_); }

 private:
  std::optional<size_t> ModuleNamed(const std::string& name) const {
    for (size_t i = 0; i < arguments_.modules().size() && !name.empty(); ++i) {
      if (arguments_.modules()[i].name == name) return i;
    }
    return std::nullopt;
  }

  llvm::Error Add(size_t shared, llvm::function_ref<llvm::Expected<Literal>(const Shape&)> read,
                  const std::string& source) {
    if (llvm::Error error = arguments_.CheckShapes(shared, "given a value")) return error;
    if (llvm::Error error = arguments_.CheckIsWhole(shared, source)) return error;
    const std::string& name = arguments_[shared].name;
    llvm::Expected<Literal> value = read(arguments_[shared].shape);
    if (!value) {
      return ErrorAt(
          {}, source + " cannot be the value of '" + name + "': " + MessageOf(value.takeError()));
    }
    const auto first = given_.find(shared);
    if (first == given_.end()) {
      given_[shared] = {std::make_shared<Literal>(std::move(*value)), source};
      return llvm::Error::success();
    }
    // Modules that were exported one by one each come with a file of the weights that they share.
    const std::vector<size_t> takers = arguments_.ModulesTaking(shared);
    if (takers.size() == 1)
      return ErrorAt({}, "'" + name + "' is given a value twice, the second time by " + source);
    if (*first->second.value == *value) return llvm::Error::success();
    return arguments_.Clash(shared, takers[0], "has one value, " + first->second.source + ",",
                            takers[1], "another, " + source + ",");
  }

  const SharedArguments& arguments_;
  GivenArguments given_;
};

}  // namespace

llvm::Expected<GivenArguments> ReadGivenArguments(const ArgumentSources& sources,
                                                  const SharedArguments& arguments) {
  ValueReader reader(arguments);
  for (const ConstantFile& constant : sources.constants) {
    if (llvm::Error error = reader.AddConstant(constant)) return error;
  }
  for (const WeightsFile& file : sources.weights_files) {
    if (llvm::Error error = reader.AddWeights(file)) return error;
  }
  for (const std::string& name : sources.bound_names) {
    if (llvm::Error error = reader.AddBound(name)) return error;
  }
  return std::move(reader).Finish();
}

}  // namespace hlo2cpp
