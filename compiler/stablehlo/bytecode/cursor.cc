#include "compiler/stablehlo/bytecode/cursor.h"

#include <cstring>
#include <string>

namespace hlo2cpp::stablehlo {

llvm::StringRef Cursor::ReadBytes(uint64_t count) {
  if (count > rest_.size()) {
    Fail("it needs ", std::to_string(count), " more bytes here, and has ", rest_.size());
  }
  const llvm::StringRef bytes = rest_.take_front(failed() ? 0 : count);
  rest_ = rest_.drop_front(bytes.size());
  return bytes;
}

uint8_t Cursor::ReadByte() {
  const llvm::StringRef byte = ReadBytes(1);
  return byte.empty() ? 0 : byte[0];
}

// The first byte's trailing zeros count the bytes that follow, and its high bits are the lowest of
// the value.
uint64_t Cursor::ReadVarint() {
  const uint8_t first = ReadByte();
  int following = 0;
  while (following < 8 && (first >> following & 1) == 0) ++following;
  const llvm::StringRef bytes = ReadBytes(following);
  uint64_t high = 0;
  std::memcpy(&high, bytes.data(), bytes.size());
  return following == 8 ? high : high << (7 - following) | first >> (following + 1);
}

int64_t Cursor::ReadSignedVarint() {
  const auto [magnitude, is_negative] = ReadFlagged();
  return static_cast<int64_t>(is_negative ? ~magnitude : magnitude);
}

Cursor::Flagged Cursor::ReadFlagged() {
  const uint64_t both = ReadVarint();
  return {both >> 1, (both & 1) != 0};
}

size_t Cursor::CheckCount(uint64_t count) {
  if (count > rest_.size()) {
    Fail("a count of ", std::to_string(count), " is too large for the ", rest_.size(),
         " bytes that are left");
  }
  return failed() ? 0 : count;
}

bool Cursor::CheckIndex(uint64_t index, size_t count, llvm::StringRef what) {
  if (index >= count) Fail("it refers to ", what, " ", std::to_string(index), " of ", count);
  return !failed();
}

}  // namespace hlo2cpp::stablehlo
