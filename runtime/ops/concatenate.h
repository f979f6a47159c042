// Joins many arrays, by a table instead of a loop for each.
#ifndef HLO2CPP_RUNTIME_OPS_CONCATENATE_H_
#define HLO2CPP_RUNTIME_OPS_CONCATENATE_H_

#include <cstddef>
#include <cstring>
#include <initializer_list>

#include "runtime/workers.h"

namespace hlo2cpp::runtime {

// Each of the `rows` of `joined` is a row of each part in turn, of which `widths` has the lengths.
template <typename T>
void Concatenate(const Workers& /*workers*/, size_t rows, std::initializer_list<size_t> widths,
                 std::initializer_list<const T*> parts, T* joined, std::byte* /*shared*/) {
  size_t stride = 0;
  for (const size_t width : widths) stride += width;
  const T* const* part = parts.begin();
  for (const size_t width : widths) {
    const T* from = *part++;
    for (size_t row = 0; row < rows; ++row) {
      if (width == 1) {
        joined[row * stride] = from[row];
      } else {
        std::memcpy(joined + row * stride, from + row * width, width * sizeof(T));
      }
    }
    joined += width;
  }
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_OPS_CONCATENATE_H_
