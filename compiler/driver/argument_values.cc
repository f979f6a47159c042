#include "compiler/driver/argument_values.h"

#include <utility>

#include "compiler/arrays/array_files.h"
#include "compiler/arrays/npy.h"
#include "compiler/driver/argument_names.h"
#include "compiler/hlo/graph/diagnostic.h"
#include "compiler/host/files.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

class ValueReader {
 public:
  explicit ValueReader(const Interface& interface) : interface_(interface) {}

  llvm::Error AddConstant(const ConstantFile& constant) {
    llvm::Expected<size_t> position = FindArgument(interface_, constant.name);
    if (!position) return position.takeError();
    auto file = ReadFile(constant.path);
    if (!file) return file.takeError();
    return Add(*position, ParseNpy((*file)->getBuffer(), interface_.arguments[*position].shape),
               "'" + constant.path + "'");
  }

  llvm::Error AddWeights(const std::string& path) {
    const auto refuse = [&](llvm::Error error) {
      return ErrorAt({}, "cannot take weights from '" + path + "': " + MessageOf(std::move(error)));
    };
    auto file = ReadFile(path);
    if (!file) return file.takeError();
    llvm::Expected<std::vector<NamedArray>> arrays = ListArrays((*file)->getBuffer());
    if (!arrays) return refuse(arrays.takeError());
    if (arrays->empty()) return refuse(ErrorAt({}, "it holds no arrays"));
    const size_t stored_count = arrays->size();
    llvm::append_range(*arrays, ListTiedArrays((*file)->getBuffer(), *arrays));
    std::vector<std::string> names;
    for (const NamedArray& array : *arrays) names.push_back(array.name);
    auto positions = FindWeights(interface_, names, stored_count);
    if (!positions) return refuse(positions.takeError());
    for (const auto [array, position] : llvm::zip(*arrays, *positions)) {
      if (!position) continue;
      llvm::Error error = Add(*position, array.read(interface_.arguments[*position].shape),
                              "'" + array.name + "' in '" + path + "'");
      if (error) return error;
    }
    return llvm::Error::success();
  }

  llvm::Error AddBound(llvm::StringRef name) {
    if (name.consume_back("*")) {
      llvm::Expected<std::vector<size_t>> positions = FindArgumentsStartingWith(interface_, name);
      if (!positions) return positions.takeError();
      for (const size_t position : *positions) values_.try_emplace(position);
      return llvm::Error::success();
    }
    llvm::Expected<size_t> position = FindArgument(interface_, name);
    if (!position) return position.takeError();
    if (values_[*position] == nullptr) return llvm::Error::success();
    return ErrorAt({}, "'" + name + "' is fixed at compile time, so --bind cannot name it");
  }

  ArgumentValues Finish() && { return std::move(values_); }

 private:
  llvm::Error Add(size_t position, llvm::Expected<Literal> value, const std::string& source) {
    const std::string& name = interface_.arguments[position].name;
    if (!value) {
      return ErrorAt(
          {}, source + " cannot be the value of '" + name + "': " + MessageOf(value.takeError()));
    }
    if (values_.count(position) != 0) {
      return ErrorAt({}, "'" + name + "' is given a value twice, the second time by " + source);
    }
    values_[position] = std::make_shared<Literal>(std::move(*value));
    return llvm::Error::success();
  }

  const Interface& interface_;
  ArgumentValues values_;
};

}  // namespace

llvm::Expected<ArgumentValues> ReadArgumentValues(const ArgumentSources& sources,
                                                  const Interface& interface) {
  ValueReader reader(interface);
  for (const ConstantFile& constant : sources.constants) {
    if (llvm::Error error = reader.AddConstant(constant)) return error;
  }
  for (const std::string& path : sources.weights_files) {
    if (llvm::Error error = reader.AddWeights(path)) return error;
  }
  for (const std::string& name : sources.bound_names) {
    if (llvm::Error error = reader.AddBound(name)) return error;
  }
  return std::move(reader).Finish();
}

}  // namespace hlo2cpp
