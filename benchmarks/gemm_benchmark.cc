// Times the runtime's matrix products on one core, beside OpenBLAS and oneDNN, and prints a table.
//
//   cmake --build build --target gemm_benchmark
//   OMP_NUM_THREADS=1 build/benchmarks/gemm_benchmark libopenblas.so.0 libdnnl.so
//
// For AVX2, build it by hand with -march=haswell -maes, and set OPENBLAS_CORETYPE=Haswell and
// ONEDNN_MAX_CPU_ISA=AVX2.
#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <limits>
#include <type_traits>
#include <vector>

#include "hwy/aligned_allocator.h"
#include "runtime/gemm/blocked-inl.h"
#include "runtime/gemm/dot_products-inl.h"
#include "runtime/gemm/plan.h"

namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace {

template <typename T>
using CblasGemm = void(int order, int transpose_a, int transpose_b, int m, int n, int k, T alpha,
                       const T* a, int a_stride, const T* b, int b_stride, T beta, T* c,
                       int c_stride);
using DnnlGemm = int(char transpose_a, char transpose_b, int64_t m, int64_t n, int64_t k,
                     float alpha, const float* a, int64_t a_stride, const float* b,
                     int64_t b_stride, float beta, float* c, int64_t c_stride);
constexpr int kRowMajor = 101, kAsIs = 111, kTransposed = 112;

struct Libraries {
  void* openblas;
  void* onednn;
};

using Contender = std::function<void()>;

// The least seconds that each takes. They alternate, so that a busy spell slows them all.
std::vector<double> Race(const std::vector<Contender>& contenders) {
  using Clock = std::chrono::steady_clock;
  constexpr int kRounds = 5;
  constexpr std::chrono::milliseconds kTurn(10);
  std::vector<double> best(contenders.size(), std::numeric_limits<double>::infinity());
  for (int round = 0; round < kRounds; ++round) {
    for (size_t i = 0; i < contenders.size(); ++i) {
      for (const auto end = Clock::now() + kTurn; Clock::now() < end;) {
        const auto start = Clock::now();
        contenders[i]();
        best[i] = std::min(best[i], std::chrono::duration<double>(Clock::now() - start).count());
      }
    }
  }
  return best;
}

// Does float multiply-adds of which none waits for another or for memory, and returns how many.
size_t RunAtPeak() {
  constexpr size_t kChains = 12, kSteps = 1 << 18;
  const hn::ScalableTag<float> d;
  volatile float opaque = 1;
  const auto factor = hn::Set(d, static_cast<float>(opaque));
  hn::Vec<decltype(d)> chains[kChains];
  for (auto& chain : chains) chain = hn::Set(d, static_cast<float>(opaque));
  for (size_t step = 0; step < kSteps; ++step) {
    HWY_UNROLL(12)
    for (auto& chain : chains) chain = hn::MulAdd(chain, factor, factor);
  }
  for (const auto& chain : chains) opaque = hn::GetLane(hn::Min(chain, factor));
  return kChains * kSteps * hn::Lanes(d);
}

template <typename T>
hwy::AlignedFreeUniquePtr<T[]> Filled(size_t size) {
  auto array = hwy::AllocateAligned<T>(size);
  for (size_t i = 0; i < size; ++i) array[i] = static_cast<T>(i % 17) / 16;
  return array;
}

// Multiplies m by n with n by n, and prints a row of the table.
template <typename T>
void Compare(const Libraries& libraries, int m, int n, bool transposed) {
  constexpr bool kFloat = std::is_same_v<T, float>;
  const size_t rows = m, side = n;
  const GemmShape shape{1,        rows,         side,
                        side,     {0, side, 1}, {0, transposed ? 1 : side, transposed ? side : 1},
                        {0, side}};
  const GemmStrategy strategy = ChooseGemmStrategy(shape, sizeof(T), sizeof(T), sizeof(T));
  const auto a = Filled<T>(rows * side), b = Filled<T>(side * side), c = Filled<T>(rows * side);
  const auto scratch = hwy::AllocateAligned<std::byte>(
      GemmScratch(strategy, shape, sizeof(T), sizeof(T), sizeof(T)).per_worker);
  const auto ours = strategy == GemmStrategy::kBlocked ? &Gemm<GemmStrategy::kBlocked, T, T, T>
                                                       : &Gemm<GemmStrategy::kDotProducts, T, T, T>;
  auto* openblas = reinterpret_cast<CblasGemm<T>*>(
      dlsym(libraries.openblas, kFloat ? "cblas_sgemm" : "cblas_dgemm"));
  std::vector<Contender> contenders = {
      [&] { ours(Workers(scratch.get()), shape, a.get(), b.get(), c.get(), nullptr, {}); },
      [&] {
        openblas(kRowMajor, kAsIs, transposed ? kTransposed : kAsIs, m, n, n, 1, a.get(), n,
                 b.get(), n, 0, c.get(), n);
      }};
  if constexpr (kFloat) {  // oneDNN has no double product.
    auto* onednn = reinterpret_cast<DnnlGemm*>(dlsym(libraries.onednn, "dnnl_sgemm"));
    contenders.emplace_back([&, onednn] {
      onednn('N', transposed ? 'T' : 'N', m, n, n, 1, a.get(), n, b.get(), n, 0, c.get(), n);
    });
  }
  contenders.emplace_back(RunAtPeak);
  const std::vector<double> seconds = Race(contenders);
  const double peak = static_cast<double>(RunAtPeak()) / seconds.back();
  const double at_peak = static_cast<double>(rows * side * side) / (kFloat ? peak : peak / 2);
  std::printf("| %s %d x %d x %d%s | %.2f | %.0f%% | %.2f | ", kFloat ? "f32" : "f64", m, n, n,
              transposed ? ", b transposed" : "", seconds[0] * 1e3, 100 * at_peak / seconds[0],
              seconds[1] / seconds[0]);
  if (kFloat) std::printf("%.2f ", seconds[2] / seconds[0]);
  std::printf("|\n");
}

void CompareAll(const Libraries& libraries) {
  std::printf("%s\n\n", hwy::TargetName(HWY_TARGET));
  std::printf("| Product | ms | Of peak | Speedup over OpenBLAS | Over oneDNN |\n");
  std::printf("|---|---|---|---|---|\n");
  for (int n = 256; n <= 2048; n *= 2) Compare<float>(libraries, n, n, false);
  for (int n = 256; n <= 2048; n *= 2) Compare<double>(libraries, n, n, false);
  for (const bool transposed : {false, true}) {
    for (const int m : {8, 16, 40}) Compare<float>(libraries, m, 4096, transposed);
  }
}

}  // namespace
}  // namespace hlo2cpp::runtime::HWY_NAMESPACE

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fprintf(stderr, "usage: %s OPENBLAS_LIBRARY ONEDNN_LIBRARY\n", argv[0]);
    return 2;
  }
  void* openblas = dlopen(argv[1], RTLD_NOW);
  void* onednn = openblas == nullptr ? nullptr : dlopen(argv[2], RTLD_NOW);
  if (onednn == nullptr) {
    std::fprintf(stderr, "error: %s\n", dlerror());
    return 1;
  }
  hlo2cpp::runtime::HWY_NAMESPACE::CompareAll({openblas, onednn});
}
