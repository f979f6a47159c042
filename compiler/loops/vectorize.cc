#include "compiler/loops/vectorize.h"

#include <algorithm>
#include <utility>

#include "compiler/loops/clean_up.h"
#include "compiler/loops/clone.h"
#include "compiler/loops/varying.h"
#include "compiler/loops/vector_plan.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp {
namespace {

using Kind = Op::Kind;

// A body longer than this is not written twice to spare its main loop the masks.
constexpr int64_t kMaxRepeatedOps = 40;
// A light loop is short as well: unrolled, a long one streams from memory more slowly.
constexpr int64_t kMaxLightOps = 6;
constexpr int64_t kMaxLightVectors = 8;
constexpr ElementType kOffsetType = ElementType::kS32;

bool CanGatherWords(const Array& array) {
  const int64_t bytes = array.element_count * ByteWidth(array.type);
  return BitWidth(array.type) < 32 && !array.is_written && !array.may_overlap && bytes >= 4 &&
         bytes <= INT32_MAX;
}

// Builds one vector loop. Each op is copied once for each vector in flight, and the builder shares
// the copies that are the same.
class VectorLoopBuilder {
 public:
  VectorLoopBuilder(OpBuilder& builder, const Op& original, const Varying& varying, Lanes lanes,
                    Loop loop)
      : builder_(builder),
        original_(original),
        varying_(varying),
        lanes_(lanes),
        loop_(std::move(loop)),
        parts_(loop_.unroll) {}

  // `accumulators` has, for each of varying.reduced(), a vector variable for each part.
  void Build(llvm::ArrayRef<llvm::SmallVector<Op*, 4>> accumulators) {
    loop_.variable = builder_.kernel().next_variable++;
    const Index lane_count = Index::Variable(kLaneCount, {0, lanes_.cap});
    // The range must stay a variable's, and must cover every lane.
    const Index first =
        Index::Variable(loop_.variable, {loop_.begin.range().min, loop_.end.range().max});
    for (size_t i = 0; i < parts_.size(); ++i) {
      parts_[i].indices[original_.loop.variable] = first + lane_count * static_cast<int64_t>(i);
      for (const auto [scalar, vectors] : llvm::zip(varying_.reduced(), accumulators)) {
        parts_[i].ops[scalar] = vectors[i];
      }
    }
    Op op{Kind::kFor};
    op.lanes = lanes_;
    op.loop = loop_;
    builder_.AddNested(std::move(op), [&] { BuildBlock(original_.body); });
  }

 private:
  struct Part {
    llvm::DenseMap<const Op*, Op*> ops;
    llvm::DenseMap<VariableId, Index> indices;
    llvm::DenseMap<VariableId, Op*> loaded;  // Index variables that vary, as vectors.

    Op* Map(Op* op) const { return ops.count(op) != 0 ? ops.lookup(op) : op; }
    Index Map(const Index& index) const {
      return index.Substitute([&](VariableId id) {
        return indices.count(id) != 0 ? std::optional(indices.lookup(id)) : std::nullopt;
      });
    }
  };

  void BuildBlock(const Block& block) {
    llvm::DenseMap<const Op*, llvm::SmallVector<const Op*, 4>> runs;  // Each is stored by its last.
    for (auto& run : InterleavedStores(block, varying_)) {
      for (const Op* store : run) runs[store] = {};
      runs[run.back()] = run;
    }
    for (const auto& op : block) {
      if (op->HasBody()) {
        BuildNested(*op);
        continue;
      }
      const auto run = runs.find(op.get());
      for (Part& part : parts_) {
        if (op->Is(Kind::kStore)) {
          BuildStore(run != runs.end() ? llvm::ArrayRef<const Op*>(run->second)
                                       : llvm::ArrayRef<const Op*>({op.get()}),
                     part);
        } else if (varying_.Varies(op.get())) {
          Op* built = BuildVarying(*op, part);
          part.ops[op.get()] = built;
        } else {
          BuildUniform(*op, part);
        }
      }
    }
  }

  void BuildNested(const Op& op) {
    if (op.Is(Kind::kIf))
      return builder_.If(parts_[0].Map(op.operands[0]), [&] { BuildBlock(op.body); });
    Loop inner = op.loop;
    inner.is_copy = false;
    builder_.For(inner, [&](const Index& index) {
      for (Part& part : parts_) part.indices[op.loop.variable] = index;
      BuildBlock(op.body);
    });
  }

