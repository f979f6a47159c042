#include "compiler/emit/pointers.h"

#include "llvm/Support/ErrorHandling.h"

namespace hlo2cpp {

Pointers::Pointers(CodeWriter& out, Definitions& definitions)
    : out_(out), definitions_(definitions), blocks_(1) {
  for (const char* name :
       {"context", "args", "results", "tile", "scratch", "first_task", "end_task", "batch",
        "row_begin", "row_end", "column_begin", "column_end", "first", "second"}) {
    identifiers_.Reserve(name);
  }
}

std::string Pointers::Of(const Buffer& buffer) {
  if (const auto known = names_.find(&buffer); known != names_.end()) return known->second;
  std::string name = identifiers_.Claim(buffer.name);
  const std::string type = StorageTypeName(buffer.type);
  const std::string number = std::to_string(buffer.number);
  switch (buffer.kind) {
    case Buffer::Kind::kArgument:
      out_.Line("const auto* " + name + " = static_cast<const " + type + "*>(args[" + number +
                "]);");
      break;
    case Buffer::Kind::kWeight:
      out_.Line("const auto* " + name + " = static_cast<const " + type + "*>(context.weights[" +
                number + "]);");
      break;
    case Buffer::Kind::kResult:
      out_.Line("auto* " + name + " = static_cast<" + type + "*>(results[" + number + "]);");
      break;
    case Buffer::Kind::kConstant:
      out_.Line("const auto* " + name + " = reinterpret_cast<const " + type + "*>(" +
                definitions_.OfConstant(buffer) + ");");
      break;
    case Buffer::Kind::kLocal:
      out_.Line(type + " " + name + "[" + std::to_string(buffer.part_count()) + "];");
      break;
    case Buffer::Kind::kArena:
    case Buffer::Kind::kTile:
      out_.Line("auto* " + name + " = rt::At<" + type + ">(" +
                (buffer.kind == Buffer::Kind::kTile ? "scratch, " : "context.arena, ") + number +
                ");");
      break;
    case Buffer::Kind::kParameter:
      llvm_unreachable("parameters are named with their function");
  }
  blocks_.back().push_back(&buffer);
  return names_[&buffer] = name;
}

void Pointers::DeclareIfLocal(const Buffer& buffer) {
  if (buffer.kind == Buffer::Kind::kLocal) Of(buffer);
}

std::string Pointers::Parameter(const Buffer& buffer, bool is_written) {
  const std::string& name = names_[&buffer] = identifiers_.Claim(buffer.name);
  return (is_written ? "" : "const ") + StorageTypeName(buffer.type) + "* " + name;
}

void Pointers::ForgetBlock() {
  for (const Buffer* buffer : blocks_.back()) names_.erase(buffer);
  blocks_.back().clear();
}

void Pointers::Open(const llvm::Twine& header) {
  out_.Open(header);
  blocks_.emplace_back();
}

void Pointers::Reopen(const llvm::Twine& header) {
  ForgetBlock();
  out_.Reopen(header);
}

void Pointers::Close(const llvm::Twine& ending) {
  ForgetBlock();
  blocks_.pop_back();
  out_.Close(ending);
}

}  // namespace hlo2cpp
