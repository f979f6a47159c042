// cholesky, triangular-solve and the LAPACK custom calls, applied to each matrix of a batch.
#include <algorithm>
#include <limits>
#include <map>

#include "compiler/eval/elimination.h"
#include "compiler/eval/householder.h"
#include "compiler/eval/jacobi.h"
#include "compiler/eval/ops.h"
#include "compiler/eval/wide.h"
#include "compiler/hlo/calls/ffi_config.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp::eval {
namespace {

template <typename T>
using Matrices = std::vector<Matrix<T>>;

// Calls kernel(operands, results) for each member of the batch, with results that start as zeros.
// Pivots and statuses travel as matrices of T too.
template <typename T, typename Kernel>
Results RunBatchIn(const Instruction& instruction, Operands operands, int64_t batch_rank,
                   Kernel kernel) {
  const auto member_of = [&](const Shape& shape) {
    const auto size = [&](int64_t dim) { return dim < shape.rank() ? shape.dim(dim).value() : 1; };
    return Matrix<T>(size(batch_rank), size(batch_rank + 1));
  };
  const std::vector<Shape> shapes = instruction.shape.Leaves();
  std::vector<std::vector<T>> inputs;
  for (const Literal* operand : operands) inputs.push_back(Widen<T>(*operand));
  std::vector<std::vector<T>> outputs(shapes.size());
  const Dims sizes = operands[0]->dims();
  for (int64_t member = 0, count = Product(llvm::ArrayRef<int64_t>(sizes).take_front(batch_rank));
       member < count; ++member) {
    Matrices<T> in;
    for (size_t k = 0; k < operands.size(); ++k) {
      std::vector<T>& values = in.emplace_back(member_of(operands[k]->shape())).values();
      std::copy_n(inputs[k].data() + member * values.size(), values.size(), values.begin());
    }
    Matrices<T> out;
    for (const Shape& shape : shapes) out.push_back(member_of(shape));
    kernel(in, out);
    for (size_t k = 0; k < shapes.size(); ++k) llvm::append_range(outputs[k], out[k].values());
  }
  Results results;
  for (size_t k = 0; k < shapes.size(); ++k) results.push_back(Narrow(shapes[k], outputs[k]));
  return results;
}

template <typename Kernel>
Results RunBatch(const Instruction& instruction, Operands operands, int64_t batch_rank,
                 Kernel kernel) {
  return IsComplex(operands[0]->type())
             ? RunBatchIn<Complex>(instruction, operands, batch_rank, kernel)
             : RunBatchIn<Real>(instruction, operands, batch_rank, kernel);
}

template <typename T>
bool IsFinite(const Matrix<T>& a) {
  return llvm::all_of(a.values(), [](T value) { return std::isfinite(PivotSize(value)); });
}

template <typename T>
void FillWithNan(Matrix<T>& a) {
  // In both parts, if it has two.
  std::fill(a.values().begin(), a.values().end(), T(1) * std::numeric_limits<Real>::quiet_NaN());
}

// A failed factorisation is all NaN. Otherwise the other triangle is zero.
template <typename T>
Matrix<T> CholeskyFactor(Matrix<T> a, bool lower) {
  const bool failed = FactorCholesky(a, lower) != 0;
  auto factor = Matrix<T>::Of(a.rows(), a.rows(), [&](int64_t i, int64_t j) {
    return (lower ? i >= j : i <= j) ? a(i, j) : T(0);
  });
  if (failed) FillWithNan(factor);
  return factor;
}

// A LAPACK call's backend_config, such as `{side = 76 : ui8, left = true}`.
class Options {
 public:
  explicit Options(const Instruction& call) : call_(call) {}

  // Both are false for an option that is absent. A letter is written as its ASCII code.
  bool Has(llvm::StringRef key, int64_t number) const {
    return llvm::expectedToOptional(FfiInteger(call_, key)) == number;
  }
  bool IsTrue(llvm::StringRef key) const {
    return llvm::expectedToOptional(FfiBool(call_, key)) == true;
  }
  bool lower() const { return Has("uplo", 'L'); }
  bool left() const { return Has("side", 'L') || IsTrue("left"); }

  Triangle triangle() const {
    Triangle triangle{lower(), left(), Has("diag", 'U')};
    if (Has("trans_x", 'T')) triangle.transpose_a = Transposition::kTranspose;
    if (Has("trans_x", 'C')) triangle.transpose_a = Transposition::kAdjoint;
    return triangle;
  }

