#include "compiler/transforms/instrument.h"

#include <memory>
#include <utility>
#include <vector>

namespace hlo2cpp::ir {
namespace {

using Kernels = std::vector<const KernelRecord*>;
// Appends to `block` what is to follow `op`, which runs one kernel, or several tile by tile.
using Instrument = llvm::function_ref<void(Op& op, const Kernels& kernels, Block& block)>;

void InstrumentIn(Block& block, Instrument instrument) {
  for (auto& each : std::exchange(block, {})) {
    Op& op = *block.emplace_back(std::move(each));
    Kernels kernels;
    if (op.record != nullptr) {
      kernels = {op.record};
    } else if (op.Is<For, ParallelFor>()) {
      Walk(op.body(), [&](const Op& part) {
        if (part.record != nullptr) kernels.push_back(part.record);
      });
    } else {
      for (Block& inner : op.blocks) InstrumentIn(inner, instrument);
    }
    if (!kernels.empty()) instrument(op, kernels, block);
  }
}

void InstrumentRuns(Program& program, Instrument instrument) {
  for (const auto& function : program.functions) {
    if (!function->is_kernel()) InstrumentIn(function->body, instrument);
  }
}

void TimeEachTile(Block& block) {
  for (auto& each : std::exchange(block, {})) {
    Op& op = *block.emplace_back(std::move(each));
    llvm::for_each(op.blocks, TimeEachTile);
    if (op.record != nullptr) Append(block, {Lap{Lap::Event::kEndOfTile, op.record->number}});
  }
}

}  // namespace

void AddProfiling(Program& program) {
  InstrumentRuns(program, [](Op& op, const Kernels& kernels, Block& block) {
    llvm::for_each(op.blocks, TimeEachTile);
    Append(block, {Lap{Lap::Event::kEndOfCall, kernels.front()->number, kernels.size()}});
  });
  for (Function* run : program.runs())
    run->body.insert(run->body.begin(), std::make_unique<Op>(Op{Lap{Lap::Event::kStartOfRun}}));
}

void AddProbes(Program& program) {
  InstrumentRuns(program, [&](Op& /*op*/, const Kernels& kernels, Block& block) {
    for (const KernelRecord* kernel : kernels) {
      for (const auto& [value, buffer] : kernel->outputs) {
        Append(block, {Probe{program.probes.size(), buffer}});
        program.probes.push_back({value, kernel->number, kernels.front()->number});
      }
    }
  });
}

}  // namespace hlo2cpp::ir
