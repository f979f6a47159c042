#include "compiler/commands/inspect/footprint.h"

#include <algorithm>
#include <string>

#include "compiler/commands/report_format.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {
namespace {

// Allowances, from the frames that GCC 12 makes for a Cortex-M4.
constexpr int64_t kInterfaceBytes = 384;    // From the C++ class down to a run.
constexpr int64_t kRoutineBytes = 4096;     // Such as an FFT, a sort or a factorisation.
constexpr int64_t kMathLibraryBytes = 768;  // The sine of a huge angle takes the most.
constexpr int64_t kSavedRegisterBytes = 104;
constexpr int64_t kPointerBytes = 4, kIndexBytes = 8;

constexpr Opcode kMayCallMathLibrary[] = {Opcode::kSin,    Opcode::kCos,       Opcode::kTan,
                                          Opcode::kPower,  Opcode::kRemainder, Opcode::kLgamma,
                                          Opcode::kDigamma};

// The most that a function's values take at once, in the order in which it computes them.
int64_t LiveValueBytes(const ir::Function& function) {
  llvm::DenseMap<const ir::Op*, int64_t> uses;
  Walk(function.body, [&](const ir::Op& op) {
    for (const ir::Op* operand : op.operands) ++uses[operand];
  });
  const auto bytes_of = [](const ir::Op& op) -> int64_t {
    return op.IsValue() ? std::max<int64_t>(ByteWidth(op.type), 4) : 0;
  };
  int64_t live = 0, most = 0;
  Walk(function.body, [&](const ir::Op& op) {
    most = std::max(most, live += bytes_of(op));
    for (const ir::Op* operand : op.operands) {
      if (--uses[operand] == 0) live -= bytes_of(*operand);
    }
  });
  return most;
}

// For each function, with all that it calls.
llvm::DenseMap<const ir::Function*, int64_t> EstimateStacks(const ir::Program& program) {
  llvm::DenseMap<const ir::Function*, int64_t> stacks;
  for (const auto& function : program.functions) {  // Callees come first.
    int64_t frame = kSavedRegisterBytes + LiveValueBytes(*function) +
                    kPointerBytes * static_cast<int64_t>(function->parameters.size());
    int64_t deepest = 0;
    Walk(function->body, [&](const ir::Op& op) {
      if (const auto* allocate = op.GetIf<ir::Allocate>()) {
        const ir::Buffer& buffer = *allocate->buffer;
        frame +=
            buffer.storage == ir::Buffer::Storage::kStack ? buffer.byte_count() : kPointerBytes;
      } else if (const auto* call = op.GetIf<ir::Call>()) {
        deepest = std::max(deepest, stacks.lookup(call->callee));
      } else if (op.Is<ir::For, ir::While>()) {
        frame += kIndexBytes;
      } else if (op.Is<ir::CallRoutine>()) {
        deepest = std::max(deepest, kRoutineBytes);
      } else if (op.opcode() && llvm::is_contained(kMayCallMathLibrary, *op.opcode())) {
        deepest = std::max(deepest, kMathLibraryBytes);
      }
    });
    stacks[function.get()] = frame + deepest;
  }
  return stacks;
}

}  // namespace

Footprint FootprintOf(const Library& library, size_t function, const ir::Program& program,
                      const ModelCode& code) {
  const LibraryInterface& interface = library.interface();
  Footprint footprint = {InstanceBytes(interface, code, library.options().model), 0,
                         code.constant_bytes, 0};
  for (const auto& [entry, bytes] : EstimateStacks(program)) {
    if (entry == program.runs()[function] || entry->role == ir::Function::Role::kPrepare)
      footprint.stack_bytes = std::max(footprint.stack_bytes, kInterfaceBytes + bytes);
  }
  for (const auto& initial : interface.initial_states) {
    if (initial != nullptr)
      footprint.constant_bytes += static_cast<int64_t>(initial->bytes().size());
  }
  for (const InterfaceArray& weight : interface.weights)
    footprint.weight_bytes += weight.shape.byte_count().value();
  return footprint;
}

void Print(const Footprint& footprint) {
  const auto bytes = [](int64_t count) { return std::to_string(count) + " B"; };
  llvm::outs() << "\nMemory, beside the arguments and results:\n";
  PrintTable({{"RAM", bytes(footprint.ram_bytes) + " for an instance"},
              {"stack", "about " + bytes(footprint.stack_bytes) + " on a 32-bit core"},
              {"constants", bytes(footprint.constant_bytes) + ", and " +
                                bytes(footprint.weight_bytes) + " of bound weights"}});
}

void AddTo(llvm::json::Object& report, const Footprint& footprint) {
  report["ram_bytes"] = footprint.ram_bytes;
  report["stack_bytes"] = footprint.stack_bytes;
  report["constant_bytes"] = footprint.constant_bytes;
  report["weight_bytes"] = footprint.weight_bytes;
}

}  // namespace hlo2cpp
