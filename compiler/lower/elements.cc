#include "compiler/lower/elements.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "compiler/hlo/graph/names.h"
#include "compiler/index/element_map.h"
#include "compiler/lower/reductions.h"
#include "compiler/lower/scalar_bodies.h"
#include "compiler/lower/starts.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/SaveAndRestore.h"

namespace hlo2cpp {
namespace {

using Indices = llvm::ArrayRef<Index>;

}  // namespace

ElementBuilder::ElementBuilder(const LoweringContext& context, const Step& step, OpBuilder& builder,
                               Tile tile)
    : context_(context),
      step_(step),
      builder_(builder),
      tile_(std::move(tile)),
      members_(step.ops.begin(), step.ops.end()),
      parameters_(context.program, builder.function()),
      scopes_(1) {
  // Before any load, since loads of what is written are never shared.
  for (Value value : step.writes) {
    if (const Buffer* buffer = context.BufferOf(value))
      parameters_.For(*buffer, ReadableName(value), value.shape())->is_written = true;
  }
}

ir::Access ElementBuilder::Locate(Value value, const Extents& sizes, Indices position,
                                  size_t part) {
  if (placed_.count(value) != 0) return placed_[value];
  const Buffer& buffer = *context_.BufferOf(value);
  ir::Access access{parameters_.For(buffer, ReadableName(value), value.shape().WithDims(sizes)),
                    {position.begin(), position.end()}};
  Extents bounds = sizes;
  for (size_t dim = 0; may_be_outside_ && dim < sizes.size(); ++dim)
    access.position[dim] = Clamp(position[dim], {0, sizes[dim] - 1});
  if (IsComplex(value.shape().type())) {
    bounds.push_back(2);
    access.position.push_back(static_cast<int64_t>(part));
  }
  if (buffer.storage != Buffer::Storage::kWorker && bounds == access.buffer->bounds())
    return access;
  return context_.Locate(value, *access.buffer, tile_, Flatten(access.position, bounds));
}

Scalars ElementBuilder::Load(Value value, const Extents& sizes, Indices position) {
  Scalars parts(IsComplex(value.shape().type()) ? 2 : 1);
  for (size_t part = 0; part < parts.size(); ++part)
    parts[part] = builder_.Load(Locate(value, sizes, position, part));
  if (value.shape().type() == ElementType::kPred)
    parts[0] = LowerConvert(builder_, parts[0], ElementType::kPred);
  return parts;
}

void ElementBuilder::Store(Value value, Indices position, llvm::ArrayRef<Op*> parts) {
  for (size_t part = 0; part < parts.size(); ++part) {
    const bool is_pred = parts[part]->type == ElementType::kPred;
    builder_.Store(Locate(value, value.shape().dims(), position, part),
                   is_pred ? LowerConvert(builder_, parts[part], ElementType::kU32) : parts[part]);
  }
}

Scalars ElementBuilder::Element(const Instruction& op, Indices position) {
  Key key{&op, Flatten(position, SizesOf(op))};
  for (const auto& scope : scopes_) {
    if (const auto found = scope.find(key); found != scope.end()) return found->second;
  }
  const Value value = ValueOf(&op);
  const Literal* literal = value.op->literal();
  Scalars element;
  if (literal != nullptr && key.second.AsNumber() && !IsComplex(literal->type())) {
    element = {LowerConstant(builder_, *literal, *key.second.AsNumber())};
  } else if (!members_.contains(value.op) && op.shape.is_array() && IsStored(op)) {
    element = Load(value, SizesOf(op), position);
  } else {
    element = Compute(op, position);
    for (Op* scalar : element) {
      if (scalar->name.empty() && !scalar->Is<ir::Load>()) scalar->name = Stem(op.name());
    }
  }
  return scopes_.back().emplace(std::move(key), element).first->second;
}

Scalars ElementBuilder::ElementAt(const Instruction& operand, const Access& access) {
  // Nothing has room for an element of an array whose variables leave it empty at all sizes.
  if (operand.shape.element_count().max() == 0)
    return {builder_.Constant(ir::RegisterType(operand.type()), 0)};
  // An empty array has no position to clamp to, so each load beneath it must be clamped instead.
  const bool is_empty_at_times =
      !access.conditions.empty() && operand.shape.element_count().min() <= 0;
  const llvm::SaveAndRestore<bool> outside(may_be_outside_, may_be_outside_ || is_empty_at_times);
  return Element(operand, access.position);
}

Op* ElementBuilder::Operand(const Instruction& op, size_t operand, Indices position,
                            Indices inner) {
  return ElementAt(*op.operand(operand), OperandAccess(op, operand, position, inner))[0];
}

Scalars ElementBuilder::Compute(const Instruction& op, Indices position) {
  switch (op.opcode) {
    case Opcode::kGetTupleElement:
      return {Element(*op.operand(0), position)[ValueOf(&op).result]};
    case Opcode::kIota: {
      const int64_t dim = op.dimensions()[0];
      const bool is_long = op.shape.dim(dim).max() > std::numeric_limits<int32_t>::max() ||
                           BitWidth(op.type()) == 64;
      const bool is_integer_register = IsInteger(op.type()) && BitWidth(op.type()) >= 32;
      const ElementType type = is_integer_register ? op.type() : SignedType(is_long ? 64 : 32);
      return {LowerConvert(builder_, builder_.IndexValue(type, position[dim]), op.type())};
    }
    case Opcode::kSize:
      return {LowerConvert(
          builder_,
          builder_.IndexValue(BitWidth(op.type()) >= 32 ? op.type() : ElementType::kS64,
                              op.Get<SizeValue>().extent),
          op.type())};
    case Opcode::kBroadcast:
    case Opcode::kReshape:
    case Opcode::kReverse:
    case Opcode::kSlice:
    case Opcode::kTranspose:
      return Element(*op.operand(0), OperandAccess(op, 0, position).position);
    case Opcode::kDynamicSlice:
    case Opcode::kGather:
      return {Operand(op, 0, position, ClampedStarts(*this, op, position))};
    case Opcode::kPad:
      return {Choose(op, {0, 1}, position)};
    case Opcode::kDynamicUpdateSlice:
      return {Choose(op, {1, 0}, position, ClampedStarts(*this, op, position))};
    case Opcode::kConcatenate: {
      const auto all = llvm::to_vector<8>(llvm::seq<size_t>(0, op.operands.size()));
      return {Choose(op, all, position)};
    }
    case Opcode::kReduce:
    case Opcode::kReduceWindow:
      return LowerReduce(*this, op, position);
    case Opcode::kDot:
    case Opcode::kConvolution:
      return {LowerSumOfProducts(*this, op, position)};
    case Opcode::kMapWhile:
      return MapWhile(op, position);
    case Opcode::kComplex:
      return {Operand(op, 0, position), Operand(op, 1, position)};
    case Opcode::kReal:
      return {Operand(op, 0, position)};
    case Opcode::kImag:
      return {Element(*op.operand(0), position)[1]};
    default: {
      llvm::SmallVector<Op*, 3> operands;
      for (const Instruction* operand : op.operands)
        operands.push_back(Element(*operand, position)[0]);
      return {LowerElementwise(builder_, op, operands, context_.arithmetic)};
    }
  }
}

Scalars ElementBuilder::MapWhile(const Instruction& op, Indices position) {
  const Computation& step = *op.callees[0];
  Scalars arguments, state;
  for (const Instruction* operand : op.operands)
    arguments.push_back(Element(*operand, position)[0]);
  for (size_t i = 0; i + 1 < step.root->operands.size(); ++i)
    state.push_back(
        builder_.Variable(arguments[i], std::nullopt, Stem(step.parameters[i]->name())));
  const Extent trips = op.Get<TripLimit>().trips;
  While(trips != TripLimit::kNone ? std::optional(trips) : std::nullopt, [&] {
    for (size_t i = 0; i < state.size(); ++i) arguments[i] = builder_.Read(state[i]);
    const Scalars next = Apply(step, arguments);
    const ir::Constant* decided = next.back()->AsConstant();
    if (decided == nullptr || decided->bits == 0 || trips == TripLimit::kNone)
      builder_.Add({ir::BreakUnless(), ElementType::kToken, {next.back()}});
    for (size_t i = 0; i < state.size(); ++i) builder_.Assign(state[i], next[i]);
  });
  state.resize(ResultCount(op));
  for (Op*& variable : state) variable = builder_.Read(variable);
  return state;
}

Op* ElementBuilder::Holds(llvm::ArrayRef<Condition> conditions) {
  Op* all = builder_.Constant(ElementType::kPred, 1);
  for (const auto& [index, range] : conditions) {
    all = builder_.Compute(Opcode::kAnd, {all, builder_.InRange(index, range)});
  }
  return all;
}

// The first of the operands `candidates` whose conditions hold. One's always do.
Op* ElementBuilder::Choose(const Instruction& op, llvm::ArrayRef<size_t> candidates,
                           Indices position, Indices inner) {
  llvm::SmallVector<std::pair<Op*, Op*>> choices;
  for (size_t operand : candidates) {
    const Access access = OperandAccess(op, operand, position, inner);
    Op* holds = Holds(access.conditions);
    const ir::Constant* decided = holds->AsConstant();
    if (decided != nullptr && decided->bits == 0) continue;
    choices.emplace_back(holds, ElementAt(*op.operand(operand), access)[0]);
    if (decided != nullptr) break;
  }
  Op* chosen = choices.pop_back_val().second;
  for (const auto& [holds, value] : llvm::reverse(choices))
    chosen = builder_.Select(holds, value, chosen);
  return chosen;
}

Scalars ElementBuilder::Apply(const Computation& callee, llvm::ArrayRef<Op*> arguments) {
  llvm::DenseMap<const Instruction*, Op*> values;
  for (const auto [parameter, argument] : llvm::zip(callee.parameters, arguments))
    values[parameter] = argument;
  for (const auto& op : callee.instructions) {
    if (op->Is(Opcode::kParameter) || op->Is(Opcode::kTuple)) continue;
    llvm::SmallVector<Op*, 3> operands;
    for (const Instruction* operand : op->operands) operands.push_back(values[operand]);
    values[op.get()] = op->Is(Opcode::kConstant) || op->Is(Opcode::kSize)
                           ? Element(*op, {})[0]
                           : LowerElementwise(builder_, *op, operands, context_.arithmetic);
  }
  Scalars results;
  for (const Instruction* result : ResultsOf(callee)) results.push_back(values[result]);
  return results;
}

void ElementBuilder::For(ir::For loop, llvm::function_ref<void(const Index&)> build) {
  scopes_.emplace_back();
  builder_.For(std::move(loop), build);
  scopes_.pop_back();
}

void ElementBuilder::While(std::optional<Extent> trips, llvm::function_ref<void()> build) {
  scopes_.emplace_back();
  builder_.AddBlock(builder_.Add({ir::While{{}, trips}}), build);
  scopes_.pop_back();
}

void ElementBuilder::If(Op* condition, llvm::function_ref<void()> build) {
  scopes_.emplace_back();
  builder_.If(condition, build);
  scopes_.pop_back();
}

void ElementBuilder::ForEach(llvm::ArrayRef<Extent> sizes, ir::For::Order order,
                             llvm::function_ref<void(Indices)> build) {
  if (sizes.empty()) return build({});
  For({0, sizes[0], order}, [&](const Index& index) {
    ForEach(sizes.drop_front(), order, [&](Indices rest) {
      Position position = {index};
      position.append(rest.begin(), rest.end());
      build(position);
    });
  });
}

void ForEachConstantPosition(const Extents& sizes, llvm::function_ref<void(Indices)> visit) {
  ForEachPosition(sizes.values(), [&](const Dims& at) { visit(Position(at.begin(), at.end())); });
}

}  // namespace hlo2cpp
