#include "compiler/emit/pointers.h"

#include "llvm/Support/ErrorHandling.h"

namespace hlo2cpp {
namespace {

using Storage = ir::Buffer::Storage;

}  // namespace

std::string Pointers::Declaration(const ir::Buffer& buffer, const std::string& name) {
  const std::string type = StorageTypeName(buffer.type);
  const std::string number = std::to_string(buffer.number);
  switch (buffer.storage) {
    case Storage::kArgument:
      return "const auto* " + name + " = static_cast<const " + type + "*>(args[" + number + "])";
    case Storage::kResult:
      return "auto* " + name + " = static_cast<" + type + "*>(results[" + number + "])";
    case Storage::kWeight:
      return "const auto* " + name + " = static_cast<const " + type + "*>(context.weights[" +
             number + "])";
    case Storage::kConstant:
      return "const auto* " + name + " = reinterpret_cast<const " + type + "*>(" +
             definitions_.OfData(buffer) + ")";
    case Storage::kStack:
      return type + " " + name + "[" + std::to_string(buffer.element_count()) + "]";
    case Storage::kInstance:
    case Storage::kArena:
      return "auto* " + name + " = rt::At<" + type + ">(context.arena, " + number + ")";
    case Storage::kWorker:
      return "auto* " + name + " = rt::At<" + type + ">(" + WorkerScratch() + ", " + number + ")";
    case Storage::kParameter:
      break;
  }
  llvm_unreachable("parameters are named with their function");
}

std::string Pointers::Of(const ir::Buffer& buffer) {
  if (const auto known = declared_.find(&buffer); known != declared_.end()) return known->second;
  const std::string name = names_.Claim(buffer.name);
  out_.Line(Declaration(buffer, name) + ";");
  blocks_.back().push_back(&buffer);
  return declared_[&buffer] = name;
}

std::string Pointers::Parameter(const ir::Buffer& buffer, bool is_restricted) {
  const std::string& name = declared_[&buffer] = names_.Claim(buffer.name);
  return (buffer.is_written ? "" : "const ") + StorageTypeName(buffer.type) +
         (is_restricted ? "* HWY_RESTRICT " : "* ") + name;
}

std::string Pointers::Bytes(const ir::Buffer& buffer) const {
  return OffsetText(buffer.storage == Storage::kWorker ? WorkerScratch() : "context.arena",
                    std::to_string(buffer.number));
}

void Pointers::LeaveBlock() {
  for (const ir::Buffer* buffer : blocks_.back()) declared_.erase(buffer);
  blocks_.pop_back();
}

}  // namespace hlo2cpp
