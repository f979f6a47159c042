#include "compiler/commands/convert_command.h"

#include <memory>
#include <optional>
#include <utility>

#include "compiler/commands/hlo_labels.h"
#include "compiler/commands/outputs.h"
#include "compiler/commands/reporter.h"
#include "compiler/driver/module_file.h"
#include "compiler/emit/interface.h"
#include "compiler/hlo/text/printer.h"
#include "compiler/host/files.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace hlo2cpp {
namespace {

namespace json = llvm::json;

// A size that is not fixed is -1.
json::Object JsonOf(llvm::StringRef name, ElementType type, const Dims& sizes) {
  return json::Object{{"name", name.str()}, {"type", Name(type)}, {"shape", json::Array(sizes)}};
}

json::Array JsonOf(llvm::ArrayRef<InterfaceArray> arrays) {
  json::Array list;
  for (const InterfaceArray& array : arrays) {
    Dims sizes;
    for (const Extent dim : array.shape.dims()) sizes.push_back(dim.AsNumber().value_or(-1));
    list.push_back(JsonOf(array.name, array.shape.type(), sizes));
  }
  return list;
}

json::Array JsonOf(llvm::ArrayRef<stablehlo::Port> ports) {
  json::Array list;
  for (const stablehlo::Port& port : ports) {
    if (port.is_token()) continue;
    json::Object each = JsonOf(port.label.name, port.type->element, port.type->dims);
    if (port.type->kind != stablehlo::Type::Kind::kArray) each["type"] = nullptr;
    each["path"] = json::fixUTF8(port.label.path);
    each["donated"] = port.is_donated;
    list.push_back(std::move(each));
  }
  return list;
}

template <typename AnySignature>
std::string PrintSignature(const AnySignature& signature) {
  const json::Value both = json::Object{{"arguments", JsonOf(signature.arguments)},
                                        {"results", JsonOf(signature.results)}};
  return llvm::formatv("{0:2}\n", both);
}

llvm::Expected<stablehlo::Labels> ReadLabels(const std::string& path) {
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> text = ReadFile(path);
  if (!text) return text.takeError();
  return stablehlo::ParseLabels((*text)->getBuffer());
}

void StripSources(Module& module) {
  for (const auto& computation : module.computations) {
    for (const auto& instruction : computation->instructions) {
      Origin& origin = instruction->origin;
      origin.source = origin.scope = origin.function = "";
    }
  }
}

llvm::Expected<std::string> Convert(const ConvertCommand& command, std::string& source) {
  llvm::Expected<std::string> bytes = ReadModuleFile(command.module);
  if (!bytes) return bytes;
  llvm::Expected<ModuleFile> file = ModuleFile::Read(*bytes, command.wanted_module, source);
  if (!file) return file.takeError();
  std::optional<stablehlo::Labels> labels;
  if (!command.labels_file.empty()) {
    if (llvm::Error error = ReadLabels(command.labels_file).moveInto(labels)) return error;
  }
  if (labels && file->stablehlo() != nullptr) {
    if (llvm::Error error = stablehlo::Relabel(file->stablehlo()->signature(), *labels))
      return error;
  }
  if (command.signature_only && file->stablehlo() != nullptr) {
    return PrintSignature(file->stablehlo()->signature());
  }
  llvm::Expected<Module> module = file->ToModule(command.ignored_attributes);
  if (!module) return module.takeError();
  if (labels && file->stablehlo() == nullptr) {
    if (llvm::Error error = ApplyLabels(*labels, *module)) return error;
  }
  if (command.signature_only) return PrintSignature(DescribeInterface(*module));
  if (command.strip_sources) StripSources(*module);
  return Print(*module);
}

llvm::Error Write(const std::string& path, const std::string& text) {
  if (path != "-") return WriteOutputs({{path, GeneratedNotice() + text}});
  llvm::outs() << text;
  return FlushReport();
}

}  // namespace

ExitStatus ConvertCommand::Run() const {
  Reporter reporter(module == "-" ? "<stdin>" : module, llvm::errs());
  if (llvm::Error error = CheckInputsSurvive({module, labels_file}, output)) {
    reporter.Report(std::move(error));
    return kExitBadUsage;
  }
  std::string source;
  llvm::Expected<std::string> text = Convert(*this, source);
  llvm::Error error = text ? Write(output, *text) : text.takeError();
  if (!error) return kExitSuccess;
  reporter.set_source(std::move(source));
  reporter.Report(std::move(error));
  return kExitFailure;
}

}  // namespace hlo2cpp
