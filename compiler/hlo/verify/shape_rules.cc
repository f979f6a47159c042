#include "compiler/hlo/verify/shape_rules.h"

#include <utility>

#include "compiler/hlo/graph/size_limits.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp::rules {
namespace {

using message::Compose;
using message::Counted;
using message::Quoted;

std::string KindNames(TypeKinds kinds) {
  constexpr std::pair<TypeKinds, const char*> kNames[] = {{kPredKind, "pred"},
                                                          {kIntegerKinds, "integer"},
                                                          {kFloatKind, "float"},
                                                          {kComplexKind, "complex"}};
  std::vector<std::string> names;
  for (const auto& [kind, name] : kNames) {
    if ((kinds & kind) != 0) names.emplace_back(name);
  }
  return llvm::join(names, " or ");
}

}  // namespace

bool Checker::HasOperandsAtLeast(size_t count) {
  return Require(operands().size() >= count, "has ", Counted{operands().size(), "operand"},
                 ", but needs at least ", count);
}

bool Checker::OperandsAreArrays() {
  return llvm::all_of(operands(), [&](const Instruction* operand) {
    return Require(operand->shape.is_array(), "needs arrays, but ", Quoted{operand->name()}, " is ",
                   operand->shape);
  });
}

bool Checker::DeclaresArray() {
  return Require(declared().is_array(), "is declared as ", declared(), ", but gives an array");
}

bool Checker::OperandHasKind(size_t i, TypeKinds kinds) {
  return (Info(operand(i).type()).kind & kinds) != 0 ||
         Require(false, "needs ", KindNames(kinds), " elements, but ",
                 Quoted{operands()[i]->name()}, " is ", operand(i));
}

bool Checker::HasSizes(size_t i, const Dims& dims, const Extents& sizes) {
  if (dims.size() != sizes.size()) return false;
  Extents wanted = operand(i).dims();
  for (const auto [dim, size] : llvm::zip(dims, sizes)) wanted[dim] = size;
  if (wanted == operand(i).dims()) return true;
  needs_.operand = {i, std::move(wanted)};
  return false;
}

bool Checker::OperandIs(size_t i, const Shape& shape) {
  if (operand(i) == shape) return true;
  needs_.operand = {i, shape.dims()};
  return Require(false, "needs ", shape, " as operand ", i, ", but ", Quoted{operands()[i]->name()},
                 " is ", operand(i));
}

bool Checker::HaveSameDims(size_t count) {
  for (size_t i = 1; i < count; ++i) {
    if (!RequireSizes(i, AllDims(operand(i).rank()), operand(0).dims(),
                      "needs operands of the same dimensions, but has ", operand(0), " and ",
                      operand(i)))
      return false;
  }
  return true;
}

bool Checker::Covers(llvm::StringRef list, size_t size, const Shape& shape) {
  return Require(size == shape.dims().size(), "has ", Counted{size, "dimension"}, " in its ", list,
                 ", but ", shape, " has ", shape.rank());
}

bool Checker::AreDims(llvm::StringRef list, const Dims& dims, int64_t rank) {
  return llvm::all_of(dims, [&](int64_t dim) {
    return Require(dim >= 0 && dim < rank, "has ", dim, " in its ", list,
                   ", which is not a dimension of an array of rank ", rank) &&
           Require(llvm::count(dims, dim) == 1, "has ", dim, " twice in its ", list);
  });
}

bool Checker::NamesOneDimOf(const Shape& shape) {
  const Dims& dims = instruction_.dimensions();
  return Require(dims.size() == 1, "needs exactly one dimension, but has ", dims) &&
         AreDims("dimensions", dims, shape.rank());
}

bool Checker::CalleeTakes(size_t callee, llvm::ArrayRef<Shape> parameters) {
  const Computation& computation = *instruction_.callees[callee];
  const Quoted name{computation.name};
  bool holds = Require(computation.parameters.size() == parameters.size(), "passes ",
                       Counted{parameters.size(), "argument"}, " to ", name, ", which takes ",
                       computation.parameters.size());
  for (size_t i = 0; holds && i < parameters.size(); ++i) {
    const Shape& taken = computation.parameters[i]->shape;
    holds = Require(taken == parameters[i], "passes ", parameters[i], " to ", name,
                    ", whose parameter ", i, " is ", taken);
  }
  if (!holds) faulty_callee_ = &computation;
  return holds;
}

bool Checker::CalleeIs(size_t callee, llvm::ArrayRef<Shape> parameters, const Shape& result) {
  const Computation& computation = *instruction_.callees[callee];
  const bool holds = CalleeTakes(callee, parameters) &&
                     Require(computation.root->shape == result, "needs ", result, " from ",
                             Quoted{computation.name}, ", which returns ", computation.root->shape);
  if (!holds) faulty_callee_ = &computation;
  return holds;
}

bool Checker::CalleeCombines(size_t callee, Operands operands) {
  std::vector<Shape> parameters;
  for (size_t i = 0; i < 2 * operands.size(); ++i) {
    parameters.emplace_back(operands[i % operands.size()]->type());
  }
  return CalleeIs(callee, parameters, ResultsLike(operands, {}));
}

llvm::Error Checker::Error() const {
  constexpr size_t kMaxOperandNotes = 3;
  Diagnostics notes;
  if (faulty_callee_ != nullptr) {
    notes.push_back(NoteAt(faulty_callee_->location,
                           Compose(Quoted{faulty_callee_->name}, " is defined here")));
  } else {
    const Operands noted = operands().take_front(kMaxOperandNotes);
    for (size_t i = 0; i < noted.size(); ++i) {
      if (llvm::is_contained(noted.take_front(i), noted[i])) continue;
      notes.push_back(NoteAt(noted[i]->origin.location,
                             Compose(Quoted{noted[i]->name()}, " is ", noted[i]->shape)));
    }
  }
  const auto& [name, location, source, scope, function, path] = instruction_.origin;
  if (!source.empty()) {
    notes.push_back(NoteAt(location, Compose(Quoted{name}, " comes from ", Quoted{source})));
  }
  return ErrorAt(location, Compose(Name(instruction_.opcode), " ", Quoted{name}, " ", problem_),
                 std::move(notes));
}

std::vector<Shape> ShapesOf(Operands operands) {
  std::vector<Shape> shapes;
  for (const Instruction* operand : operands) shapes.push_back(operand->shape);
  return shapes;
}

Shape ResultsLike(Operands operands, const Extents& dims) {
  std::vector<Shape> shapes;
  for (const Instruction* operand : operands) shapes.emplace_back(operand->type(), dims);
  return shapes.size() == 1 ? shapes[0] : Shape::Tuple(std::move(shapes));
}

Dims Joined(const Dims& first, const Dims& second) {
  Dims joined = first;
  joined.append(second);
  return joined;
}

Extents JoinedSizes(const Extents& first, const Extents& second) {
  Extents joined = first;
  joined.append(second);
  return joined;
}

Extent DilatedSize(Extent size, int64_t step) {
  constexpr int64_t kSaturated = int64_t{1} << 60;
  if (step == 1) return size;
  if (llvm::SaturatingMultiply<uint64_t>(Magnitude(size - 1), step) > kSaturated) return kSaturated;
  return Max((size - 1) * step + 1, 0);
}

}  // namespace hlo2cpp::rules
