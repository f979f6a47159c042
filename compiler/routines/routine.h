// Ops that are one call of a runtime routine on whole, dense, row-major arrays.
#ifndef HLO2CPP_COMPILER_ROUTINES_ROUTINE_H_
#define HLO2CPP_COMPILER_ROUTINES_ROUTINE_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "runtime/workers.h"

namespace hlo2cpp {

// Generated code calls
//   rt::function(workers, settings..., [table], [comparator], [random_state],
//                operands..., results..., shared_scratch);
// Operands are `const T*` and results `T*`, a complex T being std::complex. No two overlap.
struct Routine {
  std::string header;                 // "runtime/linalg/lu.h"
  std::string function;               // "Getrf<float>"
  std::vector<std::string> settings;  // C++ constant expressions: "/*rows=*/3", "rt::Side::kLeft".
  runtime::ScratchBytes scratch;
  double flops = 0;  // By the usual count for its algorithm, if there is one.

  // If not empty, rt::table_function(settings..., std::byte* table) fills `table_bytes` once, when
  // an instance is made, and the routine takes them as a `const std::byte*`.
  std::string table_function;
  size_t table_bytes = 0;
  // The routine takes the instruction's callee as `bool less(size_t i, size_t j)`, which compares
  // the operands' elements at two row-major positions, and then does not take the operands.
  bool takes_comparator = false;
  // The routine takes the instance's `uint64_t*` of two words: its seed and a counter.
  bool takes_random_state = false;
  // The routine takes only this many of the leading operands, and fills only the last
  // `result_count` results: the graph uses no others. Negative for all.
  int operand_count = -1;
  int result_count = -1;
};

// A number as a setting: "/*rows=*/3".
inline std::string Setting(const std::string& name, int64_t value) {
  return "/*" + name + "=*/" + std::to_string(value);
}

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ROUTINES_ROUTINE_H_
