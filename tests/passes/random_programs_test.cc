// The simplifier and the ranges, on random programs.
#include <algorithm>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "compiler/passes/rewriting/builder.h"
#include "tests/passes/pass_test_util.h"

namespace hlo2cpp {
namespace {

// Chains of data movement and integer arithmetic, on which rules meet in many orders.
class RandomProgram {
 public:
  RandomProgram(uint64_t seed, std::vector<Extent> sizes)
      : random_(seed), sizes_(std::move(sizes)) {}

  std::string Text() {
    Module module;
    module.name = "random";
    module.sizes = sizes_;
    module.entry = module.computations.emplace_back(std::make_unique<Computation>()).get();
    module.entry->name = "main";
    Builder builder(*module.entry, {"v", {}, {}});
    const Shape shape(Below(2) == 0 ? ElementType::kS8 : ElementType::kU8,
                      {AnySize(5), AnySize(4)});
    Instruction* value = Below(3) == 0 ? builder.Iota(shape, Below(2)) : builder.Parameter(shape);
    llvm::SmallVector<Instruction*> results;
    for (int i = 0; i < 8 && value->shape.element_count().max() < 300 &&
                    value->shape.element_count().complexity() < 24;
         ++i) {
      value = Below(4) == 0 ? Compute(builder, value) : Move(builder, value);
      results.push_back(value);
    }
    module.entry->root = builder.Tuple(results);
    return Print(module);
  }

 private:
  int64_t Below(int64_t bound) { return static_cast<int64_t>(random_() % bound); }

  Extent AnySize(int64_t most) {
    if (sizes_.empty() || Below(3) == 0) return 1 + Below(most);
    return sizes_[Below(static_cast<int64_t>(sizes_.size()))] + Below(2);
  }

  // From 0 to `size`.
  Extent UpTo(Extent size) {
    if (size.is_static()) return Below(size.value() + 1);
    const Extent choices[] = {Min(Below(3), size), Max(size - Below(3), 0), FloorDiv(size, 2),
                              Min(AnySize(3), size)};
    return choices[Below(std::size(choices))];
  }

  Instruction* Compute(Builder& builder, Instruction* x) {
    constexpr Opcode kOpcodes[] = {Opcode::kAdd,
                                   Opcode::kSubtract,
                                   Opcode::kMultiply,
                                   Opcode::kDivide,
                                   Opcode::kRemainder,
                                   Opcode::kAnd,
                                   Opcode::kMinimum,
                                   Opcode::kMaximum,
                                   Opcode::kShiftLeft,
                                   Opcode::kShiftRightLogical,
                                   Opcode::kShiftRightArithmetic};
    const auto other = [&] {
      if (!sizes_.empty() && Below(3) == 0)
        return builder.SplatSize(x->shape, AnySize(4) - Below(3));
      return Below(3) == 0 ? builder.Iota(x->shape, Below(x->shape.rank()))
                           : builder.SplatBits(x->shape, Below(12) - 3);
    };
    Instruction* y = builder.Elementwise(kOpcodes[Below(std::size(kOpcodes))], {x, other()});
    const auto direction = static_cast<Direction>(Below(6));
    return Below(2) == 0 ? y : builder.Select(builder.Compare(direction, y, other()), x, y);
  }

  Instruction* AnySlice(Builder& builder, Instruction* x) {
    SliceBounds bounds;
    for (const Extent size : x->shape.dims()) {
      const bool whole = Below(2) == 0;
      const int64_t least = size.is_static() && size != 0 ? 1 : 0;
      const Extent start = whole ? 0 : UpTo(size - least);
      bounds.starts.push_back(start);
      bounds.limits.push_back(whole ? size : start + least + UpTo(size - start - least));
      bounds.strides.push_back(whole ? 1 : 1 + Below(3));
    }
    return builder.Slice(x, bounds);
  }

  Instruction* AnyPad(Builder& builder, Instruction* x, int64_t dim) {
    const Dims zeros(x->shape.rank(), 0);
    Padding padding{zeros, zeros, zeros};
    Extents sizes = x->shape.dims();
    padding.low[dim] = sizes[dim].min() > 1 ? Below(4) - 1 : AnySize(2) - 1;
    padding.high[dim] = Below(2);
    padding.interior[dim] = Below(3);
    if (padding.interior[dim] > 0)
      sizes[dim] = Max((sizes[dim] - 1) * (padding.interior[dim] + 1) + 1, 0);
    sizes[dim] += padding.low[dim] + padding.high[dim];
    return builder.Add(Opcode::kPad, x->shape.WithDims(sizes),
                       {x, builder.Splat(Shape(x->type()), 9)}, padding);
  }

  Instruction* Move(Builder& builder, Instruction* x) {
    Extents sizes = x->shape.dims();
    const int64_t rank = x->shape.rank();
    const int64_t dim = Below(rank);
    switch (Below(10)) {
      case 0:
        sizes.insert(sizes.begin() + dim, AnySize(3));
        return builder.Broadcast(x, sizes, OtherDims(rank + 1, dim));
      case 1:
        sizes.insert(sizes.begin() + dim, 1);
        return builder.Reshape(x, sizes);
      case 2:
        if (dim == 0) return builder.Reshape(x, Extents(sizes.rbegin(), sizes.rend()));
        sizes[dim - 1] *= sizes[dim];
        sizes.erase(sizes.begin() + dim);
        return builder.Reshape(x, sizes);
      case 3: {
        Dims permutation = AllDims(rank);
        std::shuffle(permutation.begin(), permutation.end(), random_);
        return builder.Transpose(x, permutation);
      }
      case 4:
        return builder.Add(Opcode::kReverse, x->shape, x, Dimensions{{dim}});
      case 5: {
        const Extent cut = UpTo(sizes[dim]);
        Instruction* head = builder.SliceDim(x, dim, 0, cut);
        Instruction* tail = builder.SliceDim(x, dim, cut, sizes[dim]);
        return builder.Concatenate({head, tail, Below(2) == 0 ? head : Compute(builder, x)}, dim);
      }
      case 6:
        return AnyPad(builder, x, dim);
      case 7: {
        llvm::SmallVector<Instruction*> operands = {x, Compute(builder, AnySlice(builder, x))};
        for (const Extent size : sizes) {
          operands.push_back(builder.SplatSize(Shape(ElementType::kS32), UpTo(size + 1) - 1));
        }
        return builder.Add(Opcode::kDynamicUpdateSlice, x->shape, operands);
      }
      default:
        return AnySlice(builder, x);
    }
  }

  std::mt19937_64 random_;
  std::vector<Extent> sizes_;
};

TEST(Simplify, RandomProgramsKeepTheirValues) {
  for (uint64_t seed = 0; seed < 300 && !HasFailure(); ++seed) {
    const std::string hlo = RandomProgram(seed, {}).Text();
    SCOPED_TRACE(hlo);
    Optimized(hlo);
  }
}

TEST(Simplify, RandomProgramsKeepTheirValuesAtAllSizes) {
  const std::vector<Extent> sizes = {Extent::Variable("n", 1, 5), Extent::Variable("m", 2, 4)};
  for (uint64_t seed = 0; seed < 300 && !HasFailure(); ++seed) {
    const std::string hlo = RandomProgram(seed, sizes).Text();
    SCOPED_TRACE(hlo);
    Optimized(hlo);
  }
}

}  // namespace
}  // namespace hlo2cpp