  void BuildUniform(const Op& op, Part& part) {
    if (op.Is(Kind::kBind)) {
      part.indices[op.bound_variable()] =
          builder_.Bind(part.Map(op.operands[0]), op.range, op.name);
      return;
    }
    Op copy = op.Header();
    for (Op*& operand : copy.operands) operand = part.Map(operand);
    copy.index = part.Map(copy.index);
    part.ops[&op] = builder_.Add(std::move(copy));
  }

  Op* Vector(Op* op, const Part& part) {
    Op* mapped = part.Map(op);
    return mapped->lanes ? mapped : builder_.Splat(mapped, lanes_);
  }

  Op* Offset(int64_t value) {
    return builder_.Splat(builder_.Constant(kOffsetType, value), lanes_);
  }

  bool ReadsScanned(const Op& op) const {
    return loop_.order == Loop::Order::kScan && op.Is(Kind::kRead) &&
           llvm::is_contained(varying_.reduced(), op.operands[0]);
  }

  Op* WhereActive(Op* value, Op* otherwise) {
    if (!loop_.is_partial) return value;
    return builder_.Select(builder_.Add({Kind::kActive, ElementType::kPred, {}, lanes_}), value,
                           otherwise);
  }

  Op* Prefix(const Op& step, Op* elements) {
    Op* identity =
        builder_.Splat(builder_.Constant(step.type, IdentityBits(step.opcode, step.type)), lanes_);
    return builder_.Add({Kind::kPrefix,
                         step.type,
                         {WhereActive(elements, identity), identity},
                         lanes_,
                         step.opcode});
  }

  Op* BuildVarying(const Op& op, Part& part) {
    Op copy = op.Header();
    copy.lanes = lanes_;
    for (Op*& operand : copy.operands) operand = Vector(operand, part);
    const std::optional<int64_t> stride = varying_.Stride(op.index);
    switch (op.kind) {
      case Kind::kBind:
        return part.loaded[op.bound_variable()] =
                   builder_.Compute(Opcode::kConvert, kOffsetType, copy.operands);
      case Kind::kInRange: {
        Op* index = Offsets(op.index, part);
        const Range all = op.index.range();
        return builder_.Compute(
            Opcode::kAnd,
            {builder_.Compare(Direction::kGe, index, Offset(std::max(op.range.min, all.min))),
             builder_.Compare(Direction::kLe, index, Offset(std::min(op.range.max, all.max)))});
      }
      case Kind::kCompute:
        for (size_t i = 0; i < op.operands.size(); ++i) {
          if (ReadsScanned(*op.operands[i]))
            copy.operands[1 - i] = Prefix(op, copy.operands[1 - i]);
        }
        break;
      case Kind::kAssign:
        if (!llvm::is_contained(varying_.reduced(), op.operands[0])) break;
        copy.operands[1] =
            loop_.order == Loop::Order::kScan
                ? builder_.Add({Kind::kLast, op.operands[0]->type, {copy.operands[1]}, lanes_})
                : WhereActive(copy.operands[1], builder_.Read(copy.operands[0]));
        break;
      case Kind::kIndex:
        if (!stride) return builder_.Compute(Opcode::kConvert, op.type, {Offsets(op.index, part)});
        break;
      case Kind::kLoad:
        if (const auto member = varying_.MemberOfGroups(op); member && !loop_.is_partial) {
          copy.kind = Kind::kMember;
          copy.bits = *member;
          copy.index = op.index - *member;
        }
        if (stride) break;
        if (CanGatherWords(builder_.kernel().arrays[op.array])) return GatherFromWords(op, part);
        copy.kind = Kind::kGather;
        copy.operands = {Offsets(op.index, part)};
        copy.index = 0;
        break;
      default:
        break;
    }
    copy.index = part.Map(copy.index);
    copy.stride = stride.value_or(0);
    return builder_.Add(std::move(copy));
  }

