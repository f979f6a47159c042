#include "compiler/transforms/vector/vector_loop.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "compiler/cost/cost_model.h"
#include "compiler/ir/clone.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp::ir {
namespace {

constexpr ElementType kOffsetType = ElementType::kS32;

bool CanGatherWords(const Buffer& buffer) {
  return BitWidth(buffer.type) < 32 && buffer.bounds().is_static() && !buffer.may_change() &&
         buffer.byte_count() >= 4 && buffer.byte_count() <= INT32_MAX;
}

// Each op is copied once for each vector in flight, and the builder shares the copies that are the
// same.
class VectorLoopBuilder {
 public:
  VectorLoopBuilder(OpBuilder& builder, const Varying& varying, const LaneTypes& types, Lanes lanes,
                    For loop)
      : builder_(builder),
        varying_(varying),
        types_(types),
        lanes_(lanes),
        loop_(std::move(loop)),
        parts_(loop_.vectors) {}

  void Build(const Op& original, llvm::ArrayRef<Accumulators> accumulators) {
    loop_.variable = builder_.NewVariable();
    const Index lane_count = Index::Variable(kLaneCount, {0, lanes_.cap});
    // The range must stay a variable's, and must cover every lane.
    const Index first =
        Index::Variable(loop_.variable.id, {loop_.bounds().min, loop_.bounds().max + 1});
    for (size_t i = 0; i < parts_.size(); ++i) {
      parts_[i].Set(original.Get<For>().variable.id, first + lane_count * static_cast<int64_t>(i));
      for (const auto [scalar, vectors] : llvm::zip(varying_.reduced(), accumulators))
        parts_[i].Set(scalar, vectors[i]);
    }
    builder_.AddBlock(builder_.Add({loop_, ElementType::kToken, {}, lanes_}),
                      [&] { BuildBlock(original.body()); });
  }

 private:
  // One of the vectors in flight.
  struct Part : Mapping {
    llvm::DenseMap<VariableId, Op*> loaded;  // Index variables that vary, as vectors.
  };

  void BuildBlock(const Block& block) {
    llvm::DenseMap<const Op*, llvm::SmallVector<const Op*, 4>> runs;  // Each is stored by its last.
    for (auto& run : InterleavedStores(block, varying_)) {
      for (const Op* store : run) runs[store] = {};
      runs[run.back()] = run;
    }
    for (const auto& op : block) {
      if (!op->blocks.empty()) {
        BuildNested(*op);
        continue;
      }
      if (op->Is<BreakUnless>()) {
        BuildBreak(*op);
        continue;
      }
      for (Part& part : parts_) {
        if (op->Is<Store>()) {
          BuildStore(runs.try_emplace(op.get(), 1, op.get()).first->second, part);
        } else if (!varying_.Varies(op.get())) {
          part.CloneLeaf(builder_, *op);
        } else if (!lanes_.is_narrow() || types_.Find(*op) != nullptr) {
          part.Set(op.get(), BuildVarying(*op, part));
        }
      }
    }
  }

  // The loop goes on for as long as any lane of any vector needs it.
  void BuildBreak(const Op& op) {
    Op* any = nullptr;
    for (const Part& part : parts_) {
      Op* holds = Vector(part.Map(op.operands[0]));
      any = any != nullptr ? builder_.Compute(Opcode::kOr, {any, holds}) : holds;
    }
    if (loop_.is_partial) any = builder_.Compute(Opcode::kAnd, {any, Active()});
    builder_.Add({BreakUnless(), ElementType::kToken, {any}});
  }

  void BuildNested(const Op& op) {
    if (op.Is<While>())
      return builder_.AddBlock(builder_.Add(op.Header()), [&] { BuildBlock(op.body()); });
    if (op.Is<If>())
      return builder_.If(parts_[0].Map(op.operands[0]), [&] { BuildBlock(op.body()); });
    For inner = parts_[0].MapHeader(op).Get<For>();
    inner.is_copy = false;
    builder_.For(inner, [&](const Index& index) {
      for (Part& part : parts_) part.Set(op.Get<For>().variable.id, index);
      BuildBlock(op.body());
    });
  }