 private:
  const Instruction& call_;
};

// clang-format off
enum class Routine : uint8_t {
  kGehrd, kGeqp3, kGeqrf, kGesdd, kGetrf, kGtsv, kOrgqr, kOrmqr, kPotrf, kSyevd, kSytrd, kTrsm,
};
// clang-format on

struct Signature {
  Routine routine;
  llvm::StringLiteral real_name;
  llvm::StringLiteral complex_name;
  // The dimensions after the batch of each operand and then each result, a letter for a size. See
  // SizesAreRelated.
  llvm::StringLiteral operands;
  llvm::StringLiteral results;
};

constexpr Signature kSignatures[] = {
    {Routine::kGehrd, "gehrd", "gehrd", "nn", "nn,e,"},
    {Routine::kGeqp3, "geqp3", "geqp3", "mn,n", "mn,n,k"},
    {Routine::kGeqrf, "geqrf", "geqrf", "mn", "mn,k"},
    {Routine::kGesdd, "gesdd", "gesdd", "mn", "mn,k,mu,vn,"},
    {Routine::kGesdd, "gesvd", "gesvd", "mn", "mn,k,mu,vn,"},
    {Routine::kGetrf, "getrf", "getrf", "mn", "mn,k,"},
    {Routine::kGtsv, "gtsv", "gtsv", "m,m,m,mn", "m,m,m,mn,"},
    {Routine::kOrgqr, "orgqr", "ungqr", "mn,r", "mn"},
    {Routine::kOrmqr, "ormqr", "unmqr", "sc,r,mn", "mn"},
    {Routine::kPotrf, "potrf", "potrf", "nn", "nn,"},
    {Routine::kSyevd, "syevd", "heevd", "nn", "nn,n,"},
    {Routine::kSytrd, "sytrd", "hetrd", "nn", "nn,n,e,e,"},
    {Routine::kTrsm, "trsm", "trsm", "ss,mn", "mn"},
};

const Signature* SignatureOf(const Instruction& call) {
  llvm::StringRef name = call.Get<CustomCall>().target;
  if (!name.consume_front("lapack_") || !name.consume_back("_ffi")) return nullptr;
  const bool is_real = name.consume_front("s") || name.consume_front("d");
  if (!is_real && !name.consume_front("c") && !name.consume_front("z")) return nullptr;
  for (const Signature& signature : kSignatures) {
    if (name == (is_real ? signature.real_name : signature.complex_name)) return &signature;
  }
  return nullptr;
}

int64_t BatchRank(const Instruction& call, const Signature& signature) {
  return call.operand(0)->shape.rank() -
         static_cast<int64_t>(signature.operands.split(',').first.size());
}

using Sizes = std::map<char, int64_t>;

// Whether the shapes fit the letters, each letter having one size, which is recorded.
bool BindSizes(llvm::StringRef letters, llvm::ArrayRef<Shape> shapes, const Dims& batch,
               Sizes& sizes) {
  llvm::SmallVector<llvm::StringRef, 5> words;
  letters.split(words, ',');
  if (words.size() != shapes.size()) return false;
  for (size_t k = 0; k < shapes.size(); ++k) {
    if (!shapes[k].is_array() || shapes[k].dims().size() != batch.size() + words[k].size()) {
      return false;
    }
    Dims expected = batch;
    for (char letter : words[k]) {
      expected.push_back(
          sizes.emplace(letter, shapes[k].dims().values()[expected.size()]).first->second);
    }
    if (shapes[k].dims().values() != expected) return false;
  }
  return true;
}

bool SizesAreRelated(Sizes sizes, const Options& options) {
  const int64_t m = sizes['m'];
  const int64_t n = sizes['n'];
  const int64_t k = std::min(m, n);
  // Singular vectors that are not computed may have either shape.
  const bool is_thin = options.Has("mode", 'N') ? sizes.count('u') != 0 && sizes['u'] == sizes['v']
                                                : options.Has("mode", 'S');
  const Sizes derived = {{'e', std::max<int64_t>(n - 1, 0)},
                         {'k', k},
                         {'s', options.left() ? m : n},
                         {'u', is_thin ? k : m},
                         {'v', is_thin ? k : n}};
  for (const auto& [letter, size] : derived) {
    if (sizes.emplace(letter, size).first->second != size) return false;
  }
  // There are no more reflectors than the packed matrix has room for.
  return sizes['r'] <= (sizes.count('c') != 0 ? std::min(sizes['s'], sizes['c']) : k);
}

template <typename T>
void Tridiagonalise(bool lower, Matrices<T>& out) {
  // The upper triangle is reduced from its last column, as the mirror image of the lower one.
  if (!lower) out[0] = out[0].Reversed();
  ReduceToTridiagonal(out[0], out[1], out[2], out[3]);
  if (lower) return;
  for (Matrix<T>& result : out) result = result.Reversed();
}

template <typename T>
void RunRoutine(Routine routine, const Options& options, const Matrices<T>& in, Matrices<T>& out) {
  const auto set_info = [&](int64_t info) { out.back()(0) = static_cast<Real>(info); };
  const auto refuse = [&](int64_t info) {
    llvm::for_each(out, FillWithNan<T>);
    set_info(info);
  };
  const Matrix<T>& a = in[0];
  out[0] = a;
  switch (routine) {
    case Routine::kGehrd:
      return ReduceToHessenberg(out[0], out[1]);
    case Routine::kGeqp3:
      out[1] = in[1];
      return FactorPivotedQr(out[0], out[1], out[2]);
    case Routine::kGeqrf:
      return FactorQr(out[0], out[1]);
    case Routine::kGesdd:
      return IsFinite(a) ? DecomposeSingular(a, out[1], out[2], out[3]) : refuse(-4);
    case Routine::kGetrf:
      return set_info(FactorLu(out[0], out[1]));
    case Routine::kGtsv:
      out[3] = in[3];
      return set_info(SolveTridiagonal(in[0], in[1], in[2], out[3]));
    case Routine::kOrgqr:
      out[0] = MultiplyByQ(a, in[1], Matrix<T>::Identity(a.rows(), a.columns()), false);
      return;
    case Routine::kOrmqr: {
      const bool adjoint = options.IsTrue("transpose");
      out[0] = options.left() ? MultiplyByQ(a, in[1], in[2], adjoint)
                              : MultiplyByQ(a, in[1], in[2].Adjoint(), !adjoint).Adjoint();
      return;
    }
    case Routine::kPotrf:
      return set_info(FactorCholesky(out[0], options.lower()));
    case Routine::kSyevd: {
      const Matrix<T> hermitian = (options.lower() ? a : a.Adjoint()).MirroredFromLower();
      if (!IsFinite(hermitian)) return refuse(1);
      out[0] = DecomposeHermitian(hermitian, out[1]);
      return;
    }
    case Routine::kSytrd:
      return Tridiagonalise(options.lower(), out);
    case Routine::kTrsm:
      out[0] = SolveTriangular(a, in[1], options.triangle());
      return;
  }
}

}  // namespace

