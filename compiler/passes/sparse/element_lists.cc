#include "compiler/passes/sparse/element_lists.h"

#include <utility>

#include "compiler/hlo/graph/value.h"

namespace hlo2cpp {
namespace {

// A column of starts within `size` elements.
Instruction* Starts(Builder& builder, const Offsets& offsets, int64_t size) {
  const auto count = static_cast<int64_t>(offsets.size());
  Literal starts(Shape(SignedType(size > INT32_MAX ? 64 : 32), {count, 1}));
  for (int64_t i = 0; i < count; ++i) starts.SetBits(i, offsets[i]);
  return builder.Constant(std::move(starts));
}

IndexingDims OneElementEach() {
  IndexingDims dims;
  dims.collapsed_dims = dims.index_map = {0};
  dims.index_vector_dim = 1;
  return dims;
}

}  // namespace

Instruction* GatherElements(Builder& builder, Instruction* array, const Offsets& offsets) {
  const int64_t size = array->shape.element_count().value();
  IndexingDims dims = OneElementEach();
  dims.slice_sizes = {1};
  Instruction* flat = builder.Reshape(array, {size});
  return builder.Add(Opcode::kGather, array->shape.WithDims({static_cast<int64_t>(offsets.size())}),
                     {flat, Starts(builder, offsets, size)}, dims);
}

Instruction* ScatterElements(Module& module, Builder& builder, Instruction* elements,
                             const Offsets& offsets, const Shape& shape) {
  Computation& assign = AddCallee(module, builder.computation(), "assign");
  Builder callee(assign);
  callee.Parameter(Shape(shape.type()));
  assign.root = callee.Parameter(Shape(shape.type()));
  Instruction* zeros = builder.Splat(shape.WithDims({shape.element_count()}), 0);
  Instruction* flat =
      builder.Add(Opcode::kScatter, zeros->shape,
                  {zeros, Starts(builder, offsets, shape.element_count().value()), elements},
                  OneElementEach(), &assign);
  return builder.Reshape(flat, shape.dims());
}

bool IsAssigningScatter(const Instruction& op) {
  return op.Is(Opcode::kScatter) && op.shape.is_array() &&
         ResultsOf(*op.callees[0])[0] == op.callees[0]->parameters[1];
}

}  // namespace hlo2cpp