  Op* Vector(Op* value) { return value->lanes ? value : builder_.Splat(value, lanes_); }
  // In narrow lanes, the low bits of an integer.
  Op* VectorOf(ElementType type, Op* value) {
    if (value->type == ElementType::kPred) return Vector(value);
    if (value->lanes) return builder_.Compute(Opcode::kBitcastConvert, type, {value});
    if (const Constant* constant = value->AsConstant())
      return Vector(builder_.Constant(type, constant->bits));
    return Vector(builder_.Compute(Opcode::kConvert, type, {value}));
  }

  // The same op on vectors.
  Op InLanes(const Op& op, const Part& part) {
    Op copy = op.Header();
    const NarrowOp* narrow = types_.Find(op);
    if (narrow != nullptr) copy.kind = narrow->kind;
    copy = part.MapHeader(copy);
    copy.lanes = lanes_;
    if (narrow != nullptr) {
      copy.type = narrow->type;
      copy.operands.clear();
      for (const Op* operand : narrow->operands)
        copy.operands.push_back(VectorOf(narrow->operand_type, part.Map(operand)));
    }
    for (Op*& operand : copy.operands) operand = Vector(operand);
    return copy;
  }

  Op* Offset(Extent value) { return Vector(builder_.IndexValue(kOffsetType, value)); }

  bool ReadsScanned(const Op& op) const {
    return loop_.order == For::Order::kScan && op.Is<Read>() &&
           llvm::is_contained(varying_.reduced(), op.operands[0]);
  }

  Op* Active() { return builder_.Add({ActiveLanes(), ElementType::kPred, {}, lanes_}); }

  Op* WhereActive(Op* value, Op* otherwise) {
    return loop_.is_partial ? builder_.Select(Active(), value, otherwise) : value;
  }

  Op* Prefix(Opcode monoid, Op* elements) {
    Op* identity = Vector(builder_.Constant(elements->type, IdentityBits(monoid, elements->type)));
    return builder_.Add(
        {ScanLanes{monoid}, elements->type, {WhereActive(elements, identity), identity}, lanes_});
  }

  Op* BuildVarying(const Op& op, Part& part) {
    if (op.Is<Load>()) return BuildLoad(op, part);
    if (const auto* test = op.GetIf<InRange>()) return BuildInRange(*test, part);
    Op copy = InLanes(op, part);
    if (const auto* bind = op.GetIf<Bind>()) {
      return part.loaded[bind->variable.id] =
                 builder_.Compute(Opcode::kConvert, kOffsetType, copy.operands);
    }
    const bool divides = op.Computes(Opcode::kDivide) || op.Computes(Opcode::kRemainder);
    if (divides && IsInteger(op.type) && !varying_.Varies(op.operands[1])) {
      copy.kind = DivideByScalar{*op.opcode()};
      copy.operands[1] = part.Map(op.operands[1]);
    }
    if (auto* value = copy.GetIf<IndexValue>()) {
      const std::optional<Extent> stride = varying_.Stride(op.index());
      if (!stride) return builder_.Compute(Opcode::kConvert, op.type, {Offsets(op.index(), part)});
      value->stride = *stride;
    }
    for (size_t i = 0; i < op.operands.size(); ++i) {
      if (op.opcode() && ReadsScanned(*op.operands[i]))
        copy.operands[1 - i] = Prefix(*op.opcode(), copy.operands[1 - i]);
    }
    if (op.Is<Assign>() && llvm::is_contained(varying_.reduced(), op.operands[0])) {
      Op*& value = copy.operands[1];
      value = loop_.order == For::Order::kScan
                  ? builder_.Add({LastLane(), value->type, {value}, lanes_})
                  : WhereActive(value, builder_.Read(copy.operands[0]));
    }
    return builder_.Add(std::move(copy));
  }

  Op* BuildInRange(const InRange& test, const Part& part) {
    Op* index = Offsets(test.index, part);
    const Range all = test.index.range();
    return builder_.Compute(
        Opcode::kAnd,
        {builder_.Compare(Direction::kGe, index, Offset(Max(test.range.min, all.min))),
         builder_.Compare(Direction::kLe, index, Offset(Min(test.range.max, all.max)))});
  }

