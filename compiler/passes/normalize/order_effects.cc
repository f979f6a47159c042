#include "compiler/passes/normalize/order_effects.h"

#include <vector>

#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/rewriting/callees.h"
#include "compiler/passes/rewriting/dead_code.h"
#include "compiler/passes/rewriting/rewrite.h"
#include "compiler/routines/user_call.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {
namespace {

using Values = llvm::SmallVector<Instruction*>;

Shape TokenShape() { return Shape(ElementType::kPred); }

// Copies `shape`, taking each array from `next_array`.
Instruction* Assemble(Builder& b, const Shape& shape,
                      llvm::function_ref<Instruction*()> next_array) {
  if (shape.is_array()) return next_array();
  if (shape.is_token()) return b.Add(Opcode::kAfterAll, shape, {});
  Values elements;
  for (const Shape& element : shape.elements())
    elements.push_back(Assemble(b, element, next_array));
  return b.Tuple(elements);
}

// The arguments of a loop's or conditional's callees, from the one value that holds them.
Values Unpack(Builder& b, const Instruction& caller, Instruction* packed) {
  return caller.GetIf<FlatOperands>() != nullptr ? b.Elements(packed) : Values{packed};
}

// A computation with effects gets the token as its last parameter, and returns (result, token).
// Each function below that takes `token` updates it, and returns the op's own result.
class EffectOrderer {
 public:
  explicit EffectOrderer(Module& module) : module_(module) {}

  void Run() {
    for (Computation* computation : ListComputations(module_)) {
      const auto has_effects = [&](const auto& op) { return HasEffects(*op); };
      if (llvm::any_of(computation->instructions, has_effects)) Thread(*computation);
    }
  }

 private:
  bool HasEffects(const Instruction& op) const {
    const auto is_threaded = [&](const Computation* callee) { return threaded_.contains(callee); };
    return IsUserCallWithEffects(op) || llvm::any_of(op.callees, is_threaded);
  }

  void Thread(Computation& computation) {
    const Origin origin{"effects", computation.location, {}};
    Instruction* token = nullptr;
    Prepend(computation, [&](Builder& b) {
      b.set_origin(origin);
      token = &computation == module_.entry ? b.Splat(TokenShape(), 0) : b.Parameter(TokenShape());
    });
    Rewrite(computation, [&](Builder& b, Instruction& op) -> Instruction* {
      if (!HasEffects(op)) return nullptr;
      if (op.Is(Opcode::kCustomCall)) return CallUser(b, op, token);
      if (op.Is(Opcode::kWhile)) return Loop(b, op, token);
      if (op.Is(Opcode::kConditional)) return Branch(b, op, token);
      return Call(b, *op.callees[0], op.operands, token);
    });
    computation.root = Builder(computation, origin).Tuple({computation.root, token});
    threaded_.insert(&computation);
  }

  static Instruction* CallUser(Builder& b, const Instruction& call, Instruction*& token) {
    Values operands;
    llvm::copy_if(call.operands, std::back_inserter(operands),
                  [](const Instruction* operand) { return operand->shape.is_array(); });
    operands.push_back(token);
    std::vector<Shape> shapes = call.shape.Leaves();
    shapes.push_back(TokenShape());
    Instruction* results = b.Add(call.opcode, Shape::Tuple(shapes), operands, call.attributes);
    token = b.TupleElement(results, static_cast<int64_t>(shapes.size()) - 1);
    int64_t next = 0;
    return Assemble(b, call.shape, [&] { return b.TupleElement(results, next++); });
  }

  Instruction* Call(Builder& b, Computation& callee, Builder::Operands arguments,
                    Instruction*& token) const {
    Values operands(arguments.begin(), arguments.end());
    const bool has_effects = threaded_.contains(&callee);
    if (has_effects) operands.push_back(token);
    Instruction* result = b.Add(Opcode::kCall, callee.root->shape, operands, {}, &callee);
    if (!has_effects) return result;
    token = b.TupleElement(result, 1);
    return b.TupleElement(result, 0);
  }

