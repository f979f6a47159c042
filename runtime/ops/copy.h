// Copies of whole arrays and rows.
#ifndef HLO2CPP_RUNTIME_OPS_COPY_H_
#define HLO2CPP_RUNTIME_OPS_COPY_H_

#include <cstddef>
#include <cstring>

namespace hlo2cpp::runtime {

template <typename T>
inline void Copy(const T* from, size_t count, T* to) {
  std::memcpy(to, from, count * sizeof(T));
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_OPS_COPY_H_