Results Cholesky(const Instruction& instruction, Operands operands) {
  return RunBatch(instruction, operands, instruction.shape.rank() - 2, [&](auto& in, auto& out) {
    out[0] = CholeskyFactor(in[0], instruction.Get<Triangle>().lower);
  });
}

Results TriangularSolve(const Instruction& instruction, Operands operands) {
  return RunBatch(instruction, operands, instruction.shape.rank() - 2, [&](auto& in, auto& out) {
    out[0] = SolveTriangular(in[0], in[1], instruction.Get<Triangle>());
  });
}

bool IsLapackCall(const Instruction& call) {
  const Signature* signature = SignatureOf(call);
  if (signature == nullptr || call.operands.empty() || BatchRank(call, *signature) < 0)
    return false;
  Dims batch = call.operand(0)->shape.dims().values();
  batch.resize(BatchRank(call, *signature));
  std::vector<Shape> operands;
  for (const Instruction* operand : call.operands) operands.push_back(operand->shape);
  const Options options(call);
  Sizes sizes;
  return BindSizes(signature->operands, operands, batch, sizes) &&
         BindSizes(signature->results, call.shape.Leaves(), batch, sizes) &&
         SizesAreRelated(sizes, options) &&
         (signature->routine != Routine::kGehrd ||
          (options.Has("low", 1) && options.Has("high", sizes['n'])));
}

Results LapackCall(const Instruction& call, Operands operands) {
  const Signature& signature = *SignatureOf(call);
  const Options options(call);
  return RunBatch(call, operands, BatchRank(call, signature),
                  [&](auto& in, auto& out) { RunRoutine(signature.routine, options, in, out); });
}

}  // namespace hlo2cpp::eval
