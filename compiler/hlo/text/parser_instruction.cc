#include <memory>
#include <utility>

#include "compiler/hlo/graph/attribute_fields.h"
#include "compiler/hlo/graph/device_groups.h"
#include "compiler/hlo/graph/input_limits.h"
#include "compiler/hlo/text/parser_attributes.h"
#include "compiler/hlo/text/parser_state.h"
#include "compiler/hlo/text/parser_values.h"
#include "compiler/hlo/text/state_marks.h"
#include "compiler/hlo/text/unsupported.h"
#include "compiler/hlo/verify/shape_inference.h"

namespace hlo2cpp::syntax {
namespace {

using message::Compose;
using message::Quoted;

// Before `compare`, each direction was an opcode. In the order of Direction.
constexpr llvm::StringLiteral kOldComparisons[] = {"equal-to",     "not-equal-to",
                                                   "less-than",    "less-than-or-equal-to",
                                                   "greater-than", "greater-than-or-equal-to"};

constexpr llvm::StringLiteral kImpliedByTarget[] = {"to_apply", "window", "dim_labels",
                                                    "feature_group_count", "batch_group_count"};

Instruction* Append(Computation& computation, Instruction instruction) {
  return computation.instructions
      .emplace_back(std::make_unique<Instruction>(std::move(instruction)))
      .get();
}

// The attribute that repeats a part of the result's shape.
llvm::StringRef SizesAttribute(Opcode opcode) {
  if (opcode == Opcode::kDynamicSlice) return "dynamic_slice_sizes";
  return opcode == Opcode::kTopK ? "k" : "";
}

}  // namespace

Parser::Draft Parser::ReadOperation(Scope& scope, Origin origin, std::optional<Shape> shape) {
  Draft draft{};
  Instruction& instruction = draft.instruction;
  instruction.origin = std::move(origin);
  draft.has_shape = shape.has_value();
  if (shape) instruction.shape = std::move(*shape);
  draft.opcode_gave_attributes = llvm::is_contained(kOldComparisons, in_.current().text);
  if (!ReadAsynchronousOpcode(draft)) ReadOpcode(instruction);
  if (in_.refused()) {
    in_.SkipGroup();
    return draft;
  }
  if (!draft.has_shape && !CanInferShape(instruction.opcode)) {
    FailIn(instruction, "needs a shape before its opcode");
  }
  if (instruction.Is(Opcode::kParameter)) {
    in_.Expect('(');
    instruction.attributes = ParameterNumber{in_.ReadInteger("the parameter's number")};
    in_.Expect(')');
  } else if (instruction.Is(Opcode::kConstant)) {
    in_.Expect('(');
    ReadConstant(scope, instruction, /*elided=*/false);
    in_.Expect(')');
  } else {
    in_.ReadList('(', ')', [&] { instruction.operands.push_back(ReadOperand(scope)); });
  }
  return draft;
}

void Parser::ReadOpcode(Instruction& instruction) {
  const Token name = in_.Expect(TokenKind::kWord, "an opcode");
  if (const auto opcode = OpcodeNamed(name.text)) {
    instruction.opcode = *opcode;
    instruction.attributes = DefaultAttributes(*opcode);

  } else if (const auto* old = llvm::find(kOldComparisons, name.text);
             old != std::end(kOldComparisons)) {
    instruction.opcode = Opcode::kCompare;
    instruction.attributes = Comparison{static_cast<Direction>(old - kOldComparisons)};
  } else if (auto reason = WhyOpcodeIsUnsupported(name.text)) {
    in_.Refuse(name.location, std::move(*reason));
  } else {
    in_.FailAt(name.location, "unknown opcode ", Quoted{name.text});
  }
}

Instruction* Parser::ReadOperand(Scope& scope) {
  const Location location = in_.location();
  std::optional<Shape> shape;
  if (AtShape(in_)) shape = ReadShape(in_);
  if (in_.current().kind == TokenKind::kWord && in_.next().Is('(')) {
    EnterNested();
    Draft draft = ReadOperation(scope, {in_.current().text.str(), location, {}}, std::move(shape));
    --nesting_;
    return Finish(scope, std::move(draft));
  }
  const Token name = in_.ExpectName("an operand");
  Instruction* operand = scope.names.lookup(name.text);
  if (operand == nullptr) {
    in_.FailAt(name.location, Quoted{name.text}, " is not defined earlier in computation ",
               Quoted{scope.computation.name});
  }
  operand = ReadTupleIndices(scope, operand);
  if (operand != nullptr && shape && *shape != operand->shape) {
    in_.FailAt(location, "operand ", Quoted{name.text}, " is written as ", *shape,
               ", but was defined as ", operand->shape);
  }
  return operand;
}

// `%state#1#0` stands for get-tuple-elements of `%state`.
Instruction* Parser::ReadTupleIndices(Scope& scope, Instruction* tuple) {
  while (tuple != nullptr && in_.TakeIf('#')) {
    const Location location = in_.location();
    const int64_t index = in_.ReadInteger("the index of a tuple's element");
    const std::vector<Shape>& elements = tuple->shape.elements();
    if (index < 0 || index >= static_cast<int64_t>(elements.size())) {
      in_.FailAt(location, Quoted{tuple->name()}, " is ", tuple->shape, ", which has no element ",
                 index);
      return nullptr;
    }
    const std::string name = tuple->name() + "#" + std::to_string(index);
    Instruction*& element = scope.names[name];  // No text can define such a name.
    if (element == nullptr) {
      element = Append(scope.computation, {Opcode::kGetTupleElement,
                                           elements[index],
                                           {tuple},
                                           TupleIndex{index},
                                           {},
                                           {name, location, {}}});
    }
    tuple = element;
  }
  return tuple;
}

// `elided` says that an enclosing tuple was written as `{...}`.
void Parser::ReadConstant(Scope& scope, Instruction& constant, bool elided) {
  const Shape& shape = constant.shape;
  if (shape.is_token()) return FailIn(constant, "cannot hold a token; after-all makes one");
  if (!elided && in_.next().Is('[') && ReadShape(in_) != shape) {  // Old dumps repeat the shape.
    FailIn(constant, "is declared as ", shape, ", but its value has another shape");
  }
  if (!elided && in_.next().Is("...") && in_.TakeIf('{')) {
    elided = true;
    in_.Take();
    in_.Expect('}');
  }

  if (shape.is_tuple()) {
    constant.opcode = Opcode::kTuple;
    constant.attributes = std::monostate();
    if (!elided) in_.Expect('(');
    for (const Shape& element_shape : shape.elements()) {
      if (!elided && !constant.operands.empty()) in_.Expect(',');
      Instruction element{Opcode::kConstant, element_shape, {}, {}, {}, constant.origin};
      element.origin.name += "." + std::to_string(constant.operands.size());
      ReadConstant(scope, element, elided);
      constant.operands.push_back(Append(scope.computation, std::move(element)));
    }
    if (!elided) in_.Expect(')');
  } else if (elided) {
    constant.attributes = ElidedConstant{static_cast<int64_t>(module_.elided_constants.size())};
    module_.elided_constants.push_back({scope.computation.name, constant.origin, shape});
  } else {
    constant.attributes = ConstantValue{std::make_shared<const Literal>(ReadLiteral(in_, shape))};
  }
}

void Parser::ReadAttributes(Draft& draft) {
  Instruction& instruction = draft.instruction;
  Fields unread;
  if (!draft.opcode_gave_attributes) unread = FieldsOf(instruction.opcode, instruction.attributes);
  instruction.callees.resize(CalleeAttributes(instruction.opcode).size());
  ReadAttributeList([&](const Token& name) {
    if (name.Is("metadata")) {
      Metadata metadata = sources_.ReadMetadata(in_);
      instruction.origin.source = std::move(metadata.source);
      instruction.origin.scope = std::move(metadata.scope);
      instruction.origin.path = std::move(metadata.path);
      // Everything is in the function that the module is named for.
      if (module_.name != "jit_" + metadata.function)
        instruction.origin.function = std::move(metadata.function);
      return true;
    }
    if (name.Is("frontend_attributes") && instruction.Is(Opcode::kParameter)) {
      draft.kept = ReadStateMark(in_, instruction.shape);
      return true;
    }
    if (name.Is("sharding") && instruction.Is(Opcode::kParameter)) {
      draft.sharding = in_.SkipValue();
      return true;
    }
    if (in_.refused()) {
      in_.SkipValue();
      return true;
    }
    const auto* field = llvm::find_if(unread, [&](const Field& f) { return name.Is(f.name); });
    if (field == unread.end()) {
      return ReadCalleeAttribute(instruction, name.text) || ReadSpecialAttribute(draft, name.text);
    }
    ReadField(in_, *field);
    unread.erase(field);
    return true;
  });
  if (in_.refused()) return;

  for (const Field& field : unread) {
    if (field.presence == Field::kRequired) {
      FailIn(instruction, "needs the attribute '", field.name, "'");
    }
  }
  for (const auto [name, callee] :
       llvm::zip(CalleeAttributes(instruction.opcode), instruction.callees)) {
    if (callee == nullptr) FailIn(instruction, "needs the attribute '", name, "'");
  }
}

bool Parser::ReadCalleeAttribute(Instruction& instruction, llvm::StringRef name) {
  if (instruction.Is(Opcode::kConditional) && name == "branch_computations") {
    instruction.callees.clear();
    in_.ReadList('{', '}', [&] { instruction.callees.push_back(ReadCallee()); });
    return true;
  }
  for (auto [callee_name, callee] :
       llvm::zip(CalleeAttributes(instruction.opcode), instruction.callees)) {
    if (name != callee_name) continue;
    callee = ReadCallee();
    return true;
  }
  return false;
}

bool Parser::ReadSpecialAttribute(Draft& draft, llvm::StringRef name) {
  Instruction& instruction = draft.instruction;
  if (name == SizesAttribute(instruction.opcode)) {
    draft.sizes = name == "k" ? Extents{in_.ReadSize()} : in_.ReadSizes();
    return true;
  }
  if (auto* comparison = std::get_if<Comparison>(&instruction.attributes);
      comparison != nullptr && name == "order") {  // Newer than `type`.
    if (in_.TakeIf("TOTAL")) {
      comparison->total_order = true;
    } else if (!in_.TakeIf("PARTIAL")) {
      in_.FailExpecting("TOTAL or PARTIAL");
    }
    return true;
  }
  if (name == "flat" && (instruction.Is(Opcode::kWhile) || instruction.Is(Opcode::kConditional))) {
    bool flat = false;
    ReadField(in_, {name, &flat});
    if (flat) instruction.attributes = FlatOperands();
    return true;
  }
  // A map covers every dimension, a collective's mode repeats its other attributes, and a target
  // implies the rest.
  const bool is_redundant = instruction.Is(Opcode::kCustomCall)
                                ? llvm::is_contained(kImpliedByTarget, name)
                            : instruction.GetIf<Collective>() != nullptr
                                ? name == "dimensions" || name == "mode"
                                : instruction.Is(Opcode::kMap) && name == "dimensions";
  if (is_redundant) in_.SkipValue();
  return is_redundant;
}

void Parser::CheckSizes(const Draft& draft) {
  if (!draft.sizes) return;
  const Shape& shape = draft.instruction.shape;
  Extents declared = shape.dims();
  if (!shape.elements().empty() && shape.elements()[0].rank() > 0) {
    declared = {shape.elements()[0].dims().back()};
  }
  if (declared != *draft.sizes) {
    FailIn(draft.instruction, "is declared as ", shape, ", but its ",
           SizesAttribute(draft.instruction.opcode), " asks for ", *draft.sizes);
  }
}

void Parser::InferOmittedShape(Draft& draft) {
  Instruction& instruction = draft.instruction;
  // First what the rules read from the declared shape: a product's type, or a slice's sizes.
  if (!instruction.operands.empty()) instruction.shape = Shape(instruction.operand(0)->type());
  if (const llvm::StringRef name = SizesAttribute(instruction.opcode); !name.empty()) {
    if (!draft.sizes) return FailIn(instruction, "needs the attribute '", name, "'");
    instruction.shape = instruction.shape.WithDims(*draft.sizes);
    if (name == "k") instruction.shape = Shape::Tuple({instruction.shape});
  }
  llvm::Expected<Shape> inferred = InferShape(instruction);
  if (!inferred) {
    return llvm::handleAllErrors(inferred.takeError(),
                                 [&](const InputError& error) { in_.Fail(error.diagnostics()); });
  }
  instruction.shape = std::move(*inferred);
  CheckInferredShape(instruction.origin.location, instruction.shape, 0);
}

void Parser::CheckInferredShape(Location location, const Shape& shape, int64_t depth) {
  if (!shape.is_tuple()) return CheckArraySize(in_, location, shape);
  if (depth == kMaxNesting) in_.FailAt(location, "tuples nest more than ", kMaxNesting, " deep");
  inferred_tuple_elements_ += static_cast<int64_t>(shape.elements().size());
  if (inferred_tuple_elements_ > kMaxInferredTupleElements) {
    return in_.FailAt(location, "the omitted shapes are too large; the limit is ",
                      kMaxInferredTupleElements, " tuple elements in all");
  }
  for (const Shape& element : shape.elements()) CheckInferredShape(location, element, depth + 1);
}

Instruction* Parser::Finish(Scope& scope, Draft draft) {
  Instruction& instruction = draft.instruction;
  const Origin& origin = instruction.origin;
  if (in_.refused() && !origin.source.empty()) {
    in_.FailIfRefused({NoteAt(
        origin.location, Compose(Quoted{origin.name}, " comes from ", Quoted{origin.source}))});
  }
  in_.FailIfRefused({});
  if (in_.failed()) return nullptr;

  if (const auto* elided = instruction.GetIf<ElidedConstant>()) {
    module_.elided_constants[elided->number].origin = origin;  // Now with its metadata.
  }
  const bool is_done =
      instruction.Is(Opcode::kAllGatherDone) || instruction.Is(Opcode::kAllReduceDone);
  if (is_done && !instruction.operands.empty()) {
    if (const auto* start = instruction.operand(0)->GetIf<Collective>()) {
      instruction.attributes = *start;
    }
  } else if (auto* collective = std::get_if<Collective>(&instruction.attributes)) {
    CountDevices(module_, instruction.opcode, *collective);
  }
  if (draft.is_start) return FinishStart(scope, std::move(instruction));
  if (draft.has_shape) {
    CheckSizes(draft);
  } else {
    InferOmittedShape(draft);
  }
  return Append(scope.computation, std::move(instruction));
}

}  // namespace hlo2cpp::syntax
