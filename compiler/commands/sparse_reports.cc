#include "compiler/commands/sparse_reports.h"

#include <algorithm>

#include "compiler/commands/run_cost.h"

namespace hlo2cpp {

std::vector<std::string> DrawPattern(const CompressedColumns& matrix) {
  constexpr int64_t kMaxRows = 40, kMaxColumns = 80;
  const int64_t side =
      std::max({CeilDiv(matrix.rows, kMaxRows), CeilDiv(matrix.columns, kMaxColumns), int64_t{1}});
  std::vector<std::string> lines(CeilDiv(matrix.rows, side),
                                 std::string(CeilDiv(matrix.columns, side), '.'));
  for (const int64_t offset : matrix.Offsets())
    lines[offset / matrix.columns / side][offset % matrix.columns / side] = '*';
  if (side > 1)
    lines.push_back("(a character is " + std::to_string(side) + " by " + std::to_string(side) +
                    " elements)");
  return lines;
}

std::vector<double> FlopsUnderFastMath(const Library& library) {
  Library fast = library.Restart();
  for (size_t i = 0; i < fast.functions().size(); ++i) {
    fast.functions()[i].module().arithmetic = Arithmetic::kFast;
    Diagnostics warnings;
    if (llvm::errorToBool(fast.Optimize(i, warnings))) return {};
  }
  const ir::Program program = fast.BuildProgram();
  std::vector<double> flops;
  for (size_t i = 0; i < fast.functions().size(); ++i)
    flops.push_back(CostOfRun(program.KernelsOf(i)).flops);
  return flops;
}

}  // namespace hlo2cpp
