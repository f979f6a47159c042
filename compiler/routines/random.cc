#include "compiler/routines/random.h"

#include <algorithm>
#include <string>

#include "compiler/routines/runtime_shapes.h"
#include "compiler/routines/storage_types.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace {

std::string WordType(const Shape& bits) { return "<" + StorageTypeName(bits.type()) + ">"; }

}  // namespace

bool IsRandomRoutine(const Instruction& instruction) {
  const auto* call = instruction.GetIf<CustomCall>();
  return instruction.Is(Opcode::kRngBitGenerator) ||
         (call != nullptr && call->target == kRandomBitsTarget);
}

Routine DescribeRandom(const Instruction& instruction) {
  Routine routine(instruction);
  routine.header = "runtime/random/philox-inl.h";
  if (instruction.Is(Opcode::kCustomCall)) {
    routine.function = "DrawRandomBits" + WordType(instruction.shape);
    routine.settings = {Setting("count", instruction.shape.element_count())};
    routine.takes_random_state = true;
    return routine;
  }

  const Shape& bits = instruction.shape.elements()[1];
  routine.settings = {Setting("state_words", instruction.operand(0)->shape.element_count())};
  if (instruction.Get<RngBits>().algorithm != RngAlgorithm::kThreeFry) {
    routine.function = "PhiloxBits" + WordType(bits);
    routine.settings.push_back(Setting("count", bits.element_count()));
    return routine;
  }
  routine.header = "runtime/random/threefry-inl.h";
  if (bits.type() == ElementType::kU64) {
    routine.function = "ThreefryBits64";
    routine.settings.push_back(Setting("count", bits.element_count()));
    return routine;
  }
  routine.function = "ThreefryBits32";
  routine.settings.push_back("/*sizes=*/{" +
                             llvm::join(llvm::map_range(bits.dims(), ListedSize), ", ") + "}");
  return routine;
}

}  // namespace hlo2cpp
