#include "compiler/emit/code/pointers.h"

#include "compiler/emit/constant_data.h"
#include "llvm/Support/ErrorHandling.h"

namespace hlo2cpp {
namespace {

using Storage = ir::Buffer::Storage;

}  // namespace

// An expression that has one of `values` in each call: a formula if there is one, or else a table.
std::string Pointers::ByCall(llvm::ArrayRef<int64_t> values, const std::string& name) {
  const auto last = static_cast<int64_t>(values.size()) - 1;
  const Index line =
      Index::Variable(0, {0, last}) * (last > 0 ? values[1] - values[0] : 0) + values[0];
  std::vector<std::string> table;
  bool is_on_line = true;
  for (int64_t call = 0; call <= last; ++call) {
    is_on_line &= line.Evaluate([&](VariableId) { return call; }) == values[call];
    table.push_back(std::to_string(values[call]));
  }
  if (is_on_line) return line.ToString([&](VariableId) { return CallNumber(); });
  return definitions_.OfTable("int64_t", table, name) + "[" + CallNumber() + "]";
}

// A pointer to where a buffer starts. It has one start, or one for each call of the function.
std::string Pointers::Locate(llvm::ArrayRef<const ir::Access*> starts, const std::string& name) {
  const ir::Buffer& first = *starts[0]->buffer;
  const std::string type = StorageTypeName(first.type);
  std::vector<int64_t> numbers, offsets;
  std::vector<std::string> constants;
  for (const ir::Access* start : starts) {
    numbers.push_back(start->buffer->number);
    offsets.push_back(start->Offset().constant().value());
    if (first.storage == Storage::kConstant)
      constants.push_back(definitions_.OfData(*start->buffer));
  }
  const std::string number = ByCall(numbers, name);
  const auto at = [&](const std::string& pointer) {
    return OffsetText(pointer, ByCall(offsets, name));
  };
  switch (first.storage) {
    case Storage::kArgument:
      return at("static_cast<const " + type + "*>(args[" + number + "])");
    case Storage::kResult:
      return at("static_cast<" + type + "*>(results[" + number + "])");
    case Storage::kWeight:
      return at("static_cast<const " + type + "*>(context.weights[" + number + "])");
    case Storage::kConstant:
      if (static_cast<size_t>(llvm::count(constants, constants[0])) < constants.size())
        constants[0] =
            definitions_.OfTable("const void*", constants, name) + "[" + CallNumber() + "]";
      else if (IsWrittenAsNumbers(*first.literal))
        return at(constants[0]);
      return at("rt::ElementsIn<" + type + ">(" + constants[0] + ")");
    case Storage::kInstance:
    case Storage::kArena:
      return at("rt::At<" + type + ">(context.arena, " + number + ")");
    case Storage::kWorker:
      return at("rt::At<" + type + ">(" + WorkerScratch() + ", " + number + ")");
    case Storage::kParameter:
    case Storage::kStack:
      break;
  }
  llvm_unreachable("only its own function knows where this is");
}

std::string Pointers::Declaration(const ir::Buffer& buffer, const std::string& name) {
  if (buffer.storage == Storage::kStack) {
    return StorageTypeName(buffer.type) + " " + name +
           (IsScalar(buffer) ? "" : "[" + buffer.element_count().ToCpp() + "]");
  }
  const ir::Access start = ir::AccessAt(buffer, 0);
  const std::string pointer = buffer.storage == Storage::kParameter
                                  ? Locate(convention_.found.find(&buffer)->second, name)
                                  : Locate(&start, name);
  const std::string type = buffer.is_written ? "auto" : "const auto";
  if (!IsScalar(buffer)) return type + "* " + name + " = " + pointer;
  const bool is_sum = pointer.find(" + ") != std::string::npos;
  return type + "& " + name + " = *" + (is_sum ? "(" + pointer + ")" : pointer);
}

std::string Pointers::NameOf(const ir::Buffer& buffer) {
  if (const auto known = declared_.find(&buffer); known != declared_.end()) return known->second;
  const std::string name = names_.Claim(buffer.name);
  out_.Line(Declaration(buffer, name) + ";");
  blocks_.back().push_back(&buffer);
  return declared_[&buffer] = name;
}

std::string Pointers::Address(const ir::Buffer& buffer, const std::string& offset) {
  return OffsetText((IsScalar(buffer) ? "&" : "") + NameOf(buffer), offset);
}

std::string Pointers::Element(const ir::Buffer& buffer, const std::string& offset) {
  return IsScalar(buffer) ? NameOf(buffer) : NameOf(buffer) + "[" + offset + "]";
}

std::string Pointers::Parameter(const ir::Buffer& buffer) {
  const std::string& name = declared_[&buffer] = names_.Claim(buffer.name);
  const std::string type = StorageTypeName(buffer.type);
  // A subroutine may write a scalar that it reads, through another parameter.
  if (IsScalar(buffer) && function_.is_kernel() && !buffer.is_written) return type + " " + name;
  const bool is_restricted = function_.is_kernel() && !buffer.may_overlap;
  return (buffer.is_written ? "" : "const ") + type +
         (IsScalar(buffer) ? "& "
          : is_restricted  ? "* HWY_RESTRICT "
                           : "* ") +
         name;
}

std::string Pointers::Bytes(const ir::Buffer& buffer) const {
  return OffsetText(buffer.storage == Storage::kWorker ? WorkerScratch() : "context.arena",
                    std::to_string(buffer.number));
}

void Pointers::EnterBlock() {
  blocks_.emplace_back();
  names_.EnterBlock();
}

void Pointers::LeaveBlock() {
  for (const ir::Buffer* buffer : blocks_.back()) declared_.erase(buffer);
  blocks_.pop_back();
  names_.LeaveBlock();
}

}  // namespace hlo2cpp
