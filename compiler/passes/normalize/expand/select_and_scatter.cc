#include <cstdint>
#include <limits>

#include "compiler/passes/normalize/expand/expansions.h"
#include "compiler/passes/rewriting/expression.h"
#include "compiler/passes/rewriting/lift.h"

namespace hlo2cpp {
namespace {

// The position of padding: it is never selected, and a scatter drops it.
constexpr double kNowhere = -1;

// Reduces pairs of a value and its position, keeping the earlier pair while `select` holds.
Computation& AddSelector(Module& module, Builder& caller, const Computation& select,
                         ElementType position_type) {
  Computation& selector = AddCallee(module, caller.computation(), select.name + ".position");
  Builder b(selector, select.root->origin);
  const Shape& value_shape = select.parameters[0]->shape;
  const Expr value(b, b.Parameter(value_shape));
  const Expr position(b, b.Parameter(Shape(position_type)));
  const Expr next_value(b, b.Parameter(value_shape));
  const Expr next_position(b, b.Parameter(Shape(position_type)));
  const Expr holds(b, Lift(b, select, {value.get(), next_value.get()}).lookup(select.root));
  const Expr keep = (next_position == kNowhere) | ((position != kNowhere) & holds);
  selector.root =
      b.Tuple({Select(keep, value, next_value).get(), Select(keep, position, next_position).get()});
  return selector;
}

}  // namespace

Instruction* ExpandSelectAndScatter(Module& module, Builder& b, const Instruction& op) {
  Instruction* input = op.operand(0);
  Instruction* source = op.operand(1);
  const int64_t count = input->shape.element_count();
  const ElementType position_type =
      count > std::numeric_limits<int32_t>::max() ? ElementType::kS64 : ElementType::kS32;

  Instruction* positions = b.Reshape(b.Iota(Shape(position_type, {count}), 0), input->shape.dims());
  Instruction* selected = b.Add(
      Opcode::kReduceWindow,
      Shape::Tuple({source->shape.WithType(input->type()), source->shape.WithType(position_type)}),
      {input, positions, b.Splat(Shape(input->type()), 0), b.Splat(Shape(position_type), kNowhere)},
      op.Get<Window>(), &AddSelector(module, b, *op.callees[0], position_type));

  IndexingDims elements;
  elements.collapsed_dims = {0};
  elements.index_map = {0};
  elements.index_vector_dim = source->shape.rank();
  Instruction* initial = b.Broadcast(op.operand(2), {count});
  return b.Reshape(b.Add(Opcode::kScatter, initial->shape,
                         {initial, b.TupleElement(selected, 1), source}, elements, op.callees[1]),
                   op.shape.dims());
}

}  // namespace hlo2cpp
