// Layers with constant weights. Their values are small whole numbers, so that every sum is exact.
#include <string>

#include "tests/random/generator.h"

namespace hlo2cpp::random {

using std::to_string;

// Constants of up to 16 values.
Array Generator::Weights(const Shape& shape, int64_t lowest) {
  const Array count = Iota({shape.element_count()}, 0);
  const Array squares = Add(count.shape, "multiply", {count, count});
  const Array mixed =
      LowBits(Add(count.shape, "shift-right-logical", {squares, Splat(count, 1 + Below(4))}));
  return Reshape(Convert(Add(count.shape, "add", {mixed, Splat(count, lowest)}), shape.type()),
                 shape.dims());
}

// Small integers, in one of the ways in which checkpoints keep them. The last size is even.
Array Generator::Nibbles(const Extents& dims) {
  const Shape floats(Type::kF32, dims);
  switch (Below(4)) {
    case 0:
      return Convert(Weights(floats.WithType(Any<Type>({Type::kS4, Type::kS8})), -8), Type::kF32);
    case 1: {  // With a zero point.
      const Array stored = Convert(Weights(floats.WithType(Type::kU4), 0), Type::kF32);
      return Add(floats, "subtract", {stored, Splat(stored, Any<int64_t>({0, 8, 200}))});
    }
    case 2:
      return Convert(Weights(floats.WithType(Type::kU8), 120), Type::kF32);
    default: {
      Extents half = dims;
      half.back() = FloorDiv(half.back(), 2);
      const Array bytes = Weights(Shape(Type::kU8, half), 121);
      const Array both = Add(floats.WithType(Type::kU8), "concatenate",
                             {Add(bytes.shape, "and", {bytes, Splat(bytes, 15)}),
                              Add(bytes.shape, "shift-right-logical", {bytes, Splat(bytes, 4)})},
                             "dimensions=" + List({floats.rank() - 1}));
      const Array signed_bytes = Convert(both, Type::kS8);
      return Convert(Add(signed_bytes.shape, "subtract", {signed_bytes, Splat(signed_bytes, 8)}),
                     Type::kF32);
    }
  }
}

// Groups of weights share a scale, which multiplies either the weights or the group's sum.
Array Generator::QuantizedLayer(const Array& /*x*/) {
  const Extent rows = UpTo(Any<int64_t>({1, 3, 7}));
  const auto width = Any<int64_t>({38, 70});
  const auto groups = Any<int64_t>({5, 7}), group = Any<int64_t>({8, 24, 32});
  Array input = Summable(Like(Shape(Type::kF32, {rows, groups, group})));
  if (Below(3) == 0) {  // The activations are quantised too, with scales of 1 or 2.
    const Array bits = LowBits(Like(Shape(Type::kS32, {rows, groups})));
    const Array own = Add(bits.shape, "clamp", {Splat(bits, 1), bits, Splat(bits, 2)});
    const Array bytes = Convert(Add(input.shape, "subtract", {input, Splat(input, 9)}), Type::kS8);
    input = Add(input.shape, "multiply",
                {Convert(bytes, Type::kF32),
                 Broadcast(Convert(own, Type::kF32), input.shape.dims(), {0, 1})});
  }
  const bool is_depth_last = Below(2) == 0;
  const int64_t group_dim = is_depth_last ? 1 : 0;
  Array weights = Nibbles(is_depth_last ? Dims{width, groups, group} : Dims{groups, group, width});
  const Dims scale_dims = is_depth_last ? Dims{0, 1} : Dims{0, 2};
  const Shape stored(Any<Type>({Type::kF32, Type::kF16, Type::kBF16}),
                     Pick(weights.shape.dims(), scale_dims));
  const Array scales = Convert(Weights(stored, -5), Type::kF32);
  if (Below(3) == 0) {
    const Shape terms(Type::kF32, {groups, rows, width});
    const Array sums =
        Add(terms, "dot", {input, weights},
            "lhs_batch_dims={1}, lhs_contracting_dims={2}, rhs_batch_dims=" + List({group_dim}) +
                ", rhs_contracting_dims=" + List({group_dim + 1}));
    const Array factors = Broadcast(scales, terms.dims(), is_depth_last ? Dims{2, 0} : Dims{0, 2});
    return Add(terms.WithDims({rows, width}), "reduce",
               {Add(terms, "multiply", {sums, factors}), Constant(Type::kF32, 0)},
               "dimensions={0}" + ToApply("add", sums));
  }
  if (Below(4) > 0)
    weights = Add(weights.shape, "multiply",
                  {weights, Broadcast(scales, weights.shape.dims(), scale_dims)});
  const std::string of_weights = "_contracting_dims=" + List({group_dim, group_dim + 1});
  if (Below(2) == 0) {
    const auto times = [&](const Array& matrix) {
      return Add(Shape(Type::kF32, {rows, width}), "dot", {input, matrix},
                 "lhs_contracting_dims={1,2}, rhs" + of_weights);
    };
    const Array first = times(weights);
    if (Below(2) == 0) return first;
    // A second, which shares the input.
    const Array second = times(
        Add(weights.shape, "multiply",
            {Nibbles(weights.shape.dims()), Broadcast(scales, weights.shape.dims(), scale_dims)}));
    return Add(first.shape, "subtract", {first, second});
  }
  return Add(Shape(Type::kF32, {width, rows}), "dot", {weights, input},
             "rhs_contracting_dims={1,2}, lhs" + of_weights);
}

// Dense, pointwise or depthwise, with features first, and then a batch norm.
Array Generator::ConvolutionLayer(const Array& x, Type stored) {
  Extents dims = x.shape.dims();
  const int64_t groups = Below(3) == 0 ? dims[1].value() : 1, inputs = dims[1].value() / groups;
  const int64_t taps = groups > 1 || Below(2) == 0 ? 3 : 1, stride = taps > 1 ? 1 + Below(2) : 1;
  if (groups == 1) dims[1] = Any<int64_t>({12, 19, 32});
  for (const int dim : {2, 3}) dims[dim] = CeilDiv(dims[dim], stride);
  const Array kernel = Weights(Shape(stored, {dims[1], inputs, taps, taps}), -8);
  const auto both = [](const std::string& text) { return text + "x" + text; };
  Array y = Add(Shape(IsFloat(stored) ? Type::kF32 : Type::kS32, dims), "convolution",
                {Convert(LowBits(x), stored), kernel},
                "window={size=" + both(to_string(taps)) + " stride=" + both(to_string(stride)) +
                    " pad=" + both(taps > 1 ? "1_1" : "0_0") +
                    "}, dim_labels=bf01_oi01->bf01, feature_group_count=" + to_string(groups));
  for (const char* opcode : {"subtract", "multiply", "add"}) {
    if (Below(4) > 0)
      y = Add(y.shape, opcode, {y, Broadcast(Weights(y.shape.WithDims({dims[1]}), 1), dims, {1})});
  }
  return y;
}

Array Generator::BetweenLayers(const Array& x) {
  Extents dims = x.shape.dims();
  const Array zero = Constant(x.shape.type(), 0);
  switch (Below(5)) {
    case 0:
      dims[1] *= 2;
      return Add(x.shape.WithDims(dims), "concatenate", {x, Summable(Like(x.shape))},
                 "dimensions={1}");
    case 1:
      return Add(x.shape, "reduce-window", {x, zero},
                 "window={size=1x1x3x2 pad=0_0x0_0x1_1x0_1}" + ToApply("maximum", x));
    case 2:
      dims[3] += 1;
      return Add(x.shape.WithDims(dims), "pad", {x, zero}, "padding=0_0x0_0x1_-1x0_1");
    case 3: {  // Squeeze and excite.
      const Array small = Summable(x);
      const Array sums = Add(x.shape.WithDims({dims[0], dims[1]}), "reduce", {small, zero},
                             "dimensions={2,3}" + ToApply("add", x));
      return Add(x.shape, "multiply", {small, Broadcast(sums, dims, {0, 1})});
    }
    default:
      return Add(x.shape, "maximum", {x, Broadcast(zero, dims)});
  }
}

Array Generator::ConvolutionalNetwork(const Array& /*x*/) {
  const Type stored = Any<Type>({Type::kF32, Type::kF32, Type::kF32, Type::kBF16, Type::kS8});
  if (Below(8) == 0) {  // Large enough for Winograd's method, which wants no weight to be zero.
    const Array image = Summable(Like(Shape(Type::kF32, {1, UpTo(13), UpTo(12), 48})));
    return Add(image.shape, "convolution",
               {image, Weights(Shape(Type::kF32, {3, 3, 48, 48}), Below(2))},
               "window={size=3x3 pad=1_1x1_1}, dim_labels=b01f_01io->b01f");
  }
  const Extent batch = UpTo(1 + Below(2));
  const auto features = Any<int64_t>({3, 8, 20});
  const Extent width = UpTo(Any<int64_t>({2, 7, 7}));
  Array image = ConvolutionLayer(Like(Shape(stored, {batch, features, UpTo(9), width})), stored);
  for (int64_t layers = 1 + Below(2); layers > 0; --layers)
    image = ConvolutionLayer(BetweenLayers(image), stored);
  return image;
}

}  // namespace hlo2cpp::random
