#include "compiler/emit/code/expressions.h"

#include <algorithm>
#include <utility>

#include "compiler/cost/cost_model.h"
#include "compiler/emit/code/spellings.h"
#include "compiler/emit/cpp_text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace hlo2cpp {
namespace {

using ir::Lanes;
using ir::Op;
using Type = ElementType;

constexpr const char* kFold = "runtime/ops/fold-inl.h";
constexpr const char* kGather = "runtime/ops/gather-inl.h";
constexpr const char* kLanes = "runtime/ops/lanes-inl.h";
constexpr const char* kMemory = "runtime/ops/memory-inl.h";
constexpr const char* kNarrow = "runtime/ops/narrow-inl.h";

Type WidestType(Lanes lanes) {
  return lanes.is_narrow() ? UnsignedType(lanes.bits) : lanes.bits == 64 ? Type::kF64 : Type::kF32;
}

// Narrow lanes are told by their tag's type.
std::string TagSuffix(Lanes lanes) {
  return std::to_string(lanes.cap) + (lanes.bits == 64 ? "w" : "");
}

std::string LaneCountName(Lanes lanes) {
  return "lanes" + TagSuffix(lanes) + (lanes.is_narrow() ? "_u" + std::to_string(lanes.bits) : "");
}

bool IsCppType(Type type) { return !IsNarrowFloat(type) && BitWidth(type) >= 8; }

std::string MonoidText(Opcode opcode) {
  std::string monoid = Name(opcode).str();
  monoid[0] = llvm::toUpper(monoid[0]);
  return "<rt::Monoid::k" + monoid + ">";
}

std::optional<uint64_t> ConstantShift(const Op& op) {
  const bool shifts = op.Computes(Opcode::kShiftLeft) || op.Computes(Opcode::kShiftRightLogical) ||
                      op.Computes(Opcode::kShiftRightArithmetic);
  const ir::Constant* count = shifts && op.lanes ? op.operands[1]->AsConstant() : nullptr;
  if (count == nullptr || count->bits >= static_cast<uint64_t>(BitWidth(op.type)))
    return std::nullopt;
  return count->bits;
}

}  // namespace

Expressions::Expressions(Identifiers& names, Pointers& pointers, std::set<std::string>& headers)
    : pointers_(pointers), headers_(headers) {
  for (int cap = 1; cap <= 64; cap *= 2) {
    for (const int bits : {8, 16, 32, 64}) names.Reserve(LaneCountName({cap, bits}));
    for (const char* type : {"f32", "f64", "s8", "s16", "s32", "s64", "u8", "u16", "u32", "u64"}) {
      for (const int bits : {32, 64}) names.Reserve(type + ("x" + TagSuffix({cap, bits})));
    }
  }
  names.Reserve("count");
}

std::string Expressions::Tag(Type type, Lanes lanes) {
  std::string name = Name(type).str() + "x" + TagSuffix(lanes);
  tags_[name] = "const rt::Tag<" + ValueTypeName(type) + ", " + std::to_string(lanes.cap) +
                (BitWidth(type) < lanes.bits ? ", double> " : "> ") + name + ";";
  return name;
}

std::string Expressions::LaneCount(Lanes lanes) {
  std::string name = LaneCountName(lanes);
  lane_counts_[name] =
      "const int64_t " + name + " = hn::Lanes(" + Tag(WidestType(lanes), lanes) + ");";
  return name;
}

std::vector<std::string> Expressions::Declarations() const {
  std::vector<std::string> lines;
  for (const auto& [name, line] : tags_) lines.push_back(line);
  for (const auto& [name, line] : lane_counts_) lines.push_back(line);
  return lines;
}

std::string Expressions::Text(const Index& index) {
  if (!index.is_affine()) headers_.insert(kLanes);  // It may have a clamp.
  return index.ToString([&](VariableId id) {
    return id == ir::kLaneCount ? LaneCount(vector_loop_->lanes) : variable_names_.lookup(id);
  });
}

const std::string& Expressions::Define(const Op& op) {
  headers_.insert(kLanes);
  Expression expression = Build(op);
  if (expression.mask_type == Type::kToken) expression.mask_type = WidestType(op.lanes);
  return (values_[&op] = std::move(expression)).text;
}

void Expressions::Rename(const Op& op, std::string name) {
  Expression& expression = values_[&op];
  expression.text = std::move(name);
  expression.needs_parentheses = false;
}

std::string Expressions::Term(const Op* op) const {
  const Expression& expression = values_.find(op)->second;
  return expression.needs_parentheses ? "(" + expression.text + ")" : expression.text;
}

