// The ops that name what they run: calls, composites and custom calls.
#include <string>
#include <utility>

#include "compiler/hlo/graph/affixes.h"
#include "compiler/hlo/text/unsupported.h"
#include "compiler/stablehlo/convert/call_config.h"
#include "compiler/stablehlo/convert/op.h"
#include "compiler/stablehlo/tree/elements.h"

namespace hlo2cpp::stablehlo {
namespace {

Instructions Call(Op& op, llvm::StringRef name) {
  if (op.failed()) return {};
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
  const Attribute* comparators = op.Find("called_computations");
  const Attribute* along = config != nullptr ? Find(config->entries, "reduction_dim") : nullptr;
  const int64_t dim = along != nullptr ? ReadInteger(*along).value_or(-1) : -1;
  if (!op.MapsArrays(2 * count, count) ||
      !op.Require(count > 0 && comparators != nullptr && comparators->entries.size() == 1 &&
                      dim >= 0 && dim < op.OperandShape(0).rank(),
                  "to ApproxTopK needs arrays, a comparator and a reduction_dim")) {
    return {};
  }
  Instructions none;
  Computation* comparator =
      op.converter().ConvertCallee(op.operation(), comparators->entries[0].value->text, none);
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
                         SliceBounds{Dims(shape.rank(), 0), shape.dims(), Dims(shape.rank(), 1)});
  }
  return results;
}

Instructions ConvertCustomCall(Op& op) {
  const llvm::StringRef target = op.String("call_target_name");
  // XLA wraps its own ops so, to get them into an artifact.
  if (llvm::StringRef name = target; name.consume_front("mhlo.")) {
    const Row* row = FindBetterRow(name == "topk" ? "chlo.top_k" : "chlo." + name.str());
    if (row != nullptr) return op.ConvertAs(*row, op.Find("mhlo.attributes"));
  }
  if (target == "shape_assertion" || StartsWith(target, "stablehlo.dynamic_")) {
    op.Require(false, "to ", message::Quoted{target}, " cannot be compiled, since ",
               syntax::WhyDynamicShapesAreUnsupported());
  }

  CustomCall call{target.str(), "", op.Flag("has_side_effect")};
  const Attribute* config = op.Find("backend_config");
  if (const Attribute* typed = op.Find("mhlo.backend_config")) config = typed;
  if (target == "ApproxTopK") return ConvertApproximateTopK(op, config);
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