  // Processors gather nothing under 32 bits. Neighbours, such as the colours of a pixel, share
  // that.
  Op* GatherFromWords(const Op& load, const Part& part) {
    const Array& array = builder_.kernel().arrays[load.array];
    const int64_t width = ByteWidth(array.type);
    int64_t member = Mod(Index(load.index.constant()), 4 / width).constant();
    if (load.index.range().min < member) member = 0;
    Op words{Kind::kWords, ElementType::kU32, {Offsets(load.index - member, part)}, lanes_};
    words.array = load.array;
    words.bits = array.element_count;
    Op* bits = builder_.Add(std::move(words));
    if (member != 0) {
      Op* shift = builder_.Splat(builder_.Constant(bits->type, 8 * width * member), lanes_);
      bits = builder_.Compute(Opcode::kShiftRightLogical, {bits, shift});
    }
    Op element{Kind::kDecode, load.type, {bits}, lanes_};
    element.narrow = array.type;
    return builder_.Add(std::move(element));
  }

  void BuildStore(llvm::ArrayRef<const Op*> run, const Part& part) {
    if (run.empty()) return;
    Op store = run[0]->Header();
    store.lanes = lanes_;
    store.stride = *varying_.Stride(store.index);
    store.index = part.Map(store.index);
    store.operands.clear();
    for (const Op* member : run) store.operands.push_back(Vector(member->operands[0], part));
    builder_.Add(std::move(store));
  }

  // The value of an index in each lane.
  Op* Offsets(const Index& index, const Part& part) {
    Index steady = index;
    llvm::SmallVector<Op*> others;
    for (const Index::Term& term : index.terms()) {
      if (varying_.Stride(Index(term))) continue;
      steady = steady - Index(term);
      others.push_back(builder_.Compute(Opcode::kMultiply,
                                        {AtomOffsets(*term.atom, part), Offset(term.factor)}));
    }
    Op* sum = nullptr;
    if (const int64_t stride = *varying_.Stride(steady)) {
      Op iota{Kind::kIndex, kOffsetType, {}, lanes_};
      iota.index = part.Map(steady);
      iota.stride = stride;
      sum = builder_.Add(std::move(iota));
    } else {
      sum = builder_.Splat(builder_.IndexValue(kOffsetType, part.Map(steady)), lanes_);
    }
    for (Op* other : others) sum = builder_.Compute(Opcode::kAdd, {sum, other});
    return sum;
  }

  Op* AtomOffsets(const Atom& atom, const Part& part) {
    if (atom.kind == Atom::Kind::kVariable)
      return part.loaded.lookup(static_cast<VariableId>(atom.number));
    Op* operand = Offsets(atom.operand, part);
    if (atom.kind == Atom::Kind::kClamp) {
      operand = builder_.Compute(Opcode::kMaximum, {operand, Offset(atom.range.min)});
      return builder_.Compute(Opcode::kMinimum, {operand, Offset(atom.range.max)});
    }
    const bool is_quotient = atom.kind == Atom::Kind::kQuotient;
    if (!llvm::isPowerOf2_64(atom.number)) {
      return builder_.Compute(is_quotient ? Opcode::kDivide : Opcode::kRemainder,
                              {operand, Offset(atom.number)});
    }
    return is_quotient ? builder_.Compute(Opcode::kShiftRightArithmetic,
                                          {operand, Offset(llvm::Log2_64(atom.number))})
                       : builder_.Compute(Opcode::kAnd, {operand, Offset(atom.number - 1)});
  }

