// Finds out whether a run would write to memory that it also uses for something else.
#ifndef HLO2CPP_RUNTIME_OVERLAP_CHECK_H_
#define HLO2CPP_RUNTIME_OVERLAP_CHECK_H_

#include <cstddef>
#include <cstdint>

namespace hlo2cpp::runtime {

struct AddressRange {
  AddressRange() = default;
  AddressRange(const void* start, size_t bytes)
      : begin(reinterpret_cast<uintptr_t>(start)), end(begin + bytes) {}

  bool empty() const { return begin == end; }
  bool Overlaps(AddressRange other) const {
    return !empty() && !other.empty() && begin < other.end && other.begin < end;
  }

  uintptr_t begin = 0;
  uintptr_t end = 0;
};

// Two buffers, by number. They are the same if nothing overlaps.
struct Overlap {
  size_t first = 0;
  size_t second = 0;

  bool exists() const { return first != second; }
};

// On any target, an OverlapCheck takes at most this much for each buffer and for the instance.
inline constexpr size_t kOverlapCheckBytesPerRange = 24;

// Sweeps the buffers in the order of their addresses. It remembers that order, so runs whose
// buffers keep it take linear time. `Info` is the C interface's NAME_array_info. Buffers are
// numbered as the arguments, the results, the instance and the weights.
template <size_t kArgs, size_t kResults, size_t kWeights>
class OverlapCheck {
 public:
  // `instance` is the memory that a run writes beside its results.
  template <typename Info>
  OverlapCheck(const Info* weight_infos, const void* const* weights, AddressRange instance) {
    for (size_t i = 0; i != kWeights; ++i) {
      ranges_[kInstance + 1 + i] = {weights[i], weight_infos[i].bytes};
    }
    ranges_[kInstance] = instance;
    for (uint32_t i = 0; i != kCount; ++i) order_[i] = i;
  }

  // `arrays` describes the arguments and then the results.
  template <typename Info>
  Overlap Find(const Info* arrays, const void* const* args, void* const* results) {
    for (size_t i = 0; i != kArgs; ++i) ranges_[i] = {args[i], arrays[i].bytes};
    for (size_t i = 0; i != kResults; ++i) {
      const Info& result = arrays[kArgs + i];
      ranges_[kArgs + i] = {results[i], result.bytes};
      // A buffer that is updated in place counts once, as the result.
      if (result.alias >= 0 && args[result.alias] == results[i]) ranges_[result.alias] = {};
    }
    if (Sweep() == kCount) return {};
    Sort();
    const size_t stop = Sweep();
    if (stop == kCount) return {};
    const uint32_t later = order_[stop];
    const uint32_t* earlier = order_;
    while (!(IsWritten(later) || IsWritten(*earlier)) ||
           !ranges_[*earlier].Overlaps(ranges_[later]))
      ++earlier;
    return IsWritten(later) && later != kInstance ? Overlap{later, *earlier}
                                                  : Overlap{*earlier, later};
  }

 private:
  static constexpr size_t kInstance = kArgs + kResults;
  static constexpr size_t kCount = kInstance + 1 + kWeights;

  static bool IsWritten(size_t position) {
    return position - kArgs <= kResults;  // Wraps round for an argument.
  }

  // Stops at a range that does not start past all earlier ones with which it could clash. Reaching
  // the end proves that there is no overlap, and the converse holds in the order of addresses.
  size_t Sweep() const {
    uintptr_t used_end = 0;
    uintptr_t written_end = 0;
    for (size_t i = 0; i != kCount; ++i) {
      const AddressRange range = ranges_[order_[i]];
      if (range.empty()) continue;
      const bool is_written = IsWritten(order_[i]);
      if (range.begin < (is_written ? used_end : written_end)) return i;
      if (is_written) written_end = range.end;
      if (range.end > used_end) used_end = range.end;
    }
    return kCount;
  }

  // Shell's sort, which is quick on a list that is nearly in order, and needs no stack.
  void Sort() {
    for (size_t gap = kCount; gap > 1;) {
      gap = gap / 3 + 1;
      for (size_t i = gap; i < kCount; ++i) {
        const uint32_t moved = order_[i];
        size_t hole = i;
        for (; hole >= gap && ranges_[order_[hole - gap]].begin > ranges_[moved].begin;
             hole -= gap) {
          order_[hole] = order_[hole - gap];
        }
        order_[hole] = moved;
      }
    }
  }

  AddressRange ranges_[kCount];
  uint32_t order_[kCount];
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_OVERLAP_CHECK_H_