std::string Expressions::NegatedText(const Op* op) {
  if (op->lanes) return CallText("hn::AllFalse", {Tag(MaskType(op), op->lanes), Text(op)});
  const bool is_spelled_out = values_.find(op)->second.needs_parentheses;
  if (is_spelled_out && op->Is<ir::Compare>() &&
      op->Get<ir::Compare>().direction == Direction::kNe) {
    return Term(op->operands[0]) + " == " + Term(op->operands[1]);
  }
  return "!" + Term(op);
}

std::string Expressions::Address(const ir::Access& access, int64_t back) {
  return pointers_.Address(*access.buffer, Text(access.Offset() - back));
}

std::string Expressions::Element(const ir::Access& access) {
  return pointers_.Element(*access.buffer, Text(access.Offset()));
}

std::string Expressions::Mask(const Op* op, Type type) {
  if (MaskType(op) == type) return Text(op);
  return CallText("rt::CastMask", {Tag(type, op->lanes), Tag(MaskType(op), op->lanes), Text(op)});
}

std::string Expressions::AssignedText(const Op* op) {
  return op->lanes && op->type == Type::kPred ? Mask(op, WidestType(op->lanes)) : Text(op);
}

std::string Expressions::RuntimeCall(const Op& op, const std::string& function, const char* header,
                                     std::vector<std::string> arguments) {
  headers_.insert(header);
  if (op.lanes)
    arguments.insert(arguments.begin(),
                     Tag(op.Is<ir::Store>() ? op.operands[0]->type : op.type, op.lanes));
  return CallText("rt::" + function, arguments);
}

std::vector<std::string> Expressions::WithCount(std::vector<std::string> arguments) const {
  if (vector_loop_->Get<ir::For>().is_partial) arguments.emplace_back("count");
  return arguments;
}

Expressions::Expression Expressions::Build(const Op& op) {
  if (const auto* compare = op.GetIf<ir::Compare>()) return BuildCompare(op, compare->direction);
  if (op.opcode()) return BuildCompute(op);
  if (op.buffer() != nullptr) return {BuildLoad(op)};
  if (const auto* constant = op.GetIf<ir::Constant>()) {
    const std::string text = ScalarText(op.type, constant->bits);
    return {text, text[0] == '-'};
  }
  if (const auto* value = op.GetIf<ir::IndexValue>()) {
    if (op.lanes)
      return {RuntimeCall(op, "Steps", kLanes, {Text(value->index), value->stride.ToCpp()})};
    return {"static_cast<" + ValueTypeName(op.type) + ">(" + Text(value->index) + ")"};
  }
  if (const auto* test = op.GetIf<ir::InRange>()) {
    return {CallText("rt::InRange",
                     {Text(test->index), test->range.min.ToCpp(), test->range.max.ToCpp()})};
  }
  if (op.Is<ir::ActiveLanes>())
    return {CallText("rt::FirstLanes", {Tag(WidestType(op.lanes), op.lanes), "count"})};

  const Op* first = op.operands[0];
  const auto narrowing = [&](const char* function, Type narrow) -> Expression {
    return {
        RuntimeCall(op, function + ("<" + StorageTypeName(narrow) + ">"), kNarrow, {Text(first)})};
  };
  if (const auto* round = op.GetIf<ir::Round>()) {
    if (round->has_narrow_nans) return {RuntimeCall(op, "RoundToBF16", kNarrow, {Text(first)})};
    return narrowing("Narrow", round->narrow);
  }
  if (const auto* encode = op.GetIf<ir::Encode>()) return narrowing("Encode", encode->narrow);
  if (const auto* decode = op.GetIf<ir::Decode>()) return narrowing("Decode", decode->narrow);
  if (const auto* saturating = op.GetIf<ir::Saturating>()) {
    using Function = ir::Saturating::Function;
    const std::vector<std::string> operands = {Text(first), Text(op.operands[1])};
    if (saturating->function == Function::kAverage)
      return {RuntimeCall(op, "Average", "runtime/ops/integers-inl.h", operands)};
    return {
        CallText(saturating->function == Function::kAdd ? "hn::SaturatedAdd" : "hn::SaturatedSub",
                 operands)};
  }
  if (op.Is<ir::Bind>())
    return {first->type == Type::kU64 ? "static_cast<int64_t>(" + Text(first) + ")" : Text(first)};
  return op.Is<ir::Variable, ir::Read>() ? Expression{AssignedText(first)} : BuildAcrossLanes(op);
}

