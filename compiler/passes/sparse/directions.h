// Follows the directions of a derivative through a computation. `jacfwd` and `jacrev` apply one
// linear function to each row of an identity matrix, the seed. So every tangent has a dimension of
// directions, along which it is linear in the seed and all coefficients are the same.
#ifndef HLO2CPP_COMPILER_PASSES_SPARSE_DIRECTIONS_H_
#define HLO2CPP_COMPILER_PASSES_SPARSE_DIRECTIONS_H_

#include <optional>
#include <vector>

#include "compiler/passes/analysis/sparsity.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace hlo2cpp {

// The nonzeros of each sparse constant of floats, in any computation.
using Seeds = llvm::DenseMap<const Instruction*, Pattern>;
Seeds FindSeeds(const Module& module);

// The seeds whose dimension `dim` has `count` indices are taken to have a direction at each.
struct SeedChoice {
  int64_t dim;
  int64_t count;
  // Those that are written out, or else those that iotas make. A model's own sparse matrices are
  // mostly the former, and JAX's seeds are the latter.
  bool are_literals;
  auto Fields() const { return std::tie(dim, count, are_literals); }
};

class Directions {
 public:
  // It subtracts the instructions that it visits from `budget`, and enters no loop without any.
  Directions(const Computation& computation, const Seeds& seeds, SeedChoice choice,
             const Sparsity& sparsity, int64_t& budget);

  // The dimension of directions, if a result of `op` is a seed or a tangent.
  std::optional<int64_t> Of(const Instruction& op, int result = 0) const;
  // Whether tangents go through this loop or conditional. If so, nothing else in it reads them.
  bool Enters(const Instruction& op) const { return entered_.contains(&op); }
  // The tangents that the computation returns, or that something other than a tangent reads.
  llvm::ArrayRef<Instruction*> exits() const { return exits_.getArrayRef(); }

 private:
  // Each may give way to a later one, as a loop's state does.
  enum class Kind : uint8_t { kZero, kTangent, kOther };
  struct Role {
    Kind kind = Kind::kOther;
    int64_t dim = 0;       // Of a tangent's directions.
    uint64_t uniform = 0;  // A bit for each dimension along which the array repeats itself.
    auto Fields() const { return std::tie(kind, dim, uniform); }
  };
  using Roles = llvm::SmallVector<Role, 1>;
  using Exits = llvm::SetVector<Instruction*>;

  static Role Join(Role a, Role b);
  const Role& RoleOf(const Instruction* array) const { return roles_.find(array)->second[0]; }
  Roles Visit(const Computation& computation, llvm::ArrayRef<Role> arguments, Exits& exits);
  Role OfArray(const Instruction& op) const;
  uint64_t UniformDims(const Instruction& op) const;
  bool IsUniformAlong(const Instruction& op, size_t operand, int64_t dim) const;
  std::optional<Roles> OfCallees(const Instruction& op);

  const Seeds& seeds_;
  const SeedChoice choice_;
  const Computation& outermost_;
  const Sparsity& sparsity_;
  int64_t& budget_;
  llvm::DenseMap<const Instruction*, Roles> roles_;
  llvm::DenseSet<const Instruction*> entered_;
  Exits exits_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_SPARSE_DIRECTIONS_H_
