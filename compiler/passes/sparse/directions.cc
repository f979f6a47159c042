#include "compiler/passes/sparse/directions.h"

#include "compiler/hlo/graph/sizes.h"
#include "compiler/hlo/graph/value.h"
#include "compiler/index/index_maps.h"
#include "compiler/index/reach.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/analysis/index_masks.h"
#include "compiler/passes/analysis/reducers.h"
#include "compiler/passes/analysis/zeros.h"
#include "compiler/passes/sparse/element_lists.h"

namespace hlo2cpp {
namespace {

constexpr int64_t kMaxRank = 64;  // The bits of Role::uniform.

// The operands in which, taken together, `op` is linear while the others stay as they are. A
// product is so in either factor, and `factor` chooses.
Dims LinearOperands(const Instruction& op, int64_t factor) {
  const auto sums = [&] {
    return op.shape.is_array() && MonoidOf(*op.callees[0], 0) == Opcode::kAdd;
  };
  switch (op.opcode) {
    case Opcode::kAdd:
    case Opcode::kSubtract:
      return {0, 1};
    case Opcode::kConvert:
    case Opcode::kDivide:
    case Opcode::kNegate:
      return {0};
    case Opcode::kConvolution:
    case Opcode::kDot:
    case Opcode::kMultiply:
      return {factor};
    case Opcode::kSelect:
      return {1, 2};
    case Opcode::kReduce:
    case Opcode::kReduceWindow:
      return sums() ? Dims{0, 1} : Dims();
    case Opcode::kScatter:
      return sums() || IsAssigningScatter(op) ? Dims{0, 2} : Dims();
    default:
      return IsRightHandSide(op, 1) ? Dims{1}
                                    : AllDims(static_cast<int64_t>(MovedOperandCount(op)));
  }
}

}  // namespace

Seeds FindSeeds(const Module& module) {
  Seeds seeds;
  for (const auto& computation : module.computations) {
    for (const auto& op : computation->instructions) {
      if (!op->shape.is_array() || !IsFloat(op->type()) || op->shape.rank() < 2 ||
          !op->shape.is_static())
        continue;
      const Pattern nonzeros = op->literal() != nullptr   ? NonzerosOf(*op->literal())
                               : op->Is(Opcode::kConvert) ? WhereEqual(*op->operand(0))
                                                          : Pattern::Dense();
      if (!nonzeros.is_dense() && 2 * nonzeros.listed() <= op->shape.element_count().value())
        seeds[op.get()] = nonzeros;
    }
  }
  return seeds;
}

Directions::Directions(const Computation& computation, const Seeds& seeds, SeedChoice choice,
                       const Sparsity& sparsity, int64_t& budget)
    : seeds_(seeds),
      choice_(choice),
      outermost_(computation),
      sparsity_(sparsity),
      budget_(budget) {
  const Roles results = Visit(computation, Roles(computation.parameters.size()), exits_);
  for (const auto [result, role] : llvm::zip(ResultsOf(computation), results)) {
    if (role.kind == Kind::kTangent) exits_.insert(result);
  }
  exits_.remove_if([&](const Instruction* exit) { return seeds_.count(exit) != 0; });
}

std::optional<int64_t> Directions::Of(const Instruction& op, int result) const {
  const auto roles = roles_.find(&op);
  if (roles == roles_.end() || roles->second[result].kind != Kind::kTangent) return std::nullopt;
  return roles->second[result].dim;
}

Directions::Role Directions::Join(Role a, Role b) {
  if (a.kind == Kind::kZero || b.kind == Kind::kZero)
    return a.kind == Kind::kZero ? Role{b.kind, b.dim} : Role{a.kind, a.dim};
  return a.kind == b.kind && a.dim == b.dim ? Role{a.kind, a.dim} : Role();
}

Directions::Roles Directions::Visit(const Computation& computation, llvm::ArrayRef<Role> arguments,
                                    Exits& exits) {
  budget_ -= static_cast<int64_t>(computation.instructions.size());
  for (const auto& op : computation.instructions) {
    Roles roles;
    if (const auto* parameter = op->GetIf<ParameterNumber>()) {
      roles = {arguments[parameter->number]};
    } else if (op->Is(Opcode::kGetTupleElement)) {
      roles = {roles_[op->operand(0)][op->Get<TupleIndex>().index]};
    } else if (op->Is(Opcode::kTuple)) {
      for (const Instruction* element : op->operands) roles.push_back(RoleOf(element));
    } else {
      entered_.erase(op.get());
      const std::optional<Roles> through =
          op->GetIf<FlatOperands>() != nullptr ? OfCallees(*op) : std::nullopt;
      if (through) entered_.insert(op.get());
      roles = through                ? *through
              : op->shape.is_array() ? Roles{OfArray(*op)}
                                     : Roles(ResultCount(*op));
      // A dense tangent would need a colour for each direction, so the others stop short of it. In
      // a loop, it may be sparse on each trip.
      if (&computation == &outermost_ && op->shape.is_array() && roles[0].kind == Kind::kTangent &&
          sparsity_.Of(*op).is_dense())
        roles[0] = {};
      for (size_t i = 0; i < op->operands.size(); ++i) {
        if (RoleOf(op->operand(i)).kind != Kind::kTangent) continue;
        const bool is_taken = through
                                  ? op->Is(Opcode::kConditional) || roles[i].kind == Kind::kTangent
                                  : op->shape.is_array() && roles[0].kind == Kind::kTangent;
        if (!is_taken) exits.insert(op->operand(i));
      }
    }
    roles_[op.get()] = std::move(roles);
  }
  return roles_[computation.root];
}

Directions::Role Directions::OfArray(const Instruction& op) const {
  const int64_t rank = op.shape.rank();
  if (rank > kMaxRank || !IsStatic(op)) return {};
  if (seeds_.count(&op) != 0 && op.shape.dim(choice_.dim) == choice_.count &&
      (op.literal() != nullptr) == choice_.are_literals)
    return {Kind::kTangent, choice_.dim};
  const Role other{Kind::kOther, 0, UniformDims(op)};
  if (!IsFloat(op.type())) return other;
  if (IsZeroSplat(op)) return {Kind::kZero, 0, other.uniform};

  const auto kind_of = [&](int64_t operand) { return RoleOf(op.operand(operand)).kind; };
  const Dims linear =
      LinearOperands(op, op.operands.size() == 2 && kind_of(1) < kind_of(0) ? 1 : 0);
  Role role{linear.empty() ? Kind::kOther : Kind::kZero};
  for (const int64_t operand : linear) {
    Role passed = RoleOf(op.operand(operand));
    if (passed.kind == Kind::kTangent) {
      const auto reaches = ReachOf(op, operand);
      int64_t dim = 0;
      while (dim < rank && CarriedDim(op, operand, reaches[dim], dim) != passed.dim) ++dim;
      passed = dim < rank ? Role{Kind::kTangent, dim} : Role();
    }
    role = Join(role, passed);
  }
  if (role.kind != Kind::kTangent) return {role.kind, 0, other.uniform};
  // A zero that is not carried with the directions would have to be put in their order.
  for (const int64_t operand : linear) {
    const Reach reach = ReachOf(op, operand)[role.dim];
    if (reach.dim != Reach::kRepeats && !CarriedDim(op, operand, reach, role.dim)) return other;
  }
  for (const int64_t operand : OtherDims(static_cast<int64_t>(op.operands.size()), linear)) {
    if (kind_of(operand) == Kind::kTangent || !IsUniformAlong(op, operand, role.dim)) return other;
  }
  return role;
}

// Whether what one operand gives to the op is the same at each index of the result's `dim`.
bool Directions::IsUniformAlong(const Instruction& op, size_t operand, int64_t dim) const {
  const Reach reach = ReachOf(op, operand)[dim];
  const std::optional<int64_t> carried = CarriedDim(op, operand, reach, dim);
  return carried ? *carried < kMaxRank && (RoleOf(op.operand(operand)).uniform >> *carried & 1) != 0
                 : reach.dim == Reach::kRepeats;
}

uint64_t Directions::UniformDims(const Instruction& op) const {
  uint64_t uniform = 0;
  if (op.Is(Opcode::kIota)) return ~(uint64_t{1} << op.dimensions()[0]);
  if (op.operands.empty()) return uniform;
  for (int64_t dim = 0; dim < op.shape.rank(); ++dim) {
    size_t operand = 0;
    while (operand < op.operands.size() && IsUniformAlong(op, operand, dim)) ++operand;
    if (operand == op.operands.size() && !op.Is(Opcode::kCustomCall) && !IsControlFlow(op))
      uniform |= uint64_t{1} << dim;
  }
  return uniform;
}

std::optional<Directions::Roles> Directions::OfCallees(const Instruction& op) {
  const bool is_loop = op.Is(Opcode::kWhile);
  Roles arguments;
  for (const Instruction* argument : Arguments(op)) {
    arguments.push_back(RoleOf(argument));
    if (!IsInvariantArgument(op, arguments.size() - 1)) arguments.back().uniform = 0;
  }
  while (budget_ > 0) {
    Exits exits;
    Roles results = is_loop ? arguments : Roles(ResultCount(op), {Kind::kZero});
    std::vector<Roles> returned;
    for (const Computation* callee : op.callees)
      returned.push_back(Visit(*callee, arguments, exits));
    if (is_loop) returned.erase(returned.begin());  // The condition's.
    for (const Roles& roles : returned) {
      for (size_t i = 0; i < results.size(); ++i) {
        if (!is_loop || !IsPassedThrough(op, i)) results[i] = Join(results[i], roles[i]);
      }
    }
    if (is_loop && results != arguments) {
      arguments = std::move(results);
      continue;
    }
    bool is_closed =
        llvm::all_of(exits, [&](const Instruction* exit) { return seeds_.count(exit) != 0; });
    for (const Roles& roles : returned) {
      for (size_t i = 0; i < results.size(); ++i)
        is_closed &= roles[i].kind != Kind::kTangent || results[i].kind == Kind::kTangent;
    }
    return is_closed ? std::optional(results) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace hlo2cpp