Expressions::Expression Expressions::BuildAcrossLanes(const Op& op) {
  const Op* first = op.operands[0];
  if (const auto* fold = op.GetIf<ir::FoldLanes>()) {
    headers_.insert(kFold);
    return {CallText("rt::FoldLanes" + MonoidText(fold->monoid),
                     {Tag(op.type, first->lanes), Text(first)})};
  }
  if (const auto* scan = op.GetIf<ir::ScanLanes>()) {
    return {RuntimeCall(op, "ScanLanes" + MonoidText(scan->monoid), kFold,
                        {Text(first), Text(op.operands[1])})};
  }
  if (op.Is<ir::LastLane>()) {
    return {op.lanes ? RuntimeCall(op, "SplatLastLane", kFold, {Text(first)})
                     : CallText("hn::GetLane", Text(first))};
  }
  assert(op.Is<ir::Splat>());
  if (op.type == Type::kPred)
    return {CallText("rt::SplatMask", {Tag(WidestType(op.lanes), op.lanes), Text(first)})};
  return {CallText("hn::Set", {Tag(op.type, op.lanes), Text(first)})};
}

std::string Expressions::BuildLoad(const Op& op) {
  if (op.Is<ir::Gather>() && op.lanes.is_narrow()) {
    return RuntimeCall(op, "LookUp<" + op.buffer()->element_count().ToCpp() + ">", kGather,
                       {pointers_.Address(*op.buffer()), Text(op.operands[0])});
  }
  if (op.Is<ir::Gather, ir::GatherWords>()) {
    const auto* words = op.GetIf<ir::GatherWords>();
    const Extent size = op.buffer()->element_count();
    std::string function = "Gather";
    if (words != nullptr) {
      function += "Words<" + std::to_string(words->element_count) + ">";
    } else if (IsStaticAtMost(size, kMaxShuffledTable)) {
      function += "FromTable<" + size.ToCpp() + ">";
    }
    return RuntimeCall(op, function, kGather,
                       WithCount({pointers_.Address(*op.buffer()), Text(op.operands[0])}));
  }
  if (const auto* load = op.GetIf<ir::LoadMember>()) {
    return RuntimeCall(op, llvm::formatv("LoadMember<{0}, {1}>", load->member, load->group_size),
                       kMemory, WithCount({Address(load->access, load->member)}));
  }
  const auto& [access, stride, may_quiet_nans] = op.Get<ir::Load>();
  const Type stored = access.buffer->type;
  if (!op.lanes) {
    if (!IsCppType(stored)) return RuntimeCall(op, "Load", kMemory, {Address(access)});
    const std::string element = Element(access);
    return stored == op.type ? element : ValueTypeName(op.type) + "{" + element + "}";
  }
  if (may_quiet_nans) return RuntimeCall(op, "LoadQuietly", kMemory, WithCount({Address(access)}));
  if (!stride.is_static())
    return RuntimeCall(op, "LoadSpaced", kMemory, WithCount({Address(access), stride.ToCpp()}));
  if (stride != 1)
    return RuntimeCall(op, "LoadStrided<" + stride.ToCpp() + ">", kMemory,
                       WithCount({Address(access)}));
  if (stored != op.type || vector_loop_->Get<ir::For>().is_partial)
    return RuntimeCall(op, "Load", kMemory, WithCount({Address(access)}));
  return CallText("hn::LoadU", {Tag(op.type, op.lanes), Address(access)});
}

std::string Expressions::StoreText(const Op& store) {
  const auto& [access, stride, rounds] = store.Get<ir::Store>();
  const Type stored = access.buffer->type;
  const Op* value = store.operands[0];
  std::vector<std::string> arguments;
  for (const Op* operand : store.operands) arguments.push_back(Text(operand));
  arguments.push_back(Address(access));
  if (!store.lanes) {
    if (!IsCppType(stored)) return RuntimeCall(store, "Store", kMemory, arguments);
    return Element(access) + " = " +
           (stored == value->type
                ? Text(value)
                : "static_cast<" + StorageTypeName(stored) + ">(" + Text(value) + ")");
  }
  if (rounds) return RuntimeCall(store, "StoreRounded", kMemory, WithCount(arguments));
  if (stride == 1 && stored == value->type && !vector_loop_->Get<ir::For>().is_partial) {
    return CallText("hn::StoreU", {arguments[0], Tag(stored, store.lanes), arguments[1]});
  }
  if (store.operands.size() > 1) {
    std::rotate(arguments.begin(), arguments.end() - 1, arguments.end());
    arguments.insert(arguments.begin() + 1,
                     vector_loop_->Get<ir::For>().is_partial ? "count" : "rt::AllLanes{}");
    return RuntimeCall(store, "StoreInterleaved", kMemory, arguments);
  }
  if (!stride.is_static()) {
    arguments.push_back(stride.ToCpp());
    return RuntimeCall(store, "StoreSpaced", kMemory, WithCount(arguments));
  }
  return RuntimeCall(store, stride == 1 ? "Store" : "StoreStrided<" + stride.ToCpp() + ">", kMemory,
                     WithCount(arguments));
}

