// Copies a strided matrix, widening and transposing as needed. All packing is made of this.
#if defined(HLO2CPP_RUNTIME_GEMM_COPY_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_GEMM_COPY_INL_H_
#undef HLO2CPP_RUNTIME_GEMM_COPY_INL_H_
#else
#define HLO2CPP_RUNTIME_GEMM_COPY_INL_H_
#endif

#include <cstddef>
#include <type_traits>

#include "runtime/gemm/lanes-inl.h"
#include "runtime/gemm/partition.h"
#include "runtime/gemm/prefetcher.h"
#include "runtime/gemm/shape.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace gemm {

// One dimension of a copy. Strides count elements.
struct Axis {
  size_t count, from_stride, to_stride;
};

// `inner` is contiguous on both sides, and holds a vector or more. The last vector of a row
// overlaps the one before it.
template <typename D, typename Reader, typename From>
HWY_INLINE void CopyRows(D d, Reader read, const From* from, Axis outer, size_t inner,
                         hn::TFromD<D>* to) {
  const size_t lanes = hn::Lanes(d);
  const size_t last = inner - lanes;
  for (size_t row = 0; row < outer.count; ++row) {
    const From* source = from + row * outer.from_stride;
    hn::TFromD<D>* target = to + row * outer.to_stride;
    for (size_t i = 0; i < last; i += lanes)
      hn::StoreU(read(d, source + i * Reader::kStep), d, target + i);
    hn::StoreU(read(d, source + last * Reader::kStep), d, target + last);
  }
}

#if HWY_TARGET != HWY_SCALAR
// Transposes each 16-byte block of two vectors,
template <typename D, typename V>
HWY_INLINE void TransposeBlocks(D d, V& row0, V& row1) {
  const V lower = hn::InterleaveLower(d, row0, row1);
  row1 = hn::InterleaveUpper(d, row0, row1);
  row0 = lower;
}

// or of four.
template <typename D, typename V>
HWY_INLINE void TransposeBlocks(D d, V& row0, V& row1, V& row2, V& row3) {
  V low02 = row0, high02 = row2, low13 = row1, high13 = row3;
  TransposeBlocks(d, low02, high02);
  TransposeBlocks(d, low13, high13);
  row0 = hn::InterleaveLower(d, low02, low13);
  row1 = hn::InterleaveUpper(d, low02, low13);
  row2 = hn::InterleaveLower(d, high02, high13);
  row3 = hn::InterleaveUpper(d, high02, high13);
}

// Transposes a square whose rows are vectors of one or two 16-byte blocks.
template <typename D, typename Reader, typename From, typename T>
HWY_INLINE void TransposeSquare(D d, Reader read, const From* from, size_t from_stride, T* to,
                                size_t to_stride) {
  using V = hn::Vec<D>;
  constexpr size_t kSide = hn::MaxLanes(D());
  const auto load = [&](size_t row) HWY_ATTR { return read(d, from + row * from_stride); };
  const auto store = [&](size_t row, V v) HWY_ATTR { hn::StoreU(v, d, to + row * to_stride); };
  V v0 = load(0), v1 = load(1);
  if constexpr (kSide == 2) {
    TransposeBlocks(d, v0, v1);
    store(0, v0), store(1, v1);
  } else if constexpr (kSide * sizeof(T) == 16) {
    V v2 = load(2), v3 = load(3);
    TransposeBlocks(d, v0, v1, v2, v3);
    store(0, v0), store(1, v1), store(2, v2), store(3, v3);
  } else {
    const auto store_halves = [&](size_t row, V top, V bottom) HWY_ATTR {
      store(row, hn::ConcatLowerLower(d, bottom, top));
      store(row + kSide / 2, hn::ConcatUpperUpper(d, bottom, top));
    };
    V v2 = load(2), v3 = load(3);
    if constexpr (kSide == 4) {
      TransposeBlocks(d, v0, v1);
      TransposeBlocks(d, v2, v3);
      store_halves(0, v0, v2), store_halves(1, v1, v3);
    } else {
      V v4 = load(4), v5 = load(5), v6 = load(6), v7 = load(7);
      TransposeBlocks(d, v0, v1, v2, v3);
      TransposeBlocks(d, v4, v5, v6, v7);
      store_halves(0, v0, v4), store_halves(1, v1, v5);
      store_halves(2, v2, v6), store_halves(3, v3, v7);
    }
  }
}

// `read_along` is contiguous in the source and `written_along` in the target. Both hold a square
// or more, and their last squares overlap the ones before.
template <typename D, typename Reader, typename From, typename T>
HWY_INLINE void CopyTransposed(D d, Reader read, const From* from, Axis read_along,
                               Axis written_along, T* to) {
  constexpr size_t kSide = hn::MaxLanes(D());
  constexpr size_t kStrip = 32;  // The target's rows that are kept in L1 until they are complete.
  for (size_t strip = 0; strip < read_along.count; strip += kStrip) {
    const size_t strip_end = Min(strip + kStrip, read_along.count);
    for (size_t next_j = 0; next_j < written_along.count; next_j += kSide) {
      const size_t j = Min(next_j, written_along.count - kSide);
      for (size_t next_i = strip; next_i < strip_end; next_i += kSide) {
        const size_t i = Min(next_i, read_along.count - kSide);
        TransposeSquare(d, read, from + j * written_along.from_stride + i * Reader::kStep,
                        written_along.from_stride, to + i * read_along.to_stride + j,
                        read_along.to_stride);
      }
    }
  }
}
#endif  // HWY_TARGET != HWY_SCALAR

