// Prints a program's functions: control flow, and calls of kernels and of the runtime.
#ifndef HLO2CPP_COMPILER_EMIT_FUNCTION_PRINTER_H_
#define HLO2CPP_COMPILER_EMIT_FUNCTION_PRINTER_H_

#include <optional>
#include <vector>

#include "compiler/emit/definitions.h"

namespace hlo2cpp {

// A program that runs once, when an instance is made, and whose results become further weights.
struct Derivation {
  Program program;
  int64_t first_weight;
  std::vector<int64_t> offsets;  // Of its results, in the arena.
};

// Appends to `code`, with whatever they need from `definitions` before them.
void PrintFunctions(const Program& program, const std::optional<Derivation>& derivation,
                    Definitions& definitions, ModelCode& code);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_FUNCTION_PRINTER_H_