Expressions::Expression Expressions::BuildCompute(const Op& op) {
  if (op.Computes(Opcode::kSelect)) return BuildSelect(op);
  if (op.Computes(Opcode::kConvert) || op.Computes(Opcode::kBitcastConvert))
    return BuildConversion(op);
  const Op* first = op.operands[0];
  if (const std::optional<uint64_t> count = ConstantShift(op)) {
    const char* function = op.Computes(Opcode::kShiftLeft) ? "hn::ShiftLeft<" : "hn::ShiftRight<";
    return {CallText(function + std::to_string(*count) + ">", Text(first))};
  }
  if (op.Is<ir::DivideByConstant>()) {
    const std::string divisor = ScalarText(op.type, op.operands[1]->AsConstant()->bits);
    return {
        RuntimeCall(op, "DivideByConstant", "runtime/ops/divide-inl.h", {Text(first), divisor})};
  }
  if (const auto* division = op.GetIf<ir::DivideByScalar>()) {
    return {RuntimeCall(op, division->opcode == Opcode::kDivide ? "QuotientBy" : "RemainderBy",
                        "runtime/ops/integer_division-inl.h", {Text(first), Text(op.operands[1])})};
  }
  const Spelling spelling = SpellingOf(op);
  if (!spelling.header.empty()) headers_.insert(spelling.header);
  if (spelling.form == Spelling::Form::kOperator) {
    if (op.operands.size() == 1) return {spelling.text + Term(first), true};
    if (op.type != Type::kPred)
      return {Term(first) + " " + spelling.text + " " + Term(op.operands[1]), true};
    const std::string logical = op.Computes(Opcode::kXor) ? "!=" : spelling.text + spelling.text;
    return {Term(first) + " " + logical + " " + Term(op.operands[1]), true};
  }
  std::vector<std::string> arguments;
  if (spelling.form == Spelling::Form::kCallWithTag) arguments.push_back(Tag(op.type, op.lanes));
  const bool on_masks = op.type == Type::kPred;
  for (const Op* operand : op.operands)
    arguments.push_back(on_masks ? Mask(operand, MaskType(first)) : Text(operand));
  return {CallText(spelling.text, arguments), false, MaskType(first)};
}

Expressions::Expression Expressions::BuildCompare(const Op& op, Direction direction) {
  struct Row {
    const char* scalar;
    const char* highway;
    const char* opposite;
  };
  // Highway's Ne is false for NaN on x86, and its oldest releases lack Le and Ge for integers.
  constexpr Row kRows[] = {{"==", "Eq", nullptr}, {"!=", nullptr, "Eq"}, {"<", "Lt", nullptr},
                           {"<=", "Le", "Gt"},    {">", "Gt", nullptr},  {">=", "Ge", "Lt"}};
  const Row& row = kRows[static_cast<size_t>(direction)];
  const Op* lhs = op.operands[0];
  const Op* rhs = op.operands[1];
  if (!op.lanes) return {Term(lhs) + " " + row.scalar + " " + Term(rhs), true};
  const bool negates = row.opposite != nullptr && (row.highway == nullptr || !IsFloat(lhs->type));
  const std::string text = CallText(llvm::Twine("hn::") + (negates ? row.opposite : row.highway),
                                    {Text(lhs), Text(rhs)});
  return {negates ? CallText("hn::Not", text) : text, false, lhs->type};
}

Expressions::Expression Expressions::BuildSelect(const Op& op) {
  const Op* condition = op.operands[0];
  const Op* yes = op.operands[1];
  const Op* no = op.operands[2];
  if (!op.lanes) return {Term(condition) + " ? " + Term(yes) + " : " + Term(no), true};
  if (op.type != Type::kPred)
    return {CallText("hn::IfThenElse", {Mask(condition, op.type), Text(yes), Text(no)})};
  const Type type = MaskType(condition);
  return {CallText("rt::SelectMask", {Text(condition), Mask(yes, type), Mask(no, type)}), false,
          type};
}

Expressions::Expression Expressions::BuildConversion(const Op& op) {
  constexpr const char* kConvert = "runtime/ops/convert-inl.h";
  const Op* from = op.operands[0];
  const std::string type = "<" + ValueTypeName(op.type) + ">";
  if (op.Computes(Opcode::kBitcastConvert)) {
    return {op.lanes ? CallText("hn::BitCast", {Tag(op.type, op.lanes), Text(from)})
                     : CallText("rt::BitCast" + type, Text(from))};
  }
  if (!op.lanes) return {RuntimeCall(op, "Convert" + type, kConvert, {Text(from)})};
  return {RuntimeCall(op, "Convert", kConvert, {Tag(from->type, op.lanes), Text(from)})};
}

}  // namespace hlo2cpp