// Stores what read(d, address) returns for each element. Its lanes lie Reader::kStep apart in the
// source, which does not overlap the target.
template <typename T, typename Reader, typename From>
HWY_NOINLINE void CopyWith(Reader read, const From* from, Axis first, Axis second, T* to) {
  const bool first_is_inner =
      second.count == 1 || (first.count > 1 && first.to_stride < second.to_stride);
  const Axis inner = first_is_inner ? first : second;
  const Axis outer = first_is_inner ? second : first;
#if HWY_TARGET != HWY_SCALAR
  const size_t narrow = hn::Lanes(NarrowTag<T>());
  if (inner.to_stride == 1 && inner.count >= narrow) {
    if (inner.from_stride == Reader::kStep) {
      if (inner.count >= hn::Lanes(WideTag<T>())) {
        return CopyRows(WideTag<T>(), read, from, outer, inner.count, to);
      }
      return CopyRows(NarrowTag<T>(), read, from, outer, inner.count, to);
    }
    if (outer.from_stride == Reader::kStep && outer.count >= narrow) {
      if constexpr (!HWY_HAVE_SCALABLE && HWY_MAX_BYTES >= 32) {
        if (Min(inner.count, outer.count) >= 2 * narrow) {
          return CopyTransposed(hn::CappedTag<T, 32 / sizeof(T)>(), read, from, outer, inner, to);
        }
      }
      return CopyTransposed(NarrowTag<T>(), read, from, outer, inner, to);
    }
  }
#endif
  const SingleTag<T> d;
  for (size_t row = 0; row < outer.count; ++row) {
    for (size_t i = 0; i < inner.count; ++i) {
      to[row * outer.to_stride + i * inner.to_stride] =
          hn::GetLane(read(d, from + row * outer.from_stride + i * inner.from_stride));
    }
  }
}

struct WideningReader {
  static constexpr size_t kStep = 1;

  template <typename D, typename From>
  HWY_INLINE hn::Vec<D> operator()(D d, const From* from) const {
    return LoadWidened(d, from);
  }
};

// `from` points to From. It is untyped so that code which calls this through a pointer is compiled
// once for all types of operand.
template <typename From, typename T>
void Copy(const void* from, Axis first, Axis second, T* to) {
  CopyWith(WideningReader(), static_cast<const From*>(from), first, second, to);
}

// A batch of matrices of any element type, to be multiplied in lanes of T. Its width is the rows
// of `a` or the columns of `b`.
template <typename T>
struct Operand {
  using Packer = void (*)(const void* from, Axis depth, Axis width, T* to);

  const std::byte* data;
  size_t element_bytes;
  size_t batch_stride, depth_stride, width_stride;
  Packer pack;
  bool holds_lanes;            // Whether it can be read in place.
  GemmPrologue prologue = {};  // If set, it stands in for `data`.

  template <typename From>
  static Operand Of(const From* elements, size_t batch, size_t depth, size_t width,
                    Packer packer = &Copy<From, T>) {
    return {reinterpret_cast<const std::byte*>(elements),
            sizeof(From),
            batch,
            depth,
            width,
            packer,
            std::is_same_v<From, T>};
  }

  const void* At(size_t batch, size_t depth, size_t width) const {
    return data +
           (batch * batch_stride + depth * depth_stride + width * width_stride) * element_bytes;
  }

  // Copies a block to where its depth and its width have these strides.
  void Pack(size_t batch, Range depth, Range width, size_t to_depth, size_t to_width, T* to) const {
    if (prologue.function == nullptr) {
      pack(At(batch, depth.begin, width.begin), {depth.size(), depth_stride, to_depth},
           {width.size(), width_stride, to_width}, to);
    } else if (width_stride == 1) {
      Generate(batch, depth, width, to_depth, to_width, to);
    } else {
      Generate(batch, width, depth, to_width, to_depth, to);
    }
  }

  HWY_NOINLINE void Generate(size_t batch, Range rows, Range columns, size_t to_row,
                             size_t to_column, T* to) const {
    constexpr size_t kRows = GemmPrologue::kRows, kColumns = GemmPrologue::kColumns;
    alignas(kLineBytes) std::byte block[kRows * kColumns * sizeof(T)];
    for (size_t row = rows.begin; row < rows.end; row += kRows) {
      for (size_t column = columns.begin; column < columns.end; column += kColumns) {
        const Range down = rows.Block(row, kRows), across = columns.Block(column, kColumns);
        prologue.function(prologue.closure, batch, row, down.end, column, across.end, block);
        pack(block, {down.size(), kColumns, to_row}, {across.size(), 1, to_column},
             to + (row - rows.begin) * to_row + (column - columns.begin) * to_column);
      }
    }
  }

  // Fetches a block over this many steps of the micro-kernel, if it lies in contiguous runs.
  Prefetcher Prefetch(size_t batch, Range depth, Range width, size_t steps) const {
    if (data == nullptr || width.size() == 0 || (depth_stride != 1 && width_stride != 1)) return {};
    const bool along_depth = depth_stride == 1;
    return {At(batch, depth.begin, width.begin), (along_depth ? width : depth).size(),
            (along_depth ? depth : width).size() * element_bytes,
            (along_depth ? width_stride : depth_stride) * element_bytes, steps};
  }
};

}  // namespace gemm

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_GEMM_COPY_INL_H_
