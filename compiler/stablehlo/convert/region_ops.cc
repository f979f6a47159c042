// The ops that have regions. A region of StableHLO's may use the values round it, and a computation
// may not, so loops and branches pass those in.
#include <algorithm>
#include <utility>

#include "compiler/stablehlo/convert/array_ops.h"
#include "compiler/stablehlo/convert/declared_shapes.h"
#include "compiler/stablehlo/convert/op.h"

namespace hlo2cpp::stablehlo {
namespace {

using Values = llvm::ArrayRef<const Value*>;

llvm::SmallVector<Computation*, 2> ConvertRegions(Op& op, size_t count) {
  llvm::SmallVector<Computation*, 2> callees;
  if (!op.HasRegions(count)) return callees;
  for (const Region& region : op.operation().regions) {
    callees.push_back(op.converter().ConvertRegion(op.scope(), op.operation(), region));
  }
  return callees;
}

// A reducer may work in wider types than the operands have, and HLO's may not.
void Promote(Op& op, llvm::MutableArrayRef<Instruction*> operands, const Computation& reducer) {
  for (auto [operand, parameter] : llvm::zip(operands, reducer.parameters)) {
    if (operand->shape.is_array() && parameter->shape.is_array()) {
      operand = op.builder().Convert(operand, parameter->type());
    }
  }
}

// For an op whose operands are arrays, then `skipped` others, then a partner for each array.
Instructions EmitWithReducer(Op& op, Attributes attributes, size_t skipped = 0) {
  const auto callees = ConvertRegions(op, 1);
  if (op.failed()) return {};
  const llvm::MutableArrayRef<Instruction*> operands = op.operands();
  const size_t count = (operands.size() - std::min(skipped, operands.size())) / 2;
  Promote(op, operands.take_front(count), *callees[0]);
  Promote(op, operands.take_back(count), *callees[0]);
  return op.Emit(std::move(attributes), callees);
}

Instructions ConvertReduce(Op& op) {
  return EmitWithReducer(op, Dimensions{op.Integers("dimensions")});
}

Instructions ConvertReduceWindow(Op& op) {
  return EmitWithReducer(
      op, ReadWindow(op, op.Sizes("window_dimensions"), {"base_dilations", "window_dilations"}));
}

Instructions ConvertScatter(Op& op) {
  const IndexingDims dims{op.Integers("update_window_dims"),
                          op.Integers("inserted_window_dims"),
                          op.Integers("scatter_dims_to_operand_dims"),
                          op.Integers("input_batching_dims"),
                          op.Integers("scatter_indices_batching_dims"),
                          op.Integer("index_vector_dim", 0),
                          {}};
  return EmitWithReducer(op, dims, /*skipped=*/1);
}

Instructions ConvertSelectAndScatter(Op& op) {
  if (!op.MapsArrays(3)) return {};
  Window window = ReadWindow(op, op.Sizes("window_dimensions", op.OperandShape(0).rank(), 1), {});
  return op.Emit(std::move(window), ConvertRegions(op, 2));
}

Instructions ConvertSort(Op& op) {
  int64_t dim = op.Integer("dimension", -1);
  if (dim < 0 && !op.operands().empty()) dim += op.OperandShape(0).rank();
  return op.Emit(Dimensions{{dim}}, ConvertRegions(op, 1));
}

Instructions ConvertMap(Op& op) {
  op.Find("dimensions");  // They are always all.
  return op.Emit({}, ConvertRegions(op, 1));
}

// The groups are the rows of a matrix. Given otherwise, as by axes of a mesh, they may be as large
// as the module has devices.
Instructions ConvertCollective(Op& op) {
  Collective collective{op.converter().module().device_count};
  const Attribute* groups = op.Find("replica_groups");
  if (groups != nullptr && groups->Is(Attribute::Kind::kElements)) {
    const Dims& sizes = groups->type->dims;
    if (sizes.size() == 2 && sizes[0] > 0 && sizes[1] > 0) collective.devices = sizes[1];
  }
  if (collective.devices == 1) collective.groups = {{0}};
  const auto reducers = ConvertRegions(op, syntax::CalleeAttributes(op.opcode()).size());
  if (op.failed()) return {};
  for (const Computation* reducer : reducers) {
    for (Instruction*& operand : op.operands()) Promote(op, operand, *reducer);
  }
  return op.Emit(collective, reducers);
}

Instruction* TupleOf(Op& op, Instructions leading, Values captures) {
  for (const Value* value : captures) {
    leading.push_back(op.converter().Lookup(op.scope(), value, op.operation().location));
  }
  return op.failed() ? nullptr : op.builder().Tuple(leading);
}

enum class Returns : uint8_t { kResults, kResultsAndCaptures };

// Of a region that takes one tuple, which has its own arguments and then the captures. Its
// results must have the sizes of `models`, as far as there are any.
Computation* ConvertTupleRegion(Op& op, const Region& region, const Shape& tuple, Values captures,
                                Returns returns, llvm::ArrayRef<Shape> models = {}) {
  Converter& converter = op.converter();
  const Location location = op.operation().location;
  if (!converter.Spend(tuple.elements().size() * sizeof(Instruction), location)) return nullptr;
  Scope scope(converter.Numbered("region"), location, &op.scope());
  scope.builder.set_origin({converter.Numbered("arg_tuple"), location, {}});
  Instruction* parameter = scope.builder.Parameter(tuple);
  Instructions elements;
  for (size_t i = 0; i < tuple.elements().size(); ++i) {
    scope.builder.set_origin({converter.Numbered("get-tuple-element"), location, {}});
    elements.push_back(scope.builder.TupleElement(parameter, static_cast<int64_t>(i)));
  }
  const Builder::Operands captured = Builder::Operands(elements).take_back(captures.size());
  for (const auto [value, element] : llvm::zip(captures, captured)) scope.values[value] = element;
  Instructions results = converter.Inline(scope, op.operation(), region,
                                          Builder::Operands(elements).drop_back(captures.size()));
  for (auto [result, model] : llvm::zip(results, models))
    result = converter.Conform(scope, result, model.dims(), Name(op.opcode()), op.origin());
  if (returns == Returns::kResultsAndCaptures) {
    results.append(captured.begin(), captured.end());
    scope.builder.set_origin({converter.Numbered("tuple"), location, {}});
    results = {scope.builder.Tuple(results)};
  }
  return converter.Finish(scope, results);
}

Instructions ConvertWhile(Op& op) {
  const std::vector<Region>& regions = op.operation().regions;
  const std::vector<const Value*> captures = op.converter().Captures(op.scope(), regions);
  Instruction* state = TupleOf(op, op.operands(), captures);
  if (!op.HasRegions(2)) return {};
  Computation* condition =
      ConvertTupleRegion(op, regions[0], state->shape, captures, Returns::kResults);
  Computation* body = ConvertTupleRegion(op, regions[1], state->shape, captures,
                                         Returns::kResultsAndCaptures, state->shape.elements());
  Builder& b = op.builder();
  Instruction* loop = b.Add(Opcode::kWhile, state->shape, state, {}, {condition, body});
  Instructions results;
  for (const int64_t i : AllDims(static_cast<int64_t>(op.operands().size()))) {
    results.push_back(b.TupleElement(loop, i));
  }
  return results;
}

// Of `if` and `case`. A branch that is known not to run may be for another platform, so it is not
// even converted.
Instructions ConvertBranches(Op& op) {
  const std::vector<Region>& branches = op.operation().regions;
  if (!op.Require(op.operands().size() == 1 && !branches.empty(),
                  "needs one operand and a branch")) {
    return {};
  }
  const std::optional<KnownArray> known = op.converter().arithmetic().Find(*op.operands()[0]);
  if (known && known->is_plain && op.OperandShape(0).rank() == 0 && known->elements.is_static()) {
    const int64_t value = known->elements[0].value();
    const uint64_t index = op.OperandShape(0).type() == ElementType::kPred ? 1 - value : value;
    const Region& taken = index < branches.size() ? branches[index] : branches.back();
    return op.converter().Inline(op.scope(), op.operation(), taken, {});
  }
  llvm::SmallVector<Computation*, 2> callees;
  std::vector<Shape> models;
  for (const Region& branch : branches) {
    const std::vector<const Value*> captures = op.converter().Captures(op.scope(), branch);
    Instruction* argument = TupleOf(op, {}, captures);
    if (op.failed()) return {};
    op.operands().push_back(argument);
    callees.push_back(
        ConvertTupleRegion(op, branch, argument->shape, captures, Returns::kResults, models));
    if (op.failed()) return {};
    const Shape& first = callees[0]->root->shape;
    models = op.operation().results.size() == 1 ? std::vector{first} : first.elements();
  }
  return op.Emit({}, callees);
}

// The region sees one device's part of each operand, which on one device is all of it.
Instructions ConvertShardedRegion(Op& op) {
  if (!op.HasRegions(1)) return {};
  const Region& region = op.operation().regions[0];
  constexpr llvm::StringLiteral kRefusal =
      "splits arrays between devices, and has not been partitioned; give the function or its "
      "jax.export to hlo2cpp.export, which partitions it for MPI ranks";
  const auto has_sizes = [](const Instruction* array, const Value* value) {
    const Shape declared(value->type->element, value->type->dims);
    return FilledIn(declared, array->shape).dims() == array->shape.dims();
  };
  for (const auto [whole, part] : llvm::zip(op.operands(), region.arguments)) {
    op.Require(has_sizes(whole, part), kRefusal);
  }
  Instructions results = op.converter().Inline(op.scope(), op.operation(), region, op.operands());
  for (const auto [whole, part] : llvm::zip(op.operation().results, results)) {
    op.Require(has_sizes(part, whole), kRefusal);
  }
  return results;
}

constexpr Row kRegionOps[] = {
    {"sdy.manual_computation", Opcode::kCall, ConvertShardedRegion},
    {"sdy.named_computation", Opcode::kCall, ConvertShardedRegion},
    {"stablehlo.all_gather", Opcode::kAllGather, ConvertCollective},
    {"stablehlo.all_reduce", Opcode::kAllReduce, ConvertCollective},
    {"stablehlo.all_to_all", Opcode::kAllToAll, ConvertCollective},
    {"stablehlo.case", Opcode::kConditional, ConvertBranches},
    {"stablehlo.collective_broadcast", Opcode::kCollectiveBroadcast, ConvertCollective},
    {"stablehlo.if", Opcode::kConditional, ConvertBranches},
    {"stablehlo.map", Opcode::kMap, ConvertMap},
    {"stablehlo.reduce", Opcode::kReduce, ConvertReduce},
    {"stablehlo.reduce_scatter", Opcode::kReduceScatter, ConvertCollective},
    {"stablehlo.reduce_window", Opcode::kReduceWindow, ConvertReduceWindow},
    {"stablehlo.scatter", Opcode::kScatter, ConvertScatter},
    {"stablehlo.select_and_scatter", Opcode::kSelectAndScatter, ConvertSelectAndScatter},
    {"stablehlo.sort", Opcode::kSort, ConvertSort},
    {"stablehlo.while", Opcode::kWhile, ConvertWhile},
};

}  // namespace

llvm::ArrayRef<Row> RegionOpRows() { return kRegionOps; }

}  // namespace hlo2cpp::stablehlo
