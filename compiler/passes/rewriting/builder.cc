#include "compiler/passes/rewriting/builder.h"

#include <memory>
#include <utility>
#include <vector>

#include "compiler/passes/analysis/graph.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

Dimensions ToDimensions(llvm::ArrayRef<int64_t> dims) { return {Dims(dims.begin(), dims.end())}; }

}  // namespace

Instruction* Builder::Add(Opcode opcode, Shape shape, Operands operands, Attributes attributes,
                          llvm::ArrayRef<Computation*> callees) {
  computation_.instructions.push_back(
      std::make_unique<Instruction>(Instruction{opcode,
                                                std::move(shape),
                                                {operands.begin(), operands.end()},
                                                std::move(attributes),
                                                {callees.begin(), callees.end()},
                                                origin_}));
  return computation_.instructions.back().get();
}

Instruction* Builder::Clone(const Instruction& original, Operands operands) {
  Instruction* clone =
      Add(original.opcode, original.shape, operands, original.attributes, original.callees);
  clone->origin = original.origin;
  return clone;
}

Instruction* Builder::Parameter(Shape shape) {
  const ParameterNumber number{static_cast<int64_t>(computation_.parameters.size())};
  computation_.parameters.push_back(Add(Opcode::kParameter, std::move(shape), {}, number));
  return computation_.parameters.back();
}

Instruction* Builder::Constant(Literal literal) {
  const auto shared = std::make_shared<const Literal>(std::move(literal));
  return Add(Opcode::kConstant, shared->shape(), {}, ConstantValue{shared});
}

Instruction* Builder::Splat(const Shape& shape, double value) {
  return Broadcast(Constant(Literal::Scalar(shape.type(), value)), shape.dims());
}

Instruction* Builder::SplatBits(const Shape& shape, uint64_t bits) {
  return Broadcast(Constant(Literal::ScalarFromBits(shape.type(), bits)), shape.dims());
}

Instruction* Builder::SplatSize(const Shape& shape, Extent value) {
  if (value.is_static()) {
    return IsFloat(shape.type()) ? Splat(shape, static_cast<double>(value.value()))
                                 : SplatBits(shape, value.value());
  }
  const ElementType type = Holds(shape.type(), value)        ? shape.type()
                           : Holds(ElementType::kS32, value) ? ElementType::kS32
                                                             : ElementType::kS64;
  return Broadcast(Convert(Add(Opcode::kSize, Shape(type), {}, SizeValue{value}), shape.type()),
                   shape.dims());
}

Instruction* Builder::Empty(const Shape& shape) {
  // A literal's own shape is static.
  return Reshape(Constant(Literal(shape.is_static() ? shape : shape.WithDims({0}))), shape.dims());
}

Instruction* Builder::Iota(Shape shape, int64_t dim) {
  return Add(Opcode::kIota, std::move(shape), {}, Dimensions{{dim}});
}

Instruction* Builder::Elementwise(Opcode opcode, Operands operands) {
  return Add(opcode, operands.back()->shape, operands);
}

Instruction* Builder::Compare(Direction direction, Instruction* lhs, Instruction* rhs) {
  return Add(Opcode::kCompare, lhs->shape.WithType(ElementType::kPred), {lhs, rhs},
             Comparison{direction});
}

Instruction* Builder::Select(Instruction* condition, Instruction* on_true, Instruction* on_false) {
  return Elementwise(Opcode::kSelect, {condition, on_true, on_false});
}

Instruction* Builder::Convert(Instruction* operand, ElementType type) {
  if (operand->type() == type) return operand;
  return Add(Opcode::kConvert, operand->shape.WithType(type), operand);
}

Instruction* Builder::BitcastConvert(Instruction* operand, ElementType type) {
  if (operand->type() == type) return operand;
  return Add(Opcode::kBitcastConvert, operand->shape.WithType(type), operand);
}

Instruction* Builder::Reshape(Instruction* operand, const Extents& sizes) {
  if (sizes == operand->shape.dims()) return operand;
  return Add(Opcode::kReshape, operand->shape.WithDims(sizes), operand);
}

Instruction* Builder::Broadcast(Instruction* operand, const Extents& sizes,
                                llvm::ArrayRef<int64_t> dims) {
  if (sizes.size() == dims.size() && llvm::is_sorted(dims)) return operand;
  return Add(Opcode::kBroadcast, operand->shape.WithDims(sizes), operand, ToDimensions(dims));
}

Instruction* Builder::Transpose(Instruction* operand, llvm::ArrayRef<int64_t> permutation) {
  if (llvm::is_sorted(permutation)) return operand;
  return Add(Opcode::kTranspose, operand->shape.WithDims(Pick(operand->shape.dims(), permutation)),
             operand, ToDimensions(permutation));
}

