// The arrays that an instance keeps from run to run.
#ifndef HLO2CPP_RUNTIME_STATE_H_
#define HLO2CPP_RUNTIME_STATE_H_

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "runtime/context.h"

namespace hlo2cpp::runtime {

// A history that slides is kept as a window of longer rows, and moves along them.
struct RingLayout {
  size_t row_bytes = 0;  // 0 for any other array.
  size_t stored_row_bytes = 0;
  size_t step_bytes = 0;
  size_t cursor_offset =
      0;  // In the arena, of the int32_t that counts the steps before the window.
  int32_t first_cursor = 0;
};

struct StateArray {
  size_t offset;  // In the arena.
  size_t bytes;
  const void* initial;  // Null for zeros.
  size_t file_offset;   // In the data of a saved state.
  RingLayout ring = {};

  // Calls visit(data, position, count) for runs of bytes that together are the array, in order.
  template <typename Visit>
  void ForEachRow(std::byte* arena, const Visit& visit) const {
    if (ring.row_bytes == 0) {
      if (bytes > 0) visit(arena + offset, 0, bytes);
      return;
    }
    const auto cursor = static_cast<size_t>(*At<int32_t>(arena, ring.cursor_offset));
    std::byte* row = arena + offset + cursor * ring.step_bytes;
    for (size_t done = 0; done < bytes; done += ring.row_bytes, row += ring.stored_row_bytes)
      visit(row, done, ring.row_bytes);
  }

  void Read(std::byte* arena, void* to) const {
    ForEachRow(arena, [&](const std::byte* row, size_t position, size_t count) {
      std::memcpy(static_cast<std::byte*>(to) + position, row, count);
    });
  }

  void Write(std::byte* arena, const void* from) const {
    Rewind(arena);
    ForEachRow(arena, [&](std::byte* row, size_t position, size_t count) {
      std::memcpy(row, static_cast<const std::byte*>(from) + position, count);
    });
  }

  // It touches every page, so that no run has to.
  void Reset(std::byte* arena) const {
    Rewind(arena);
    std::memset(arena + offset, 0,
                ring.row_bytes == 0 ? bytes : bytes / ring.row_bytes * ring.stored_row_bytes);
    if (initial != nullptr) Write(arena, initial);
  }

  // Elsewhere, a window relies on copies that the steps up to it have made.
  void Rewind(std::byte* arena) const {
    if (ring.row_bytes != 0) *At<int32_t>(arena, ring.cursor_offset) = ring.first_cursor;
  }
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_STATE_H_
