// The ops that name what they run: calls, composites and custom calls.
#include <string>
#include <utility>

#include "compiler/hlo/graph/affixes.h"

#include "compiler/stablehlo/convert/call_config.h"
#include "compiler/stablehlo/convert/op.h"
#include "compiler/stablehlo/tree/elements.h"
#include "compiler/stablehlo/tree/types.h"

namespace hlo2cpp::stablehlo {
namespace {

// JAX works out sizes with functions such as `floor_divide`.
bool MayComputeSizes(const Operation& call) {
  const auto is_number = [](const Value* value) {
    return IsNumber(*value->type) &&
           (IsSigned(value->type->element) || value->type->element == ElementType::kPred);
  };
  return llvm::all_of(call.operands, is_number) && llvm::all_of(call.results, is_number);
}

Instructions CallInline(Op& op, llvm::StringRef name) {
  const Function* function = op.converter().FindFunction(op.operation(), name);
  if (function == nullptr) return {};
  // The function sees none of its caller's values, nor those of an earlier call.
  Scope& scope = op.scope();
  llvm::DenseMap<const Value*, Instruction*> values;
  std::swap(values, scope.values);
  Instructions results = op.converter().InlineFunction(scope, *function, op.operands());
  scope.values = std::move(values);
  return results;
}

Instructions Call(Op& op, llvm::StringRef name) {
  if (op.failed()) return {};
  if (op.converter().has_dynamic_sizes() && MayComputeSizes(op.operation()))
    return CallInline(op, name);
  return op.Emit({}, op.converter().ConvertCallee(op.operation(), name, op.operands()));
}

Instructions ConvertCall(Op& op) { return Call(op, op.String("callee")); }

// The row of an op of CHLO's for which the graph has an opcode, and so a routine that is quicker or
// more accurate than any decomposition.
const Row* FindBetterRow(llvm::StringRef name) {
  const Row* row = StartsWith(name, "chlo.") ? FindRow(name) : nullptr;
  return row != nullptr && (row->convert == ConvertPlain || row->opcode == Opcode::kTopK) ? row
                                                                                          : nullptr;
}

Instructions ConvertComposite(Op& op) {
  const Row* better = FindBetterRow(op.String("name"));
  if (better != nullptr) return op.ConvertAs(*better, op.Find("composite_attributes"));
  return Call(op, op.String("decomposition"));
}

// Its operands are arrays and then an initial value for each. The exact answer is always allowed,
// and is the start of what its comparator sorts.
Instructions ConvertApproximateTopK(Op& op, const Attribute* config) {
  const size_t count = op.operands().size() / 2;

  const Attribute* along = config != nullptr ? Find(config->entries, "reduction_dim") : nullptr;
  const int64_t dim = along != nullptr ? ReadInteger(*along).value_or(-1) : -1;
  if (!op.MapsArrays(2 * count, count) ||
      !op.Require(count > 0 && dim >= 0 && dim < op.OperandShape(0).rank(),
                  "to ApproxTopK needs arrays and a reduction_dim")) {
    return {};
  }
  Computation* comparator = op.CalledComputation();
  op.operands().truncate(count);
  std::vector<Shape> shapes;
  for (const Instruction* operand : op.operands()) shapes.push_back(operand->shape);
  Instructions results =
      op.Split(op.builder().Add(Opcode::kSort, count == 1 ? shapes[0] : Shape::Tuple(shapes),
                                op.operands(), Dimensions{{dim}}, comparator));
  const std::vector<Shape> declared = op.ResultShape().Leaves();
  for (auto [result, shape] : llvm::zip(results, declared)) {
    result =
        op.builder().Add(Opcode::kSlice, shape, result,
                         SliceBounds{Extents(shape.rank()), shape.dims(), Dims(shape.rank(), 1)});
  }
  return results;
}

// Where the results' sizes are dynamic, the last operands list them.
void TakeShapeOperands(Op& op) {
  const Dims positions = op.Integers("indices_of_shape_operands");
  for (size_t result = positions.size(); result-- > 0;) {
    if (op.Require(positions[result] + 1 == static_cast<int64_t>(op.operands().size()),
                   "needs its results' sizes as its last operands, but has them at ", positions))
      op.TakeOperandAsSizesOf(result);
  }
}

Instructions ConvertCustomCall(Op& op) {
  const llvm::StringRef target = op.String("call_target_name");
  TakeShapeOperands(op);
  // XLA wraps its own ops so, to get them into an artifact.
  if (llvm::StringRef name = target; name.consume_front("mhlo.")) {
    const Row* row = FindBetterRow(name == "topk" ? "chlo.top_k" : "chlo." + name.str());
    if (row != nullptr) return op.ConvertAs(*row, op.Find("mhlo.attributes"));
  }

  CustomCall call{target.str(), "", op.Flag("has_side_effect")};
  const Attribute* config = op.Find("backend_config");
  if (const Attribute* typed = op.Find("mhlo.backend_config")) config = typed;
  for (const Row& row : DynamicCallRows()) {
    if (target == row.name) return op.ConvertAs(row);
  }
  if (target == "stablehlo.dynamic_approx_top_k") op.TakeOperandsAs({"k"});
  if (target == "ApproxTopK" || op.HasTaken("k")) return ConvertApproximateTopK(op, config);
  if (config != nullptr && config->Is(Attribute::Kind::kString)) {
    if (op.converter().Spend(config->text.size(), op.operation().location))
      call.config = config->text.str();
  } else if (config != nullptr) {
    call.config = PrintCallConfig(op, *config);
  }
  return op.Emit(std::move(call));
}

constexpr Row kCalls[] = {
    {"func.call", Opcode::kCall, ConvertCall},
    {"stablehlo.composite", Opcode::kCall, ConvertComposite},
    {"stablehlo.custom_call", Opcode::kCustomCall, ConvertCustomCall},
};

}  // namespace

llvm::ArrayRef<Row> CallRows() { return kCalls; }

}  // namespace hlo2cpp::stablehlo
