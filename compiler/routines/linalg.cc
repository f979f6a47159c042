#include "compiler/routines/linalg.h"

#include <algorithm>
#include <optional>
#include <string>

#include "compiler/routines/linalg_call.h"

namespace hlo2cpp {
namespace {

std::string SideName(bool left) {
  return left ? "rt::MatrixSide::kLeft" : "rt::MatrixSide::kRight";
}

std::string TriangleName(bool lower) {
  return lower ? "rt::MatrixTriangle::kLower" : "rt::MatrixTriangle::kUpper";
}

std::string OpName(Transposition op) {
  if (op == Transposition::kNone) return "rt::MatrixOp::kNone";
  return op == Transposition::kTranspose ? "rt::MatrixOp::kTranspose" : "rt::MatrixOp::kAdjoint";
}

bool ReadsLower(LinalgCall& call) { return call.Choice("uplo", "LU") == 0; }

void AddVectorsFlag(LinalgCall& call, llvm::StringRef name, llvm::StringRef key) {
  call.AddSetting(FlagSetting(name.str(), call.Choice(key, "VN") == 0));
}

void AddRowsAndColumns(LinalgCall& call) {
  call.AddSize("rows", 'm');
  call.AddSize("cols", 'n');
}

void DescribeCholesky(LinalgCall& call) {
  const auto* triangle = call.instruction().GetIf<Triangle>();
  call.AddMatrixSizes({{"n", 'n'}});
  call.AddTemplateArgument(TriangleName(triangle != nullptr ? triangle->lower : ReadsLower(call)));
  call.SetWorkspace(call.workspace().Cholesky(call.Bound('n')));
  call.ConsiderLanes({{call.Size('n'), call.Size('n')}});
}

Triangle SolveOptions(LinalgCall& call) {
  if (const auto* triangle = call.instruction().GetIf<Triangle>()) return *triangle;
  constexpr Transposition kOps[] = {Transposition::kNone, Transposition::kTranspose,
                                    Transposition::kAdjoint};
  return {ReadsLower(call), call.Choice("side", "LR") == 0, call.Choice("diag", "UN") == 0,
          kOps[call.Choice("trans_x", "NTC")]};
}

void DescribeTriangularSolve(LinalgCall& call) {
  const Triangle options = SolveOptions(call);
  const Extent order = call.Size(options.left_side ? 'm' : 'n');
  const Extent systems = call.Size(options.left_side ? 'n' : 'm');
  call.Require(call.Size('a') == order, "a triangle of order " + order.ToString());
  call.AddMatrixSizes({{"rows", 'm'}, {"cols", 'n'}});
  call.AddTemplateArgument(SideName(options.left_side));
  call.AddTemplateArgument(TriangleName(options.lower));
  call.AddTemplateArgument(OpName(options.transpose_a));
  call.AddTemplateArgument(options.unit_diagonal ? "rt::MatrixDiagonal::kUnit"
                                                 : "rt::MatrixDiagonal::kStored");
  call.SetWorkspace(call.workspace().TriangularSolve(order.max(), systems.max()));
  call.ConsiderLanes({{order, order}, {order, systems}});
}

void DescribeLu(LinalgCall& call) {
  call.AddMatrixSizes({{"rows", 'm'}, {"cols", 'n'}});
  call.SetWorkspace(call.workspace().Lu(call.Bound('m'), call.Bound('n')));
  call.ConsiderLanes({{call.Size('m'), call.Size('n')}});
}

void DescribeQr(LinalgCall& call) {
  AddRowsAndColumns(call);
  call.SetWorkspace(call.workspace().Qr(call.Bound('m'), call.Bound('n')));
}

void DescribeFormQ(LinalgCall& call) {
  call.Require(IsAtMost(call.Size('n'), call.Size('m')), "no more columns than rows");
  call.Require(IsAtMost(call.Size('r'), call.Size('n')), "no more reflectors than columns");
  AddRowsAndColumns(call);
  call.AddSize("reflectors", 'r');
  call.SetWorkspace(call.workspace().FormQ(call.Bound('m'), call.Bound('n')));
}

void DescribeApplyQ(LinalgCall& call) {
  const bool left = call.Flag("left");
  const Extent order = call.Size(left ? 'm' : 'n');
  call.Require(call.Size('a') == order, "reflectors of length " + order.ToString());
  call.Require(IsAtMost(call.Size('r'), Min(call.Size('a'), call.Size('b'))),
               "no more reflectors than its first operand has rows or columns");
  AddRowsAndColumns(call);
  call.AddSize("packed_cols", 'b');
  call.AddSize("reflectors", 'r');
  call.AddSetting(SideName(left));
  call.AddSetting(OpName(call.Flag("transpose") ? Transposition::kAdjoint : Transposition::kNone));
  call.SetWorkspace(call.workspace().Qr(order.max(), call.Bound(left ? 'n' : 'm')));
}

void DescribeSvd(LinalgCall& call) {
  constexpr llvm::StringLiteral kModes = "NSA";
  const char mode = kModes[call.Choice("mode", kModes)];
  const Extent rows = call.Size('m');
  const Extent cols = call.Size('n');
  const bool with_vectors = mode != 'N';
  // Vectors that are not computed still have a shape, which may be either.
  const bool full = with_vectors ? mode == 'A' : call.Size('u') != call.Size('v');
  const Extent u_cols = full ? rows : Min(rows, cols);
  const Extent vt_rows = full ? cols : Min(rows, cols);
  call.Require(call.Size('u') == u_cols, u_cols.ToString() + " columns in U for its mode");
  call.Require(call.Size('v') == vt_rows, vt_rows.ToString() + " rows in Vt for its mode");
  AddRowsAndColumns(call);
  call.AddSetting(full ? "rt::SingularVectors::kFull" : "rt::SingularVectors::kThin");
  call.AddSetting(FlagSetting("with_vectors", with_vectors));
  call.SetWorkspace(call.workspace().Svd(rows.max(), cols.max(), full && with_vectors));
}

void DescribeHermitianEigen(LinalgCall& call) {
  call.AddSize("n", 'n');
  call.AddSetting(TriangleName(ReadsLower(call)));
  AddVectorsFlag(call, "with_vectors", "mode");
  call.SetWorkspace(call.workspace().HermitianEigen(call.Bound('n')));
}

void DescribeGeneralEigen(LinalgCall& call) {
  call.AddSize("n", 'n');
  AddVectorsFlag(call, "with_left", "compute_left");
  AddVectorsFlag(call, "with_right", "compute_right");
  call.SetWorkspace(call.workspace().GeneralEigen(call.Bound('n')));
}

void DescribeSchur(LinalgCall& call) {
  call.Choice("sort", "N");
  call.AddSize("n", 'n');
  AddVectorsFlag(call, "with_vectors", "mode");
  call.SetWorkspace(call.workspace().Schur(call.Bound('n')));
}

void DescribeHessenberg(LinalgCall& call) {
  const Extent n = call.Size('n');
  call.Require(call.Integer("low") == 1 && call.Integer("high") == n,
               "low = 1 and high = " + n.ToString() + ": only a whole matrix can be reduced");
  call.AddSize("n", 'n');
  call.SetWorkspace(call.workspace().Reduction(n.max()));
}

void DescribeTridiagonalForm(LinalgCall& call) {
  call.AddSize("n", 'n');
  call.AddSetting(TriangleName(ReadsLower(call)));
  call.SetWorkspace(call.workspace().Reduction(call.Bound('n')));
}

void DescribePerturbedSolve(LinalgCall& call) {
  AddRowsAndColumns(call);
  call.SetWorkspace(call.workspace().PerturbedTridiagonal(call.Bound('m')));
}

struct Entry {
  llvm::StringLiteral name;
  TypeKinds kinds;
  llvm::StringLiteral operands;  // See LinalgCall::Match.
  llvm::StringLiteral results;
  llvm::StringLiteral header;
  llvm::StringLiteral function;
  void (*describe)(LinalgCall&);
};

constexpr TypeKinds kReal = kFloatKind, kComplex = kComplexKind, kBoth = kReal | kComplex;

// clang-format off
// Opcodes, and targets whose name is the same for every element type.
constexpr Entry kUntypedEntries[] = {
    {"cholesky", kBoth, "T[n,n]", "T[n,n]", "cholesky", "Cholesky", DescribeCholesky},
    {"triangular-solve", kBoth, "T[a,a] T[m,n]", "T[m,n]", "triangular_solve", "Trsm", DescribeTriangularSolve},
    {"tridiagonal_solve_perturbed_ffi", kBoth, "T[m] T[m] T[m] T[m,n]", "T[m,n]", "tridiagonal_solve", "PerturbedGtsv", DescribePerturbedSolve},
};

// The targets lapack_<type><name>_ffi.
constexpr Entry kLapackEntries[] = {
    // name   types     operands                 results                               header               function
    {"potrf", kBoth,    "T[n,n]",                "T[n,n] s32[]",                       "cholesky",          "Potrf", DescribeCholesky},
    {"getrf", kBoth,    "T[m,n]",                "T[m,n] s32[k] s32[]",                "lu",                "Getrf", DescribeLu},
    {"trsm",  kBoth,    "T[a,a] T[m,n]",         "T[m,n]",                             "triangular_solve",  "Trsm",  DescribeTriangularSolve},
    {"geqrf", kBoth,    "T[m,n]",                "T[m,n] T[k]",                        "qr",                "Geqrf", DescribeQr},
    {"geqp3", kBoth,    "T[m,n] s32[n]",         "T[m,n] s32[n] T[k]",                 "qr",                "Geqp3", DescribeQr},
    {"orgqr", kReal,    "T[m,n] T[r]",           "T[m,n]",                             "qr",                "Orgqr", DescribeFormQ},
    {"ungqr", kComplex, "T[m,n] T[r]",           "T[m,n]",                             "qr",                "Orgqr", DescribeFormQ},
    {"ormqr", kReal,    "T[a,b] T[r] T[m,n]",    "T[m,n]",                             "qr",                "Ormqr", DescribeApplyQ},
    {"unmqr", kComplex, "T[a,b] T[r] T[m,n]",    "T[m,n]",                             "qr",                "Ormqr", DescribeApplyQ},
    {"gesdd", kBoth,    "T[m,n]",                "T[m,n] R[k] T[m,u] T[v,n] s32[]",    "svd",               "Gesvd", DescribeSvd},
    {"gesvd", kBoth,    "T[m,n]",                "T[m,n] R[k] T[m,u] T[v,n] s32[]",    "svd",               "Gesvd", DescribeSvd},
    {"syevd", kReal,    "T[n,n]",                "T[n,n] R[n] s32[]",                  "hermitian_eigen",   "Syev",  DescribeHermitianEigen},
    {"heevd", kComplex, "T[n,n]",                "T[n,n] R[n] s32[]",                  "hermitian_eigen",   "Syev",  DescribeHermitianEigen},
    {"sytrd", kReal,    "T[n,n]",                "T[n,n] R[n] R[p] T[p] s32[]",        "tridiagonal_form",  "Sytrd", DescribeTridiagonalForm},
    {"hetrd", kComplex, "T[n,n]",                "T[n,n] R[n] R[p] T[p] s32[]",        "tridiagonal_form",  "Sytrd", DescribeTridiagonalForm},
    {"gehrd", kBoth,    "T[n,n]",                "T[n,n] T[p] s32[]",                  "hessenberg",        "Gehrd", DescribeHessenberg},
    {"gees",  kReal,    "T[n,n]",                "T[n,n] T[n,n] T[n] T[n] s32[] s32[]", "schur",            "Gees",  DescribeSchur},
    {"gees",  kComplex, "T[n,n]",                "T[n,n] T[n,n] T[n] s32[] s32[]",     "schur",             "Gees",  DescribeSchur},
    {"geev",  kReal,    "T[n,n]",                "T[n] T[n] C[n,n] C[n,n] s32[]",      "general_eigen",     "Geev",  DescribeGeneralEigen},
    {"geev",  kComplex, "T[n,n]",                "T[n] T[n,n] T[n,n] s32[]",           "general_eigen",     "Geev",  DescribeGeneralEigen},
    {"gtsv",  kBoth,    "T[m] T[m] T[m] T[m,n]", "T[m] T[m] T[m] T[m,n] s32[]",        "tridiagonal_solve", "Gtsv",  AddRowsAndColumns},
};
// clang-format on

struct TypedEntry {
  const Entry* entry;
  ElementType type;
};

std::optional<TypedEntry> FindLapackEntry(llvm::StringRef target) {
  constexpr ElementType kTypes[] = {ElementType::kF32, ElementType::kF64, ElementType::kC64,
                                    ElementType::kC128};
  if (!target.consume_front("lapack_") || !target.consume_back("_ffi") || target.empty()) return {};
  const size_t type = llvm::StringRef("sdcz").find(target.front());
  if (type == llvm::StringRef::npos) return {};
  for (const Entry& entry : kLapackEntries) {
    if (entry.name == target.drop_front() && (entry.kinds & Info(kTypes[type]).kind) != 0) {
      return TypedEntry{&entry, kTypes[type]};
    }
  }
  return {};
}

std::optional<TypedEntry> FindEntry(const Instruction& instruction) {
  const auto* call = instruction.GetIf<CustomCall>();
  const llvm::StringRef name =
      call != nullptr ? llvm::StringRef(call->target) : Name(instruction.opcode);
  for (const Entry& entry : kUntypedEntries) {
    const bool names_target = entry.name.contains("_ffi");
    if (entry.name == name && names_target == (call != nullptr)) {
      return TypedEntry{&entry, instruction.type()};
    }
  }
  return FindLapackEntry(name);
}

}  // namespace

bool IsLinalgRoutine(const Instruction& instruction) { return FindEntry(instruction).has_value(); }

std::vector<std::string> LinalgTargets() {
  std::vector<std::string> targets;
  for (const Entry& entry : kUntypedEntries) {
    if (entry.name.contains("_ffi")) targets.push_back(entry.name.str());
  }
  for (const Entry& entry : kLapackEntries) {
    for (const char type : llvm::StringRef(entry.kinds == kBoth   ? "sdcz"
                                           : entry.kinds == kReal ? "sd"
                                                                  : "cz")) {
      targets.push_back("lapack_" + (type + entry.name.str()) + "_ffi");
    }
  }
  return targets;
}

llvm::Expected<Routine> DescribeLinalg(const Instruction& instruction) {
  const auto [entry, type] = FindEntry(instruction).value();
  LinalgCall call(instruction, type);
  call.Match(entry->operands, entry->results);
  if (!call.failed()) entry->describe(call);
  return call.Finish(entry->header, entry->function);
}

}  // namespace hlo2cpp
