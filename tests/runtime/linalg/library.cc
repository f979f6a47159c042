#include "tests/runtime/linalg/library.h"
#include "tests/runtime/backwards_pool.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <type_traits>

#include "gtest/gtest.h"
#include "runtime/linalg/workspace.h"
#include "runtime/system/denormals.h"
#include "tests/runtime/linalg/routines.h"

namespace hlo2cpp::runtime {
namespace {

constexpr size_t kBatch = 2;

// A batch of matrices in some element type. It converts to a pointer to that type.
struct Buffer {
  size_t rows, cols;
  Number (*read)(const void* elements, size_t index);
  std::vector<unsigned char> bytes;

  template <typename T>
  operator T*() {  // NOLINT(google-explicit-constructor)
    return reinterpret_cast<T*>(bytes.data());
  }
};
using Buffers = std::vector<Buffer>;

template <typename T>
Buffer Out(size_t rows = 1, size_t cols = 1) {
  const auto read = [](const void* elements, size_t index) {
    const T x = static_cast<const T*>(elements)[index];
    return Number(std::real(x), std::imag(x));
  };
  return {rows, cols, read, std::vector<unsigned char>(kBatch * rows * cols * sizeof(T))};
}

// The earlier matrices of the batch are zero.
template <typename T>
Buffer In(const Dense& a) {
  Buffer buffer = Out<T>(a.rows, a.cols);
  T* last = static_cast<T*>(buffer) + (kBatch - 1) * a.elements.size();
  for (const Number x : a.elements) {
    if constexpr (std::is_arithmetic_v<T>) {
      *last++ = static_cast<T>(x.real());
    } else {
      *last++ = T(x);
    }
  }
  return buffer;
}

Results Call(Denormals denormals, size_t scratch_bytes, Buffers operands, Buffers results,
             const std::function<void(const Workers&, Buffers& in, Buffers& out)>& routine) {
  constexpr size_t kAlignment = 64, kGuardBytes = 256;
  Buffers first_run;
  for (const unsigned char junk : {0xFF, 0x3C}) {
    std::vector<unsigned char> memory(kAlignment + scratch_bytes + kGuardBytes, junk);
    void* scratch = memory.data();
    size_t space = memory.size();
    std::align(kAlignment, scratch_bytes, scratch, space);
    for (Buffer& result : results) std::fill(result.bytes.begin(), result.bytes.end(), junk);
    const size_t worker_count = first_run.empty() ? 1 : 2;
    {
      const ScopedFloatMode mode(denormals);
      routine(Workers(RunBackwards, nullptr, worker_count, static_cast<std::byte*>(scratch), 0),
              operands, results);
    }
    const unsigned char* guard = static_cast<unsigned char*>(scratch) + scratch_bytes;
    EXPECT_EQ(std::count(guard, guard + kGuardBytes, junk), ptrdiff_t{kGuardBytes});
    if (first_run.empty()) first_run = results;
  }
  Results matrices;
  for (size_t r = 0; r < results.size(); ++r) {
    const Buffer& result = results[r];
    EXPECT_TRUE(result.bytes == first_run[r].bytes) << "result " << r << " depends on junk";
    matrices.push_back(Tabulate(result.rows, result.cols, [&](size_t i, size_t j) {
      return result.read(result.bytes.data(), ((kBatch - 1) * result.rows + i) * result.cols + j);
    }));
  }
  return matrices;
}

// Element i is a(i, i + offset), or NaN outside the matrix.
Dense DiagonalOf(const Dense& a, int offset) {
  return Tabulate(a.rows, 1,
                  [&](size_t i, size_t) { return i + offset < a.cols ? a(i, i + offset) : NAN; });
}

template <typename T>
Library Adapt(const Routines<T>& f, const std::string& type_name, Denormals denormals) {
  using R = typename Routines<T>::R;
  using C = typename Routines<T>::C;
  using W = const Workers&;
  static constexpr LinalgWorkspace kSpace(sizeof(T));
  Library library;
  library.flushes = denormals == Denormals::kFlush;
  library.name = type_name + "_" + f.target + (library.flushes ? "_flush" : "_keep");
  library.complex = !std::is_same_v<T, R>;
  library.epsilon = std::numeric_limits<R>::epsilon();
  library.least = std::numeric_limits<R>::min();
  for (const auto& c : f.choleskys) {
    const auto potrf = [&c, denormals](const Dense& a) {
      return Call(denormals, c.scratch_bytes, {In<T>(a)}, {Out<T>(c.n, c.n), Out<int32_t>()},
                  [&](W w, Buffers& in, Buffers& out) {
                    c.potrf(w, kBatch, in[0], out[0], out[1], nullptr);
                  });
    };
    const auto cholesky = [&c, denormals](const Dense& a) {
      return Call(
          denormals, c.scratch_bytes, {In<T>(a)}, {Out<T>(c.n, c.n)},
          [&](W w, Buffers& in, Buffers& out) { c.cholesky(w, kBatch, in[0], out[0], nullptr); });
    };
    library.choleskys.push_back({c.n, c.triangle, potrf, cholesky});
  }
  for (const auto& c : f.lus) {
    const auto getrf = [&c, denormals](const Dense& a) {
      return Call(denormals, c.scratch_bytes, {In<T>(a)},
                  {Out<T>(c.rows, c.cols), Out<int32_t>(std::min(c.rows, c.cols)), Out<int32_t>()},
                  [&](W w, Buffers& in, Buffers& out) {
                    c.getrf(w, kBatch, in[0], out[0], out[1], out[2], nullptr);
                  });
    };
    library.lus.push_back({c.rows, c.cols, getrf});
  }
  for (const auto& c : f.solves) {
    const auto trsm = [&c, denormals](const Dense& a, const Dense& b) {
      return Call(denormals, c.scratch_bytes, {In<T>(a), In<T>(b)}, {Out<T>(c.rows, c.cols)},
                  [&](W w, Buffers& in, Buffers& out) {
                    c.trsm(w, kBatch, in[0], in[1], out[0], nullptr);
                  });
    };
    library.solves.push_back({c.rows, c.cols, c.side, c.triangle, c.op, c.diagonal, trsm});
  }
  library.geqrf = [&f, denormals](const Dense& a) {
    return Call(denormals, kSpace.Qr(a.rows, a.cols), {In<T>(a)},
                {Out<T>(a.rows, a.cols), Out<T>(std::min(a.rows, a.cols))},
                [&](W w, Buffers& in, Buffers& out) {
                  f.geqrf(w, kBatch, a.rows, a.cols, in[0], out[0], out[1], nullptr);
                });
  };
  library.geqp3 = [&f, denormals](const Dense& a, const Dense& pinned) {
    return Call(denormals, kSpace.Qr(a.rows, a.cols), {In<T>(a), In<int32_t>(pinned)},
                {Out<T>(a.rows, a.cols), Out<int32_t>(a.cols), Out<T>(std::min(a.rows, a.cols))},
                [&](W w, Buffers& in, Buffers& out) {
                  f.geqp3(w, kBatch, a.rows, a.cols, in[0], in[1], out[0], out[1], out[2], nullptr);
                });
  };
  library.orgqr = [&f, denormals](const Dense& a, const Dense& tau) {
    return Call(denormals, kSpace.FormQ(a.rows, a.cols), {In<T>(a), In<T>(tau)},
                {Out<T>(a.rows, a.cols)}, [&](W w, Buffers& in, Buffers& out) {
                  f.orgqr(w, kBatch, a.rows, a.cols, tau.rows, in[0], in[1], out[0], nullptr);
                });
  };
  library.ormqr = [&f, denormals](MatrixSide side, MatrixOp op, const Dense& a, const Dense& tau,
                                  const Dense& c) {
    return Call(denormals, kSpace.Qr(a.rows, side == MatrixSide::kLeft ? c.cols : c.rows),
                {In<T>(a), In<T>(tau), In<T>(c)}, {Out<T>(c.rows, c.cols)},
                [&](W w, Buffers& in, Buffers& out) {
                  f.ormqr(w, kBatch, c.rows, c.cols, a.cols, tau.rows, side, op, in[0], in[1],
                          in[2], out[0], nullptr);
                });
  };
  library.gesvd = [&f, denormals](SingularVectors shape, bool with_vectors, const Dense& a) {
    const size_t m = a.rows, n = a.cols, k = std::min(m, n);
    const bool thin = shape == SingularVectors::kThin;
    return Call(
        denormals, kSpace.Svd(m, n, !thin && with_vectors), {In<T>(a)},
        {Out<T>(m, n), Out<R>(k), Out<T>(m, thin ? k : m), Out<T>(thin ? k : n, n), Out<int32_t>()},
        [&](W w, Buffers& in, Buffers& out) {
          f.gesvd(w, kBatch, m, n, shape, with_vectors, in[0], out[0], out[1], out[2], out[3],
                  out[4], nullptr);
        });
  };
  library.syev = [&f, denormals](MatrixTriangle triangle, const Dense& a) {
    const size_t n = a.rows;
    return Call(denormals, kSpace.HermitianEigen(n), {In<T>(a)},
                {Out<T>(n, n), Out<R>(n), Out<int32_t>()}, [&](W w, Buffers& in, Buffers& out) {
                  f.syev(w, kBatch, n, triangle, true, in[0], out[0], out[1], out[2], nullptr);
                });
  };
  library.sytrd = [&f, denormals](MatrixTriangle triangle, const Dense& a) {
    const size_t n = a.rows, p = std::max<size_t>(n, 1) - 1;
    return Call(denormals, kSpace.Reduction(n), {In<T>(a)},
                {Out<T>(n, n), Out<R>(n), Out<R>(p), Out<T>(p), Out<int32_t>()},
                [&](W w, Buffers& in, Buffers& out) {
                  f.sytrd(w, kBatch, n, triangle, in[0], out[0], out[1], out[2], out[3], out[4],
                          nullptr);
                });
  };
  library.gehrd = [&f, denormals](const Dense& a) {
    const size_t n = a.rows, p = std::max<size_t>(n, 1) - 1;
    return Call(denormals, kSpace.Reduction(n), {In<T>(a)},
                {Out<T>(n, n), Out<T>(p), Out<int32_t>()}, [&](W w, Buffers& in, Buffers& out) {
                  f.gehrd(w, kBatch, n, in[0], out[0], out[1], out[2], nullptr);
                });
  };
  // The imaginary parts are a result of their own only for a real matrix.
  constexpr size_t kParts = std::is_same_v<T, R> ? 1 : 0;
  library.gees = [&f, denormals](const Dense& a) {
    const size_t n = a.rows;
    return Call(
        denormals, kSpace.Schur(n), {In<T>(a)},
        {Out<T>(n, n), Out<T>(n, n), Out<T>(n), Out<T>(n, kParts), Out<int32_t>(), Out<int32_t>()},
        [&](W w, Buffers& in, Buffers& out) {
          f.gees(w, kBatch, n, true, in[0], out[0], out[1], out[2], out[3], out[4], out[5],
                 nullptr);
        });
  };
  library.geev = [&f, denormals](const Dense& a) {
    const size_t n = a.rows;
    return Call(denormals, kSpace.GeneralEigen(n), {In<T>(a)},
                {Out<T>(n), Out<T>(n, kParts), Out<C>(n, n), Out<C>(n, n), Out<int32_t>()},
                [&](W w, Buffers& in, Buffers& out) {
                  f.geev(w, kBatch, n, true, true, in[0], out[0], out[1], out[2], out[3], out[4],
                         nullptr);
                });
  };
  static constexpr auto kSystem = [](const Dense& a, const Dense& b) {
    return Buffers{In<T>(DiagonalOf(a, -1)), In<T>(DiagonalOf(a, 0)), In<T>(DiagonalOf(a, 1)),
                   In<T>(b)};
  };
  library.gtsv = [&f, denormals](const Dense& a, const Dense& b) {
    const size_t n = a.rows;
    return Call(denormals, 0, kSystem(a, b),
                {Out<T>(n), Out<T>(n), Out<T>(n), Out<T>(n, b.cols), Out<int32_t>()},
                [&](W w, Buffers& in, Buffers& out) {
                  f.gtsv(w, kBatch, n, b.cols, in[0], in[1], in[2], in[3], out[0], out[1], out[2],
                         out[3], out[4], nullptr);
                });
  };
  library.perturbed_gtsv = [&f, denormals](const Dense& a, const Dense& b) {
    return Call(denormals, kSpace.PerturbedTridiagonal(a.rows), kSystem(a, b),
                {Out<T>(a.rows, b.cols)}, [&](W w, Buffers& in, Buffers& out) {
                  f.perturbed_gtsv(w, kBatch, a.rows, b.cols, in[0], in[1], in[2], in[3], out[0],
                                   nullptr);
                });
  };
  return library;
}

}  // namespace

const std::vector<Library>& Libraries() {
  static const std::vector<Library> kLibraries = [] {
    std::vector<Library> libraries;
    const auto add = [&](const auto& targets, const std::string& type_name) {
      for (const auto& routines : targets) {
        libraries.push_back(Adapt(routines, type_name, Denormals::kFlush));
      }
      libraries.push_back(Adapt(targets.front(), type_name, Denormals::kKeep));
    };
    add(GetAllRoutines().f32, "f32");
    add(GetAllRoutines().f64, "f64");
    add(GetAllRoutines().c64, "c64");
    add(GetAllRoutines().c128, "c128");
    return libraries;
  }();
  return kLibraries;
}

}  // namespace hlo2cpp::runtime
