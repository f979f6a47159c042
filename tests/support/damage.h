// Damaged copies of a file, for the tests of whatever reads it.
#ifndef HLO2CPP_TESTS_SUPPORT_DAMAGE_H_
#define HLO2CPP_TESTS_SUPPORT_DAMAGE_H_

#include <algorithm>
#include <string>
#include <string_view>

#include "tests/support/guarded_buffer.h"

namespace hlo2cpp {

// Calls `read` with each truncation and with several changes of each byte. A read past the end of
// the copy crashes.
template <typename Read>
void ForEachDamage(std::string_view file, const Read& read) {
  const GuardedBuffer buffer(file.size(), GuardedBuffer::Guard::kAfter);
  char* const copy = reinterpret_cast<char*>(buffer.data());
  for (size_t size = 0; size <= file.size(); ++size) {
    char* const start = copy + file.size() - size;
    std::copy_n(file.data(), size, start);
    read(std::string_view(start, size));
  }
  for (size_t i = 0; i < file.size(); ++i) {
    for (const char c : {'\0', '\xff', '9', '"', '\\', '[', static_cast<char>(file[i] + 1)}) {
      copy[i] = c;
      read(std::string_view(copy, file.size()));
    }
    copy[i] = file[i];
  }
}

}  // namespace hlo2cpp

#endif  // HLO2CPP_TESTS_SUPPORT_DAMAGE_H_