  // A new computation of one parameter, named after `original`.
  Computation* Wrap(const Builder& caller, const Computation& original, const Shape& parameter,
                    llvm::function_ref<Instruction*(Builder&, Instruction*)> build) {
    Computation& wrapper = AddCallee(module_, caller.computation(), original.name);
    Builder b(wrapper, original.root->origin);
    wrapper.root = build(b, b.Parameter(parameter));
    return &wrapper;
  }

  // A condition cannot return a token, so it moves to the end of the body, and before the loop.
  // The new state is (state, whether to go on, token).
  Instruction* Loop(Builder& b, const Instruction& loop, Instruction*& token) {
    Computation& condition = *loop.callees[0];
    Computation& body = *loop.callees[1];
    const bool condition_moves = threaded_.contains(&condition);
    const auto pack = [&](Builder& in, Instruction* state, Instruction* effects) {
      Instruction* go_on = condition_moves ? Call(in, condition, Unpack(in, loop, state), effects)
                                           : in.Splat(Shape(ElementType::kPred), 1);
      return in.Tuple({state, go_on, effects});
    };
    const bool is_flat = loop.GetIf<FlatOperands>() != nullptr;
    Instruction* first = pack(b, is_flat ? b.Tuple(loop.operands) : loop.operand(0), token);
    Computation* test = Wrap(b, condition, first->shape, [&](Builder& in, Instruction* packed) {
      if (condition_moves) return in.TupleElement(packed, 1);
      Instruction* unused = nullptr;
      return Call(in, condition, Unpack(in, loop, in.TupleElement(packed, 0)), unused);
    });
    Computation* step = Wrap(b, body, first->shape, [&](Builder& in, Instruction* packed) {
      Instruction* effects = in.TupleElement(packed, 2);
      Instruction* state = Call(in, body, Unpack(in, loop, in.TupleElement(packed, 0)), effects);
      return pack(in, state, effects);
    });
    Instruction* last = b.Add(Opcode::kWhile, first->shape, first, {}, {test, step});
    token = b.TupleElement(last, 2);
    return b.TupleElement(last, 0);
  }

  Instruction* Branch(Builder& b, const Instruction& conditional, Instruction*& token) {
    const bool is_flat = conditional.GetIf<FlatOperands>() != nullptr;
    Values operands = {conditional.operand(0)};
    llvm::SmallVector<Computation*> branches;
    for (Computation* branch : conditional.callees) {
      Instruction* argument =
          is_flat ? b.Tuple(Arguments(conditional)) : conditional.operand(operands.size());
      operands.push_back(b.Tuple({argument, token}));
      branches.push_back(
          Wrap(b, *branch, operands.back()->shape, [&](Builder& in, Instruction* packed) {
            Instruction* effects = in.TupleElement(packed, 1);
            Instruction* result =
                Call(in, *branch, Unpack(in, conditional, in.TupleElement(packed, 0)), effects);
            return in.Tuple({result, effects});
          }));
    }
    Instruction* taken =
        b.Add(Opcode::kConditional, branches[0]->root->shape, operands, {}, branches);
    token = b.TupleElement(taken, 1);
    return b.TupleElement(taken, 0);
  }

  Module& module_;
  llvm::DenseSet<const Computation*> threaded_;
};

bool CallsUserWithEffects(const std::unique_ptr<Computation>& computation) {
  return llvm::any_of(computation->instructions,
                      [](const auto& op) { return IsUserCallWithEffects(*op); });
}

}  // namespace

bool OrderEffects(Module& module) {
  if (llvm::none_of(module.computations, CallsUserWithEffects)) return false;
  RemoveUnusedComputations(module);
  module.returns_effect_token = llvm::any_of(module.computations, CallsUserWithEffects);
  EffectOrderer(module).Run();
  return true;
}

}  // namespace hlo2cpp
