#include "compiler/stablehlo/tree/unsupported.h"

#include <algorithm>

#include "compiler/hlo/graph/message.h"
#include "compiler/hlo/text/unsupported.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp::stablehlo {
namespace {

struct Refusal {
  llvm::StringLiteral names;  // Without a dialect, and separated by spaces.
  llvm::StringLiteral reason;
};

constexpr Refusal kOps[] = {
    {"uniform_quantize uniform_dequantize",
     "a quantised type hides its scales; export with plain integers, and multiply by the scales in "
     "the function"},
    {"unary_einsum cross-replica-sum",
     "StableHLO has deprecated it; run stablehlo-opt --stablehlo-legalize-deprecated-ops"},
    {"collective_reduce async_start async_done",
     "it moves data between devices; export for one device"},
};

std::string Reason(llvm::StringRef dialect, llvm::StringRef op) {
  if (dialect != "stablehlo" && dialect != "vhlo" && dialect != "chlo") {
    return message::Compose("hlo2cpp reads StableHLO, and not the dialect ",
                            message::Quoted{dialect}, "; lower the module to StableHLO first");
  }
  if (dialect == "vhlo") op = op.rsplit('_').first;
  for (const auto& [names, reason] : kOps) {
    if (llvm::is_contained(llvm::split(names, " "), op)) return reason.str();
  }
  std::string opcode = op.str();
  std::replace(opcode.begin(), opcode.end(), '_', '-');
  // HLO has `dot-general` only for scaled operands.
  if (const auto refusal = syntax::WhyOpcodeIsUnsupported(opcode); refusal && op != "dot_general") {
    return llvm::StringRef(*refusal).split(": ").second.str();
  }
  return dialect == "vhlo"
             ? "this version of the op is not one of StableHLO 0.15 to 1.27; serialize the module "
               "for an older version, or use a later hlo2cpp"
             : "there is no such op in StableHLO 1.27, or hlo2cpp lacks it";
}

}  // namespace

std::string RefusalOfOp(llvm::StringRef name) {
  const auto [dialect, op] = name.split('.');
  return message::Compose(message::Quoted{name}, " is not supported: ", Reason(dialect, op));
}

}  // namespace hlo2cpp::stablehlo
