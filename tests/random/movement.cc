// Steps that move elements.
#include <utility>

#include "llvm/ADT/StringExtras.h"
#include "tests/random/generator.h"

namespace hlo2cpp::random {

using std::to_string;

// Takes any type.
Array Generator::Move(const Array& x) {
  using G = Generator;
  return (this->*Any<Step>({&G::Transpose, &G::Transpose, &G::Regroup, &G::Reverse, &G::Slice,
                            &G::Pad, &G::Concatenate, &G::DynamicSlice, &G::Update}))(x);
}

Array Generator::Transpose(const Array& x) {
  const Dims order = Shuffled(AllDims(x.shape.rank()));
  return Add(x.shape.WithDims(Pick(x.shape.dims(), order)), "transpose", {x},
             "dimensions=" + List(order));
}

Array Generator::Regroup(const Array& x) {
  Dims dims = Shuffled(x.shape.dims());
  const int64_t factor = 2 + Below(3);
  if (dims.size() < 4 && dims.back() % factor == 0) {
    dims.back() /= factor;
    dims.push_back(factor);
  } else if (dims.size() > 1) {
    const int64_t last = dims.pop_back_val();
    dims.back() *= last;
  }
  return Reshape(x, dims);
}

Array Generator::Reverse(const Array& x) {
  return Add(x.shape, "reverse", {x}, "dimensions=" + List({Below(x.shape.rank())}));
}

Array Generator::Slice(const Array& x) {
  Dims dims = x.shape.dims();
  std::vector<std::string> bounds;
  for (int64_t& size : dims) {
    const bool is_cut = Below(2) == 0;
    const int64_t start = is_cut ? Below((size + 1) / 2) : 0;
    const int64_t stride = is_cut ? Any<int64_t>({1, 1, 2, 3, 5}) : 1;
    const int64_t end = is_cut ? size - Below((size - start + 1) / 2) : size;
    bounds.push_back("[" + to_string(start) + ":" + to_string(end) + ":" + to_string(stride) + "]");
    size = (end - start - 1) / stride + 1;
  }
  return Add(x.shape.WithDims(dims), "slice", {x}, "slice={" + llvm::join(bounds, ",") + "}");
}

Array Generator::Pad(const Array& x) {
  Dims dims = x.shape.dims();
  std::vector<std::string> padding;
  for (int64_t& size : dims) {
    const bool is_padded = Below(2) == 0;
    const int64_t low = is_padded ? Below(4) - (size > 2 ? 1 : 0) : 0;
    const int64_t high = is_padded ? Below(4) - (size > 2 ? 1 : 0) : 0;
    const int64_t interior = is_padded ? Any<int64_t>({0, 0, 1, 2}) : 0;
    padding.push_back(to_string(low) + "_" + to_string(high) + "_" + to_string(interior));
    size += low + high + (size - 1) * interior;
  }
  return Add(x.shape.WithDims(dims), "pad", {x, Constant(x.shape.type(), 3)},
             "padding=" + llvm::join(padding, "x"));
}

Array Generator::Concatenate(const Array& x) {
  const int64_t dim = Below(x.shape.rank());
  Arrays parts = {x};
  Dims whole = x.shape.dims();
  for (int64_t count = 1 + Below(2); count > 0; --count) {
    Dims dims = x.shape.dims();
    if (Below(2) == 0) dims[dim] = 1 + Below(3);
    whole[dim] += dims[dim];
    parts.push_back(Like(x.shape.WithDims(dims)));
  }
  if (Below(2) == 0) std::swap(parts[0], parts[1]);
  return Add(x.shape.WithDims(whole), "concatenate", parts, "dimensions=" + List({dim}));
}

Array Generator::ThroughEmpty(const Array& x) {
  const Array flat = Reshape(x, {x.shape.element_count()});
  const Array none = Add(flat.shape.WithDims({0}), "slice", {flat}, "slice={[1:1]}");
  const Array doubled = Add(none.shape, "add", {none, none});
  if (Below(2) == 0) return Add(flat.shape, "concatenate", {doubled, flat}, "dimensions={0}");
  const Array sum = Add(Shape(x.shape.type()), "reduce", {doubled, Constant(x.shape.type(), 0)},
                        "dimensions={0}" + ToApply("add", x));
  return Add(x.shape, "add", {x, Broadcast(sum, x.shape.dims())});
}

// The sizes of a window in `x`, whose starts it adds to `operands`.
Dims Generator::Window(const Array& x, Arrays& operands) {
  Dims dims = x.shape.dims();
  for (int64_t& size : dims) {
    if (Below(2) == 0) size = Below(2) == 0 ? 1 : 1 + Below(size);
    operands.push_back(Below(3) > 0 ? scope_.index : Constant(Type::kS32, Below(4)));
  }
  return dims;
}

Array Generator::DynamicSlice(const Array& x) {
  Arrays operands = {x};
  const Dims dims = Window(x, operands);
  return Add(x.shape.WithDims(dims), "dynamic-slice", operands,
             "dynamic_slice_sizes=" + List(dims));
}

Array Generator::Update(const Array& x) {
  Arrays operands = {x, x};
  const Array update = Like(x.shape.WithDims(Window(x, operands)));
  operands[1] = update;
  return Add(x.shape, "dynamic-update-slice", operands);
}

Array Generator::GatherOrScatter(const Array& x) {
  const int64_t dim = Below(x.shape.rank());
  Dims dims = x.shape.dims();
  dims[dim] = Any(sizes_);
  if (Product(dims) > kMaxElements) return x;
  Array indices = Like(Shape(Type::kS32, {dims[dim]}));
  if (Below(3) > 0) indices = LowBits(indices);
  const std::string window = List(OtherDims(x.shape.rank(), {dim}));
  const std::string indexed = List({dim});
  if (Below(2) == 0) {
    const Array updates = Like(x.shape.WithDims(dims));
    return Add(x.shape, "scatter", {x, indices, updates},
               "update_window_dims=" + window + ", inserted_window_dims=" + indexed +
                   ", scatter_dims_to_operand_dims=" + indexed + ", index_vector_dim=1" +
                   ToApply(IsFloat(x.shape.type()) ? "maximum" : "add", x));
  }
  Dims slice = dims;
  slice[dim] = 1;
  return Add(x.shape.WithDims(dims), "gather", {x, indices},
             "offset_dims=" + window + ", collapsed_slice_dims=" + indexed + ", start_index_map=" +
                 indexed + ", index_vector_dim=1, slice_sizes=" + List(slice));
}

}  // namespace hlo2cpp::random
