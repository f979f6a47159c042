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
  Extents dims = Shuffled(x.shape.dims());
  const int64_t factor = 2 + Below(3);
  if (dims.size() < 4 && IsMultiple(dims.back(), factor)) {
    dims.back() = FloorDiv(dims.back(), factor);
    dims.push_back(factor);
  } else if (dims.size() > 1) {
    const Extent last = dims.pop_back_val();
    dims.back() *= last;
  }
  return Reshape(x, dims);
}

Array Generator::Reverse(const Array& x) {
  return Add(x.shape, "reverse", {x}, "dimensions=" + List({Below(x.shape.rank())}));
}

Array Generator::Slice(const Array& x) {
  Extents dims = x.shape.dims();
  std::vector<std::string> bounds;
  for (Extent& size : dims) {
    const bool is_cut = Below(2) == 0;
    // Each end loses up to half.
    const auto margin = [&](Extent length) -> Extent {
      if (!is_cut) return 0;
      return length.is_static() || Below(2) == 0
                 ? Below(std::max<int64_t>((length.min() + 1) / 2, 1))
                 : FloorDiv(length, 2 + Below(2));
    };
    const Extent start = margin(size);
    const int64_t stride = is_cut ? Any<int64_t>({1, 1, 2, 3, 5}) : 1;
    const Extent end = size - margin(size - start);
    bounds.push_back("[" + start.ToString() + ":" + end.ToString() + ":" + to_string(stride) + "]");
    size = CeilDiv(end - start, stride);
  }
  return Add(x.shape.WithDims(dims), "slice", {x}, "slice={" + llvm::join(bounds, ",") + "}");
}

Array Generator::Pad(const Array& x) {
  Extents dims = x.shape.dims();
  std::vector<std::string> padding;
  for (Extent& size : dims) {
    const bool is_padded = Below(2) == 0;
    Extent low = is_padded ? Below(4) - (size.min() > 2 ? 1 : 0) : 0;
    const int64_t high = is_padded ? Below(4) - (size.min() > 2 ? 1 : 0) : 0;
    const int64_t interior = is_padded ? Any<int64_t>({0, 0, 1, 2}) : 0;
    if (is_padded && has_variables_ && Below(3) == 0) low = Any(sizes_) - 1;
    padding.push_back(Term(low) + "_" + to_string(high) + "_" + to_string(interior));
    size = low + Dilated(size, interior + 1) + high;
  }
  return Add(x.shape.WithDims(dims), "pad", {x, Constant(x.shape.type(), 3)},
             "padding=" + llvm::join(padding, "x"));
}

Array Generator::Concatenate(const Array& x) {
  const int64_t dim = Below(x.shape.rank());
  Arrays parts = {x};
  Extents whole = x.shape.dims();
  for (int64_t count = 1 + Below(2); count > 0; --count) {
    Extents dims = x.shape.dims();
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

// It has no elements at sizes where `dim` has one.
Array Generator::WithoutFirst(const Array& x, int64_t dim) {
  Extents dims = x.shape.dims();
  std::vector<std::string> bounds;
  for (const Extent& size : dims)
    bounds.push_back((&size == &dims[dim] ? "[1:" : "[0:") + size.ToString() + "]");
  dims[dim] -= 1;
  return Add(x.shape.WithDims(dims), "slice", {x}, "slice={" + llvm::join(bounds, ",") + "}");
}

Array Generator::ThroughSometimesEmpty(const Array& x) {
  using G = Generator;
  const int64_t dim = Below(x.shape.rank());
  Array rest = WithoutFirst(x, dim);
  for (int64_t steps = Below(3); steps > 0; --steps)
    rest = (this->*Any<Step>({&G::Reverse, &G::Remainder, &G::AddIota, &G::Map, &G::Retype}))(rest);
  rest = Convert(rest, x.shape.type());
  const Dims kept = OtherDims(x.shape.rank(), {dim});
  if (Below(3) == 0) {
    const Array updates = Like(x.shape.WithDims(Pick(x.shape.dims(), kept)));
    const std::string along = List({dim});
    rest = Add(rest.shape, "scatter", {rest, Like(Shape(Type::kS32, {1})), updates},
               "update_window_dims=" + List(AllDims(updates.shape.rank())) +
                   ", inserted_window_dims=" + along + ", scatter_dims_to_operand_dims=" + along +
                   ", index_vector_dim=0" + ToApply("maximum", x));
  }
  switch (Below(4)) {
    case 0: {
      std::vector<std::string> padding(x.shape.rank(), "0_0");
      padding[dim] = Any<std::string>({"0_1", "1_0"});
      return Add(x.shape, "pad", {rest, Constant(x.shape.type(), 3)},
                 "padding=" + llvm::join(padding, "x"));
    }
    case 1: {
      Extents dims = x.shape.dims();
      dims[dim] += 2 * rest.shape.dim(dim);
      return Add(x.shape.WithDims(dims), "concatenate", {rest, x, rest},
                 "dimensions=" + List({dim}));
    }
    case 2: {
      const Array sums = Add(x.shape.WithDims(Pick(x.shape.dims(), kept)), "reduce",
                             {Summable(rest), Constant(x.shape.type(), 0)},
                             "dimensions=" + List({dim}) + ToApply("add", x));
      return Add(x.shape, "subtract", {x, Broadcast(sums, x.shape.dims(), kept)});
    }
    default: {
      Extents dims = Pick(x.shape.dims(), kept);
      dims.push_back(19);
      if (Product(dims).max() > kMaxElements || rest.shape.dim(dim) == 0) return x;
      const Array other = Summable(Like(x.shape.WithDims({rest.shape.dim(dim), dims.back()})));
      return Add(x.shape.WithDims(dims), "dot", {Summable(rest), other},
                 "lhs_contracting_dims=" + List({dim}) + ", rhs_contracting_dims={0}");
    }
  }
}

// Splits each element into bytes, moves those, and joins them again.
Array Generator::ThroughBytes(const Array& x) {
  const Array words = Convert(x, Any<Type>({Type::kS32, Type::kU16, Type::kS64}));
  Extents dims = x.shape.dims();
  dims.push_back(ByteWidth(words.shape.type()));
  const Array bytes = Add(Shape(Type::kU8, dims), "bitcast-convert", {words});
  return Add(words.shape, "bitcast-convert", {Reverse(bytes)});
}

// Reads a column-major copy as if it were row-major.
Array Generator::Relayout(const Array& x) {
  const Array copy{"v" + to_string(next_name_++), x.shape};
  scope_.text += "  " + copy.name + " = " + x.shape.ToString() + List(AllDims(x.shape.rank())) +
                 " copy(" + x.name + ")\n";
  return Add(x.shape.WithDims(Shuffled(x.shape.dims())), "bitcast", {copy});
}

}  // namespace hlo2cpp::random
