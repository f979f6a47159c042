// Copies of whole arrays and rows.
#ifndef HLO2CPP_RUNTIME_OPS_COPY_H_
#define HLO2CPP_RUNTIME_OPS_COPY_H_

#include <cstddef>
#include <cstring>
#include <utility>

namespace hlo2cpp::runtime {

template <typename T>
inline void Copy(const T* from, size_t count, T* to) {
  if (count != 0) std::memcpy(to, from, count * sizeof(T));  // An empty array may be null.
}

// For arrays that live in registers. Copied as bytes, floats would be kept in integer registers.
template <size_t kCount, typename T>
inline void CopyEach(const T* from, T* to) {
  to[0] = from[0];
  if constexpr (kCount > 1) CopyEach<kCount - 1>(from + 1, to + 1);
}

// Lets a loop write each state into the memory of the one before last, by swapping two pointers.
template <typename T>
class DoubleBuffer {
 public:
  DoubleBuffer(T*& current, T*& next, size_t count)
      : current_(current), next_(next), home_(current), count_(count) {}

  void Swap() { std::swap(current_, next_); }

  // Leaves the last state where the first was.
  void Finish() {
    if (current_ == home_) return;
    Copy(current_, count_, home_);
    Swap();
  }

 private:
  T*& current_;
  T*& next_;
  T* home_;
  size_t count_;
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_OPS_COPY_H_
