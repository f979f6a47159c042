// Steps that read or write at positions which are known only at run time.
#include "tests/random/generator.h"

namespace hlo2cpp::random {

using std::to_string;

// The sizes of a window in `x`, whose starts it adds to `operands`.
Extents Generator::Window(const Array& x, Arrays& operands) {
  Extents dims = x.shape.dims();
  for (Extent& size : dims) {
    if (Below(2) == 0) size = Below(2) == 0 ? 1 : PartOf(size);
    operands.push_back(Below(3) > 0 ? Start() : Constant(Type::kS32, Below(4)));
  }
  return dims;
}

// Often a function of the index, whose range the compiler may work out in order to drop a clamp.
Array Generator::Start() {
  Array start = has_variables_ && Below(4) == 0 ? Size(Any(sizes_) - 2) : scope_.index;
  while (Below(3) == 0) {
    const Array constant = Constant(Type::kS32, Below(12) - 3);
    start = Add(start.shape,
                Any<std::string>({"add", "and", "divide", "maximum", "minimum", "multiply",
                                  "remainder", "shift-right-logical", "subtract"}),
                Below(4) == 0 ? Arrays{constant, start} : Arrays{start, constant});
  }
  return start;
}

Array Generator::DynamicSlice(const Array& x) {
  Arrays operands = {x};
  const Extents dims = Window(x, operands);
  return Add(x.shape.WithDims(dims), "dynamic-slice", operands,
             "dynamic_slice_sizes=" + SizeList(dims));
}

Array Generator::Update(const Array& x) {
  Arrays operands = {x, x};
  const Array update = Like(x.shape.WithDims(Window(x, operands)));
  operands[1] = update;
  return Add(x.shape, "dynamic-update-slice", operands);
}

Array Generator::GatherOrScatter(const Array& x) {
  const int64_t rank = x.shape.rank();
  Dims indexed = Shuffled(AllDims(rank));
  const Dims batching = rank > 1 && Below(4) == 0 ? Dims{indexed.pop_back_val()} : Dims{};
  indexed.resize(Below(2) == 0 ? 1 : 1 + Below(static_cast<int64_t>(indexed.size())));

  Extents slice = x.shape.dims();
  Dims collapsed;
  for (int64_t dim = 0; dim < rank; ++dim) {
    const bool is_indexed = llvm::is_contained(indexed, dim);
    if (is_indexed && Below(3) > 0) collapsed.push_back(dim);
    if (Below(is_indexed ? 1 : 5) == 0) slice[dim] = PartOf(slice[dim]);
    if (llvm::is_contained(collapsed, dim) || llvm::is_contained(batching, dim)) slice[dim] = 1;
  }

  // The windows are counted along `counts`, and the indices have their components besides.
  Extents counts = Pick(x.shape.dims(), batching);
  counts.push_back(Any(sizes_));
  Extents index_dims = counts;
  const auto last = static_cast<int64_t>(counts.size());
  const int64_t vector_dim = Below(2) == 0 ? last : Below(last);
  if (vector_dim < last || indexed.size() > 1 || Below(2) == 0)
    index_dims.insert(index_dims.begin() + vector_dim, static_cast<int64_t>(indexed.size()));
  const Dims index_batching(batching.size(), vector_dim == 0 ? 1 : 0);

  const Extents window = Pick(slice, OtherDims(rank, collapsed, batching));
  Extents dims(counts.size() + window.size());
  const auto windows_rank = static_cast<int64_t>(dims.size());
  Dims window_dims = Shuffled(AllDims(windows_rank));
  window_dims.resize(window.size());
  llvm::sort(window_dims);
  for (const auto [dim, size] : llvm::zip(window_dims, window)) dims[dim] = size;
  const Dims count_dims = OtherDims(windows_rank, window_dims);
  for (const auto [dim, size] : llvm::zip(count_dims, counts)) dims[dim] = size;
  if (Product(dims).max() > kMaxElements) return x;

  Array indices = Like(Shape(Type::kS32, index_dims));
  if (Below(3) > 0) indices = LowBits(indices);
  if (Below(4) == 0) indices = Convert(indices, Any<Type>({Type::kS8, Type::kS64, Type::kU32}));
  const std::string vector = ", index_vector_dim=" + to_string(vector_dim);
  if (Below(2) == 0) {
    return Add(x.shape.WithDims(dims), "gather", {x, indices},
               "offset_dims=" + List(window_dims) + ", collapsed_slice_dims=" + List(collapsed) +
                   ", start_index_map=" + List(indexed) + ", operand_batching_dims=" +
                   List(batching) + ", start_indices_batching_dims=" + List(index_batching) +
                   vector + ", slice_sizes=" + SizeList(slice));
  }
  const Array updates = Like(x.shape.WithDims(dims));
  const std::string scalar = Shape(x.shape.type()).ToString();
  const std::string combine =
      Below(3) == 0
          ? ", to_apply=" +
                AddCallee("a = " + scalar + " parameter(0) ROOT b = " + scalar + " parameter(1)")
          : ToApply(IsFloat(x.shape.type()) ? "maximum" : "add", x);
  return Add(x.shape, "scatter", {x, indices, updates},
             "update_window_dims=" + List(window_dims) + ", inserted_window_dims=" +
                 List(collapsed) + ", scatter_dims_to_operand_dims=" + List(indexed) +
                 ", input_batching_dims=" + List(batching) +
                 ", scatter_indices_batching_dims=" + List(index_batching) + vector + combine);
}

}  // namespace hlo2cpp::random
