#include <cstdint>
#include <limits>
#include <optional>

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
  const Expr holds(b, Lift(b, select, {value.get(), next_value.get()}));
  const Expr is_preferred = (position != kNowhere) & holds;
  const Expr keep = (next_position == kNowhere) | is_preferred;
  selector.root =
      b.Tuple({Select(keep, value, next_value).get(), Select(keep, position, next_position).get()});
  return selector;
}

// How many windows an element may lie in along each dimension, if they are few and plain.
std::optional<Dims> Overlaps(const Window& window) {
  constexpr int64_t kMostWindows = 4;  // Each takes a pass, and a scatter's element about four.
  Dims overlaps;
  for (const WindowDim& dim : window.dims) {
    if (!dim.size.is_static() || dim.base_dilation != 1 || dim.window_dilation != 1)
      return std::nullopt;
    overlaps.push_back((dim.size.value() - 1) / dim.stride + 1);
    if (Product(overlaps) > kMostWindows) return std::nullopt;
  }
  return overlaps;
}

// For each element of `sizes`, the value of one window that it may lie in: the last that starts at
// or before it, or an `earlier` one.
Instruction* OfWindow(Builder& b, Instruction* values, const Window& window, const Extents& sizes,
                      const Dims& earlier, double otherwise) {
  Extents repeated, merged;
  Dims kept;
  Padding padding;
  for (size_t i = 0; i < sizes.size(); ++i) {
    const WindowDim& dim = window.dims[i];
    kept.push_back(static_cast<int64_t>(repeated.size()));
    repeated.append({values->shape.dims()[i], dim.stride});
    merged.push_back(values->shape.dims()[i] * dim.stride);
    padding.low.push_back(earlier[i] * dim.stride - dim.pad_low);
    padding.high.push_back(sizes[i] - merged.back() - padding.low.back());
    padding.interior.push_back(0);
  }
  return b.Add(Opcode::kPad, values->shape.WithDims(sizes),
               {b.Reshape(b.Broadcast(values, repeated, kept), merged),
                b.Splat(Shape(values->type()), otherwise)},
               padding);
}

// Each element asks its windows whether they chose it, in the order in which they would scatter.
Instruction* GatherFromWindows(Builder& b, const Instruction& op, const Dims& overlaps,
                               Expr positions, Instruction* chosen) {
  const Extents& sizes = op.shape.dims();
  const Computation& combine = *op.callees[1];
  Expr result(b, b.Broadcast(op.operand(2), sizes));
  const Dims strides = RowMajorStrides(overlaps);
  for (int64_t next = Product(overlaps); next-- > 0;) {
    Dims earlier;
    for (size_t i = 0; i < sizes.size(); ++i) earlier.push_back(next / strides[i] % overlaps[i]);
    const Expr choice(b, OfWindow(b, chosen, op.Get<Window>(), sizes, earlier, kNowhere));
    Instruction* source = OfWindow(b, op.operand(1), op.Get<Window>(), sizes, earlier, 0);
    result = Select(choice == positions, Expr(b, Lift(b, combine, {result.get(), source})), result);
  }
  return result.get();
}

}  // namespace

Instruction* ExpandSelectAndScatter(Module& module, Builder& b, const Instruction& op) {
  Instruction* input = op.operand(0);
  Instruction* source = op.operand(1);
  const Extent count = input->shape.element_count();
  const ElementType position_type =
      count.max() > std::numeric_limits<int32_t>::max() ? ElementType::kS64 : ElementType::kS32;

  Instruction* positions = b.Reshape(b.Iota(Shape(position_type, {count}), 0), input->shape.dims());
  Instruction* selected = b.Add(
      Opcode::kReduceWindow,
      Shape::Tuple({source->shape.WithType(input->type()), source->shape.WithType(position_type)}),
      {input, positions, b.Splat(Shape(input->type()), 0), b.Splat(Shape(position_type), kNowhere)},
      op.Get<Window>(), &AddSelector(module, b, *op.callees[0], position_type));

  const std::optional<Dims> overlaps = Overlaps(op.Get<Window>());
  if (overlaps && source->shape.element_count() != 0 &&
      llvm::all_of(op.callees[1]->instructions, [](const auto& each) { return CanLift(*each); }))
    return GatherFromWindows(b, op, *overlaps, {b, positions}, b.TupleElement(selected, 1));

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
