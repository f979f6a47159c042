#include "compiler/passes/normalize/flatten_tuples.h"

#include <string>
#include <utility>
#include <vector>

#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/rewriting/builder.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace {

using Leaves = llvm::SmallVector<Instruction*, 1>;

// What the one caller of a computation, or the kind of its callers, asks of it.
struct Convention {
  bool returns_tuple = true;
  // A branch takes the arguments of all branches, its own in between these.
  std::vector<Shape> arguments_before;
  std::vector<Shape> arguments_after;
};

llvm::DenseMap<const Computation*, Convention> ChooseConventions(const Module& module) {
  llvm::DenseMap<const Computation*, Convention> conventions;
  for (const auto& computation : module.computations) {
    for (const auto& caller : computation->instructions) {
      for (size_t i = 0; i < caller->callees.size(); ++i) {
        Convention& convention = conventions[caller->callees[i]];
        if (caller->Is(Opcode::kConditional) && caller->GetIf<FlatOperands>() == nullptr) {
          for (size_t other = 0; other < caller->callees.size(); ++other) {
            if (other == i) continue;
            llvm::append_range(other < i ? convention.arguments_before : convention.arguments_after,
                               caller->operand(other + 1)->shape.Leaves());
          }
        } else if (!IsControlFlow(*caller) || (caller->Is(Opcode::kWhile) && i == 0)) {
          convention.returns_tuple = caller->callees[i]->root->shape.is_tuple();
        }
      }
    }
  }
  return conventions;
}

// Leaf 2 of `state.7` is `state_2`.
Origin LeafOrigin(Origin origin, size_t leaf) {
  const auto [stem, suffix] = llvm::StringRef(origin.name).rsplit('.');
  if (llvm::all_of(suffix, llvm::isDigit)) origin.name = stem.str();
  origin.name += "_" + std::to_string(leaf);
  return origin;
}

class Flattener {
 public:
  Flattener(Computation& computation, bool is_entry)
      : computation_(computation), builder_(computation), is_entry_(is_entry) {}

  void Run(const Convention& convention) {
    const auto originals = std::exchange(computation_.instructions, {});
    const auto parameters = std::exchange(computation_.parameters, {});
    AddUnusedParameters(convention.arguments_before);
    for (const Instruction* parameter : parameters) leaves_[parameter] = AddParameters(*parameter);
    AddUnusedParameters(convention.arguments_after);
    for (const auto& original : originals) {
      if (original->Is(Opcode::kParameter)) continue;
      builder_.set_origin(original->origin);
      Leaves leaves = Flatten(*original);
      leaves_[original.get()] = std::move(leaves);
    }
    const Leaves& results = leaves_[computation_.root];
    builder_.set_origin(computation_.root->origin);
    computation_.root = convention.returns_tuple ? builder_.Tuple(results) : results.front();
  }

 private:
  void AddUnusedParameters(llvm::ArrayRef<Shape> shapes) {
    builder_.set_origin({"unused", computation_.location, {}});
    for (const Shape& shape : shapes) builder_.Parameter(shape);
  }

  Leaves AddParameters(const Instruction& original) {
    const bool is_tuple = original.shape.is_tuple();
    Leaves leaves;
    for (const Shape& shape : original.shape.Leaves()) {
      builder_.set_origin(is_tuple ? LeafOrigin(original.origin, leaves.size()) : original.origin);
      leaves.push_back(builder_.Parameter(shape));
      if (is_tuple && !is_entry_) unnamed_.insert(leaves.back());
    }
    return leaves;
  }

  Leaves OperandLeaves(const Instruction& original) {
    Leaves all;
    for (const Instruction* operand : original.operands) llvm::append_range(all, leaves_[operand]);
    return all;
  }

  Leaves Flatten(const Instruction& original) {
    switch (original.opcode) {
      case Opcode::kAfterAll:
        return {};
      case Opcode::kAddDependency:
        return leaves_[original.operand(0)];
      case Opcode::kTuple:
        return OperandLeaves(original);
      case Opcode::kGetTupleElement:
        return ElementLeaves(original);
      case Opcode::kOptBarrier: {
        Leaves leaves = OperandLeaves(original);
        for (Instruction*& leaf : leaves) leaf = builder_.Add(original.opcode, leaf->shape, leaf);
        return leaves;
      }
      default:
        break;
    }
    Instruction* flat = builder_.Clone(original, OperandLeaves(original));
    if (IsControlFlow(original)) {
      flat->shape = Shape::Tuple(original.shape.Leaves());
      if (!original.Is(Opcode::kCall)) flat->attributes = FlatOperands{};
    }
    Leaves leaves;
    Unpack(flat, leaves);
    if (original.shape.is_tuple()) unnamed_.insert(leaves.begin(), leaves.end());
    return leaves;
  }

  void Unpack(Instruction* value, Leaves& leaves) {
    if (value->shape.is_array()) leaves.push_back(value);
    for (size_t i = 0; i < value->shape.elements().size(); ++i) {
      Unpack(builder_.TupleElement(value, static_cast<int64_t>(i)), leaves);
    }
  }

  Leaves ElementLeaves(const Instruction& element) {
    const Instruction* tuple = element.operand(0);
    std::vector<size_t>& starts = element_starts_[tuple];
    if (starts.empty()) {
      starts.push_back(0);
      for (const Shape& shape : tuple->shape.elements()) {
        starts.push_back(starts.back() + shape.Leaves().size());
      }
    }
    const int64_t index = element.Get<TupleIndex>().index;
    const auto* first = leaves_[tuple].begin();
    Leaves leaves(first + starts[index], first + starts[index + 1]);
    if (element.shape.is_array() && unnamed_.erase(leaves[0])) leaves[0]->origin = element.origin;
    return leaves;
  }

  Computation& computation_;
  Builder builder_;
  bool is_entry_;
  llvm::DenseMap<const Instruction*, Leaves> leaves_;
  // For a tuple, where each element starts among its leaves.
  llvm::DenseMap<const Instruction*, std::vector<size_t>> element_starts_;
  // Leaves that take the name of the first get-tuple-element to read them.
  llvm::DenseSet<const Instruction*> unnamed_;
};

}  // namespace

bool FlattenTuples(Module& module) {
  auto conventions = ChooseConventions(module);
  for (const auto& computation : module.computations) {
    Flattener(*computation, computation.get() == module.entry).Run(conventions[computation.get()]);
  }
  return true;
}

}  // namespace hlo2cpp
