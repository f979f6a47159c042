// Products that need not be done whole, since one operand is looked up or mostly zeros.
#include "tests/random/generator.h"

namespace hlo2cpp::random {

using std::to_string;

// Some rows name no class.
Array Generator::OneHotProduct(const Array& x) {
  const Extent rows = UpTo(Any<int64_t>({9, 19})), classes = Any<int64_t>({33, 47}),
               columns = Any(sizes_);
  const Array nibbles = LowBits(Like(Shape(Type::kS32, {rows})));
  const Array scaled = Add(nibbles.shape, "multiply", {nibbles, Splat(nibbles, 3)});
  const Array labels = Add(nibbles.shape, "subtract", {scaled, Splat(nibbles, 3)});
  const Extents dims = {rows, classes};
  const Array is_hot = Add(Shape(Type::kPred, dims), "compare",
                           {Broadcast(labels, dims, {0}), Iota(dims, 1)}, "direction=EQ");
  return Add(x.shape.WithDims({rows, columns}), "dot",
             {Convert(is_hot, x.shape.type()), Like(x.shape.WithDims({classes, columns}))},
             "lhs_contracting_dims={1}, rhs_contracting_dims={0}");
}

// [rows, depth] times [depth, columns], with the operands in either order.
Array Generator::EitherProduct(const Array& rows, const Array& table) {
  const Extent count = rows.shape.dim(0), columns = table.shape.dim(1);
  if (Below(2) == 0) {
    return Add(table.shape.WithDims({count, columns}), "dot", {rows, table},
               "lhs_contracting_dims={1}, rhs_contracting_dims={0}");
  }
  return Add(table.shape.WithDims({columns, count}), "dot", {table, rows},
             "lhs_contracting_dims={0}, rhs_contracting_dims={1}");
}

// As a resize does.
Array Generator::BandedProduct(const Array& /*x*/) {
  const Dims dims = {Any<int64_t>({13, 29, 61}), Any<int64_t>({97, 131})};
  const Array row = Iota(dims, 0);
  const Array column = Iota(dims, 1);
  const Array centre = Add(row.shape, "multiply", {row, Splat(row, 1 + Below(2))});
  const Array distance = Add(row.shape, "abs", {Add(row.shape, "subtract", {column, centre})});
  const Array slope = Add(row.shape, "subtract", {Splat(row, 3), distance});
  const Array weights = Convert(Add(row.shape, "maximum", {slope, Splat(row, 0)}), Type::kF32);
  return EitherProduct(weights,
                       Summable(Like(Shape(Type::kF32, {dims[1], UpTo(Any<int64_t>({17, 35}))}))));
}

// As a graph network does: each edge takes the row of a node, and may have features of its own.
Array Generator::ProductOfGatheredRows(const Array& x) {
  const Type type = IsFloat(x.shape.type()) ? Type::kF32 : Type::kS32;
  const int64_t depth = Any<int64_t>({17, 24});
  const Extent edges = UpTo(Any<int64_t>({37, 70}));
  const Array nodes = Summable(Like(Shape(type, {13, depth})));
  const Array senders = LowBits(Like(Shape(Type::kS32, {edges})));
  Array rows = Add(nodes.shape.WithDims({edges, depth}), "gather", {nodes, senders},
                   "offset_dims={1}, collapsed_slice_dims={0}, start_index_map={0}, "
                   "index_vector_dim=1, slice_sizes={1," +
                       to_string(depth) + "}");
  if (const int64_t own = Below(3) * 5) {
    const Array features = Summable(Like(Shape(type, {edges, own})));
    rows =
        Add(Shape(type, {edges, own + depth}), "concatenate", {features, rows}, "dimensions={1}");
  }
  return EitherProduct(rows, Summable(Like(Shape(type, {rows.shape.dim(1), 43}))));
}

}  // namespace hlo2cpp::random