Instruction* Builder::Slice(Instruction* operand, SliceBounds bounds) {
  Extents sizes;
  for (const auto [start, limit, stride] :
       llvm::zip(bounds.starts, bounds.limits, bounds.strides)) {
    sizes.push_back(CeilDiv(limit - start, stride));
  }
  if (sizes == operand->shape.dims()) return operand;
  return Add(Opcode::kSlice, operand->shape.WithDims(sizes), operand, std::move(bounds));
}

Instruction* Builder::SliceDim(Instruction* operand, int64_t dim, Extent start, Extent limit) {
  const int64_t rank = operand->shape.rank();
  SliceBounds bounds{Extents(rank, 0), operand->shape.dims(), Dims(rank, 1)};
  bounds.starts[dim] = start;
  bounds.limits[dim] = limit;
  return Slice(operand, std::move(bounds));
}

Instruction* Builder::DynamicSlice(Instruction* operand, Operands starts, const Extents& sizes) {
  Instruction* slice = Add(Opcode::kDynamicSlice, operand->shape.WithDims(sizes), operand);
  llvm::append_range(slice->operands, starts);
  return slice;
}

Instruction* Builder::DynamicUpdateSlice(Instruction* operand, Instruction* update,
                                         Operands starts) {
  Instruction* updated = Add(Opcode::kDynamicUpdateSlice, operand->shape, {operand, update});
  llvm::append_range(updated->operands, starts);
  return updated;
}

Instruction* Builder::Concatenate(Operands operands, int64_t dim) {
  if (operands.size() == 1) return operands[0];
  Extents sizes = operands[0]->shape.dims();
  for (const Instruction* operand : operands.drop_front()) sizes[dim] += operand->shape.dim(dim);
  return Add(Opcode::kConcatenate, operands[0]->shape.WithDims(sizes), operands, Dimensions{{dim}});
}

Instruction* Builder::GatherRows(Instruction* matrix, Instruction* starts, int64_t count) {
  IndexingDims gather;
  gather.window_dims = {1, 2};
  gather.index_map = {0};
  gather.index_vector_dim = 1;
  gather.slice_sizes = {count, matrix->shape.dim(1)};
  return Add(Opcode::kGather,
             matrix->shape.WithDims({starts->shape.dim(0), count, matrix->shape.dim(1)}),
             {matrix, starts}, gather);
}

Instruction* Builder::Reduce(Instruction* operand, Instruction* init, llvm::ArrayRef<int64_t> dims,
                             Computation* reducer) {
  const Shape& shape = operand->shape;
  return Add(Opcode::kReduce, shape.WithDims(Pick(shape.dims(), OtherDims(shape.rank(), dims))),
             {operand, init}, ToDimensions(dims), reducer);
}

Instruction* Builder::Tuple(Operands elements) {
  return Add(Opcode::kTuple, TupleShapeOf(elements), elements);
}

Instruction* Builder::Results(const Shape& shape, Operands results) {
  return shape.is_tuple() ? Tuple(results) : results.front();
}

Instruction* Builder::TupleElement(Instruction* tuple, int64_t index) {
  if (tuple->Is(Opcode::kTuple)) return tuple->operand(index);
  return Add(Opcode::kGetTupleElement, tuple->shape.elements()[index], tuple, TupleIndex{index});
}

llvm::SmallVector<Instruction*> Builder::Elements(Instruction* value) {
  if (!value->shape.is_tuple()) return {value};
  llvm::SmallVector<Instruction*> elements;
  for (size_t i = 0; i < value->shape.elements().size(); ++i)
    elements.push_back(TupleElement(value, static_cast<int64_t>(i)));
  return elements;
}

Shape TupleShapeOf(Builder::Operands elements) {
  std::vector<Shape> shapes;
  for (const Instruction* element : elements) shapes.push_back(element->shape);
  return Shape::Tuple(std::move(shapes));
}

Computation& AddCallee(Module& module, const Computation& caller, std::string name) {
  const auto place =
      llvm::find_if(module.computations, [&](const auto& other) { return other.get() == &caller; });
  Computation& callee = **module.computations.insert(place, std::make_unique<Computation>());
  callee.name = std::move(name);
  return callee;
}

Computation& AddBinaryCallee(Module& module, const Computation& caller, Opcode opcode,
                             ElementType type) {
  Computation& callee = AddCallee(module, caller, Name(opcode).str());
  Builder builder(callee, {callee.name, {}, {}});
  Instruction* lhs = builder.Parameter(Shape(type));
  Instruction* rhs = builder.Parameter(Shape(type));
  callee.root = builder.Elementwise(opcode, {lhs, rhs});
  return callee;
}

}  // namespace hlo2cpp