  OpBuilder& builder_;
  const Op& original_;
  const Varying& varying_;
  const Lanes lanes_;
  Loop loop_;
  std::vector<Part> parts_;
};

// Orders a straight body by when each value is ready, which keeps few of a long chain's values
// live.
void OrderByReadiness(Block& body) {
  if (!llvm::all_of(body, [](const auto& op) {
        return op->Is(Kind::kStore) || (op->IsValue() && !op->Is(Kind::kBind));
      })) {
    return;
  }
  auto times = ReadyTimes(body);
  const auto stores = llvm::find_if(body, [](const auto& op) { return op->Is(Kind::kStore); });
  std::stable_sort(body.begin(), stores,
                   [&](const auto& a, const auto& b) { return times[a.get()] < times[b.get()]; });
}

// Whether `variable` is declared in `before` as its monoid's identity, and stays so until its end.
bool IsStillIdentity(const Op& variable, llvm::ArrayRef<std::unique_ptr<Op>> before) {
  const Op* initial = variable.operands[0]->AsConstant();
  if (initial == nullptr || initial->bits != IdentityBits(variable.opcode, variable.type))
    return false;
  for (const auto& op : llvm::reverse(before)) {
    if (op->HasBody() || op->Is(Kind::kAssign)) return false;
    if (op.get() == &variable) return true;
  }
  return false;
}

Block VectorizeLoop(Kernel& kernel, Op& op, int unroll,
                    llvm::ArrayRef<std::unique_ptr<Op>> before) {
  if (unroll > 1) OrderByReadiness(op.body);
  const Varying varying(kernel, op);
  Lanes lanes = varying.lanes();
  lanes.cap =
      static_cast<int>(std::min<uint64_t>(lanes.cap, llvm::PowerOf2Ceil(op.loop.max_trips())));
  Block block;
  OpBuilder builder(kernel, block);

  llvm::SmallVector<llvm::SmallVector<Op*, 4>> accumulators;
  const bool is_scan = op.loop.order == Loop::Order::kScan;
  for (Op* variable : varying.reduced()) {
    Op* initial = builder.Splat(
        is_scan ? builder.Read(variable)
                : builder.Constant(variable->type, IdentityBits(variable->opcode, variable->type)),
        lanes);
    accumulators.emplace_back();
    for (int part = 0; part < unroll; ++part) {
      accumulators.back().push_back(builder.Variable(initial, variable->opcode, variable->name));
    }
  }

  Loop rest = op.loop;
  const int64_t known_multiple = rest.trips().value_or(rest.multiple);
  const int64_t step = int64_t{unroll} * lanes.cap;
  if (known_multiple % step == 0) {
    rest.unroll = unroll;
  } else if (rest.trips() >= step && (unroll > 1 || CountOps(op.body) <= kMaxRepeatedOps)) {
    Loop main = rest;
    main.unroll = unroll;
    main.end = rest.begin = rest.end - known_multiple % step;
    VectorLoopBuilder(builder, op, varying, lanes, main).Build(accumulators);
  }
  Lanes rest_lanes = lanes;
  if (accumulators.empty()) {
    rest_lanes.cap =
        static_cast<int>(std::min<uint64_t>(lanes.cap, llvm::PowerOf2Ceil(rest.max_trips())));
  }
  rest.is_partial = known_multiple % rest_lanes.cap != 0;
  VectorLoopBuilder(builder, op, varying, rest_lanes, rest).Build(accumulators);

  for (auto [variable, parts] : llvm::zip(varying.reduced(), accumulators)) {
    for (Op*& part : parts) part = builder.Read(part);
    if (is_scan) {
      builder.Assign(variable, builder.Add({Kind::kLast, variable->type, {parts[0]}}));
      continue;
    }
    for (size_t count = parts.size(); count > 1; count /= 2) {
      for (size_t i = 0; i < count / 2; ++i)
        parts[i] = builder.Compute(variable->opcode, {parts[2 * i], parts[2 * i + 1]});
    }
    Op* folded = builder.Add({Kind::kFold, variable->type, {parts[0]}, {}, variable->opcode});
    if (!IsStillIdentity(*variable, before))
      folded = builder.Compute(variable->opcode, {builder.Read(variable), folded});
    builder.Assign(variable, folded);
  }
  return block;
}

void VectorizeIn(Kernel& kernel, Block& block, const VectorPlan& plan) {
  for (size_t i = block.size(); i-- > 0;) {
    if (const int unroll = plan.lookup(block[i].get())) {
      Splice(block, i, VectorizeLoop(kernel, *block[i], unroll, {block.data(), i}));
    } else {
      VectorizeIn(kernel, block[i]->body, plan);
    }
  }
}

void MarkLightLoops(Block& block, bool is_repeated) {
  for (const auto& op : block) {
    Loop& loop = op->loop;
    loop.is_light = is_repeated && op->Is(Kind::kFor) && op->lanes && !loop.is_partial &&
                    loop.trips() > op->lanes.cap * loop.unroll &&
                    loop.trips() <= op->lanes.cap * kMaxLightVectors && !HasLoop(op->body) &&
                    CountOps(op->body) <= kMaxLightOps;
    MarkLightLoops(op->body, is_repeated || op->Is(Kind::kFor));
  }
}

}  // namespace

void Vectorize(Kernel& kernel) {
  VectorizeIn(kernel, kernel.body, PlanVectors(kernel));
  RemoveDeadOps(kernel.body, kernel.result);
  MarkLightLoops(kernel.body, /*is_repeated=*/false);
}

}  // namespace hlo2cpp
