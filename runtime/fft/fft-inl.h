// HLO's fft, in O(n log n) for any length. One dimension after another, workers copy lines into
// their own buffers, transform them there and copy them out.
#if defined(HLO2CPP_RUNTIME_FFT_FFT_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_FFT_FFT_INL_H_
#undef HLO2CPP_RUNTIME_FFT_FFT_INL_H_
#else
#define HLO2CPP_RUNTIME_FFT_FFT_INL_H_
#endif

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "runtime/arithmetic.h"
#include "runtime/fft/lines-inl.h"
#include "runtime/fft/plan.h"
#include "runtime/fft/table.h"
#include "runtime/fft/tile-inl.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace fft {

// Transforms one axis from `in` to `out`, which may be the same if it is complex.
template <typename T>
struct Sweep {
  const fft_plan::Axis& axis;
  const T* factors;
  bool inverse;
  const T* in;
  T* out;

  // The real numbers in a line.
  size_t size(bool is_spectrum) const {
    if (!axis.real) return 2 * axis.length;
    return is_spectrum ? 2 * (axis.length / 2 + 1) : axis.length;
  }
  size_t in_size() const { return size(inverse); }
  size_t out_size() const { return size(!inverse); }

  // A group is the lines that are transformed together: rows, or columns of one matrix.
  size_t group_lines() const { return axis.folded ? 1 : hn::Lanes(Tag<T>()); }
  size_t GroupsIn(size_t lines) const { return DivideUp(lines, group_lines()); }

  void TransformRows(size_t group, T* scratch) const {
    const size_t first = group * group_lines();
    const T* from = in + first * in_size();
    T* to = out + first * out_size();
    if (axis.folded) {
      Lines<T, Folded<T>> line(axis, factors, inverse, scratch);
      Folded<T>::Read(from, in_size(), line.data());
      line.Transform();
      Folded<T>::Write(line.data(), out_size(), to);
    } else {
      const size_t count = Min(group_lines(), axis.outer - first);
      Lines<T, Tiled<T>> lines(axis, factors, inverse, scratch);
      GatherRows(from, count, in_size(), lines.buffer());
      lines.Transform();
      ScatterRows(lines.buffer(), count, out_size(), to);
    }
  }

  void TransformColumns(size_t group, T* scratch) const {
    const size_t matrix = group / GroupsIn(axis.inner);
    const size_t first = group % GroupsIn(axis.inner) * group_lines();
    const size_t offset = 2 * (matrix * axis.length * axis.inner + first);
    if (axis.folded) {
      Lines<T, Folded<T>> line(axis, factors, inverse, scratch);
      const auto position = [&](size_t i) { return offset + i / 2 * 2 * axis.inner + i % 2; };
      for (size_t i = 0; i < in_size(); ++i) *line.data().Part(i) = in[position(i)];
      line.Transform();
      for (size_t i = 0; i < out_size(); ++i) out[position(i)] = *line.data().Part(i);
    } else {
      const size_t count = Min(group_lines(), axis.inner - first);
      Lines<T, Tiled<T>> lines(axis, factors, inverse, scratch);
      GatherColumns(in + offset, count, axis.length, axis.inner, lines.buffer());
      lines.Transform();
      ScatterColumns(lines.buffer(), count, axis.length, axis.inner, out + offset);
    }
  }

  void Run(const Workers& workers) const {
    constexpr size_t kPointsInTask = 8000;  // A few microseconds.
    const bool rows = axis.inner == 1;
    const size_t groups = rows ? GroupsIn(axis.outer) : axis.outer * GroupsIn(axis.inner);
    const size_t groups_in_task = kPointsInTask / (axis.padded * group_lines()) + 1;
    const size_t tasks = DivideUp(groups, groups_in_task);
    workers.Run(tasks, [&](size_t task, std::byte* scratch) HWY_ATTR {
      const size_t end = Min((task + 1) * groups_in_task, groups);
      T* buffers = reinterpret_cast<T*>(scratch);
      for (size_t group = task * groups_in_task; group < end; ++group) {
        rows ? TransformRows(group, buffers) : TransformColumns(group, buffers);
      }
    });
  }
};

}  // namespace fft

// The operand and the result are arrays of T or std::complex<T>, as `shape` says. `table` is from
// FillFftTable<T> for the same shape, or for a greater batch. An inverse is divided by the number
// of elements transformed.
template <typename T>
HWY_NOINLINE void Fft(const Workers& workers, const FftShape& shape, const void* operand,
                      const uint8_t* table, void* result, std::byte* shared_scratch) {
  fft_plan::Plan plan;
  std::memcpy(&plan, table, sizeof(plan));
  const T* factors = reinterpret_cast<const T*>(table + sizeof(plan));
  const T* in = static_cast<const T*>(operand);
  for (size_t i = 0; i < plan.axis_count; ++i) {
    plan.axes[i].outer *= shape.batch;
    const bool to_scratch = plan.scratch.shared != 0 && i + 1 < plan.axis_count;
    T* out = static_cast<T*>(to_scratch ? shared_scratch : result);
    fft::Sweep<T>{plan.axes[i], factors, shape.inverse, in, out}.Run(workers);
    in = out;
  }
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_FFT_FFT_INL_H_