  Op* BuildLoad(const Op& load, const Part& part) {
    Op copy = InLanes(load, part);
    if (const std::optional<Extent> stride = varying_.Stride(load.index())) {
      const Access first = *copy.access();
      const std::optional<int64_t> member = varying_.MemberOfGroups(load);
      copy.kind = member ? Kind(LoadMember{first, stride->value(), *member}) : Load{first, *stride};
    } else if (!lanes_.is_narrow()) {
      if (CanGatherWords(*load.buffer())) return GatherFromWords(load, part);
      const Extent size = load.buffer()->element_count();
      copy.kind = Gather{load.buffer(), IsStaticAtMost(size, kMaxShuffledTable) ? size.value() : 0};
      copy.operands = {Offsets(load.index(), part)};
    }
    return builder_.Add(std::move(copy));
  }

  // Processors gather nothing under 32 bits, so this gathers the word that holds each element.
  // Neighbouring elements, such as the colours of a pixel, then share one gather.
  Op* GatherFromWords(const Op& load, const Part& part) {
    const Buffer& buffer = *load.buffer();
    const Index offset = load.index();
    const int64_t width = ByteWidth(buffer.type);
    int64_t member = Mod(offset.constant().constant(), Extent(4 / width)).value();
    if (offset.range().min < member) member = 0;
    Op* bits = builder_.Add({GatherWords{&buffer, buffer.element_count().value()},
                             ElementType::kU32,
                             {Offsets(offset - member, part)},
                             lanes_});
    if (member != 0) {
      bits = builder_.Compute(Opcode::kShiftRightLogical,
                              {bits, Vector(builder_.Constant(bits->type, 8 * width * member))});
    }
    return builder_.Add({Decode{buffer.type}, load.type, {bits}, lanes_});
  }

  void BuildStore(llvm::ArrayRef<const Op*> run, const Part& part) {
    if (run.empty()) return;
    Op store = InLanes(*run[0], part);
    store.Get<Store>().stride = *varying_.Stride(run[0]->index());
    for (const Op* member : run.drop_front())
      store.operands.push_back(VectorOf(store.operands[0]->type, part.Map(member->operands[0])));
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
    if (const Extent stride = *varying_.Stride(steady); stride != 0) {
      sum = builder_.Add({IndexValue{part.Map(steady), stride}, kOffsetType, {}, lanes_});
    } else {
      sum = builder_.Splat(builder_.IndexValue(kOffsetType, part.Map(steady)), lanes_);
    }
    for (Op* other : others) sum = builder_.Compute(Opcode::kAdd, {sum, other});
    return sum;
  }

  Op* AtomOffsets(const Atom& atom, const Part& part) {
    if (atom.kind == Atom::Kind::kVariable) return part.loaded.lookup(atom.variable);
    Op* operand = Offsets(atom.operand, part);
    if (atom.kind == Atom::Kind::kClamp) {
      operand = builder_.Compute(Opcode::kMaximum, {operand, Offset(atom.bounds.min)});
      return builder_.Compute(Opcode::kMinimum, {operand, Offset(atom.bounds.max)});
    }
    const bool is_quotient = atom.kind == Atom::Kind::kQuotient;
    const Opcode division = is_quotient ? Opcode::kDivide : Opcode::kRemainder;
    if (!atom.divisor.is_static()) {
      return builder_.Add({DivideByScalar{division},
                           kOffsetType,
                           {operand, builder_.IndexValue(kOffsetType, Max(atom.divisor, 1))},
                           lanes_});
    }
    const int64_t divisor = atom.divisor.value();
    if (!llvm::isPowerOf2_64(divisor))
      return builder_.Compute(division, {operand, Offset(divisor)});
    return is_quotient ? builder_.Compute(Opcode::kShiftRightArithmetic,
                                          {operand, Offset(llvm::Log2_64(divisor))})
                       : builder_.Compute(Opcode::kAnd, {operand, Offset(divisor - 1)});
  }

  OpBuilder& builder_;
  const Varying& varying_;
  const LaneTypes& types_;
  const Lanes lanes_;
  For loop_;
  std::vector<Part> parts_;
};

}  // namespace

void BuildVectorLoop(OpBuilder& builder, const Op& original, const Varying& varying,
                     const LaneTypes& types, Lanes lanes, For loop,
                     llvm::ArrayRef<Accumulators> accumulators) {
  VectorLoopBuilder(builder, varying, types, lanes, std::move(loop)).Build(original, accumulators);
}

}  // namespace hlo2cpp::ir
