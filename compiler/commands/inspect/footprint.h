// The memory that a freestanding library needs, which `inspect` reports.
#ifndef HLO2CPP_COMPILER_COMMANDS_INSPECT_FOOTPRINT_H_
#define HLO2CPP_COMPILER_COMMANDS_INSPECT_FOOTPRINT_H_

#include <cstdint>

#include "compiler/driver/library.h"
#include "llvm/Support/JSON.h"

namespace hlo2cpp {

struct Footprint {
  int64_t ram_bytes;       // Of the instance, with its state: NAME_ARENA_SIZE(1).
  int64_t stack_bytes;     // An estimate, for a 32-bit core. The C++ compiler has the last word.
  int64_t constant_bytes;  // Fixed weights, other constants, and the first values of the state.
  int64_t weight_bytes;    // Those that the caller binds.
};

// The stack is that of one of the library's functions, and of making an instance.
Footprint FootprintOf(const Library& library, size_t function, const ir::Program& program,
                      const ModelCode& code);

void Print(const Footprint& footprint);
void AddTo(llvm::json::Object& report, const Footprint& footprint);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_INSPECT_FOOTPRINT_H_
