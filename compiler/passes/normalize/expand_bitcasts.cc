#include "compiler/passes/normalize/expand_bitcasts.h"

#include "compiler/passes/analysis/dimensions.h"
#include "compiler/passes/rewriting/expression.h"
#include "compiler/passes/rewriting/rewrite.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {
namespace {

Dims MajorToMinor(const Shape& shape) {
  const Dims& order = shape.layout().minor_to_major;
  return order.empty() ? AllDims(shape.rank()) : Dims(order.rbegin(), order.rend());
}

Extents PhysicalDims(const Shape& shape) { return Pick(shape.dims(), MajorToMinor(shape)); }

Extents Append(Extents dims, int64_t size) {
  dims.push_back(size);
  return dims;
}

// x[..., index]
Instruction* Component(Builder& b, Instruction* x, int64_t index) {
  const auto dims = llvm::ArrayRef<Extent>(x->shape.dims()).drop_back();
  return b.Reshape(b.SliceDim(x, x->shape.rank() - 1, index, index + 1), dims);
}

// Adds a last dimension of the real and the imaginary part.
Instruction* UnpackComplex(Builder& b, Instruction* x) {
  const Shape shape = x->shape.WithType(RealType(x->type()));
  const auto part = [&](Opcode opcode) {
    return b.Reshape(b.Add(opcode, shape, x), Append(shape.dims(), 1));
  };
  return b.Concatenate({part(Opcode::kReal), part(Opcode::kImag)}, shape.rank());
}

ElementType BitsType(ElementType type) {
  return type == ElementType::kPred ? ElementType::kU8 : UnsignedType(BitWidth(type));
}

// Cuts each unsigned word into `pieces` along a new last dimension, low bits first.
Expr SplitWords(Expr words, int64_t pieces) {
  Builder& b = words.builder();
  const int64_t rank = words.shape().rank();
  const Expr repeated(
      b, b.Broadcast(words.get(), Append(words.shape().dims(), pieces), AllDims(rank)));
  const Expr position(b, b.Iota(repeated.shape(), rank));
  const int64_t piece_width = BitWidth(words.type()) / pieces;
  return repeated >> (position * static_cast<double>(piece_width));
}

// The reverse: joins the last dimension of `pieces` into words of `type`.
Expr JoinWords(Expr pieces, ElementType type) {
  Builder& b = pieces.builder();
  const int64_t count = pieces.shape().dims().back().value();
  const int64_t piece_width = BitWidth(type) / count;
  const auto piece = [&](int64_t i) {
    return Expr(b, Component(b, pieces.get(), i)).Convert(type);
  };
  Expr words = piece(0);
  for (int64_t i = 1; i < count; ++i) {
    words = words | (piece(i) << static_cast<double>(i * piece_width));
  }
  return words;
}

Instruction* ReinterpretReal(Builder& b, Instruction* x, const Shape& shape) {
  const Extent from_count = x->shape.element_count();
  const Extent to_count = shape.element_count();
  if (BitWidth(x->type()) == BitWidth(shape.type())) {
    return b.BitcastConvert(b.Reshape(x, shape.dims()), shape.type());
  }
  Expr bits(b, x);
  bits = x->type() == ElementType::kPred ? bits.Convert(ElementType::kU8)
                                         : bits.Bitcast(BitsType(x->type()));
  if (IsMultiple(to_count, from_count) && to_count != from_count) {
    bits = SplitWords(bits, ExactQuotient(to_count, from_count)->value());
  } else if (to_count != from_count) {
    const Expr pieces(
        b,
        b.Reshape(bits.get(), Append(shape.dims(), ExactQuotient(from_count, to_count)->value())));
    bits = JoinWords(pieces, BitsType(shape.type()));
  }
  bits = bits.Convert(BitsType(shape.type()));
  bits =
      shape.type() == ElementType::kPred ? bits.Convert(shape.type()) : bits.Bitcast(shape.type());
  return b.Reshape(bits.get(), shape.dims());
}

// The array of `shape` that has the bits of `x`, both being row-major.
Instruction* Reinterpret(Builder& b, Instruction* x, const Shape& shape) {
  if (x->type() == shape.type()) return b.Reshape(x, shape.dims());
  if (shape.element_count() == 0) return b.Empty(shape);
  if (IsComplex(x->type())) x = UnpackComplex(b, x);
  if (!IsComplex(shape.type())) return ReinterpretReal(b, x, shape);
  Instruction* parts =
      ReinterpretReal(b, x, Shape(RealType(shape.type()), Append(shape.dims(), 2)));
  return b.Add(Opcode::kComplex, shape, {Component(b, parts, 0), Component(b, parts, 1)});
}

Instruction* ExpandBitcast(Builder& b, const Instruction& bitcast, const Dims& operand_order) {
  Instruction* physical = b.Transpose(bitcast.operand(0), operand_order);
  return b.Transpose(Reinterpret(b, physical, bitcast.shape.WithDims(PhysicalDims(bitcast.shape))),
                     SortingOrder(MajorToMinor(bitcast.shape)));
}

bool IsBetweenNumbersOfOneWidth(const Instruction& convert) {
  const ElementType from = convert.operand(0)->type();
  return BitWidth(from) == BitWidth(convert.type()) && from != convert.type() && !IsComplex(from) &&
         !IsComplex(convert.type());
}

}  // namespace

bool ExpandBitcasts(Module& module) {
  // An operand may be replaced, by something with another layout, before its user's turn.
  llvm::DenseMap<const Instruction*, Dims> operand_orders;
  for (const auto& computation : module.computations) {
    for (const auto& instruction : computation->instructions) {
      if (!instruction->Is(Opcode::kBitcast)) continue;
      operand_orders[instruction.get()] = MajorToMinor(instruction->operand(0)->shape);
    }
  }
  return Rewrite(module, [&](Builder& b, Instruction& instruction) -> Instruction* {
    if (instruction.Is(Opcode::kBitcast)) {
      return ExpandBitcast(b, instruction, operand_orders.lookup(&instruction));
    }
    if (instruction.Is(Opcode::kBitcastConvert) && !IsBetweenNumbersOfOneWidth(instruction)) {
      return Reinterpret(b, instruction.operand(0), instruction.shape);
    }
    return nullptr;
  });
}

bool TilesKeepElementOrder(const Instruction& bitcast) {
  const Shape& from = bitcast.operand(0)->shape;
  const Shape& to = bitcast.shape;
  if (!from.layout().tiled && !to.layout().tiled) return true;
  if (from.element_count() != to.element_count()) return false;
  const auto is_one_line = [](const Shape& shape) {
    return llvm::count_if(shape.dims(), [](Extent size) { return size.max() > 1; }) <= 1;
  };
  if (is_one_line(from) && is_one_line(to)) return true;
  // Rows of one length fall into the same tiles on both sides.
  return from.layout().tiled && to.layout().tiled &&
         PhysicalDims(from).back() == PhysicalDims(to).back();
}

}  // namespace hlo2cpp
