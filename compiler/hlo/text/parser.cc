#include "compiler/hlo/text/parser.h"

#include <memory>
#include <utility>

#include "compiler/hlo/graph/attribute_fields.h"
#include "compiler/hlo/graph/input_limits.h"
#include "compiler/hlo/text/device_lists.h"
#include "compiler/hlo/text/parser_attributes.h"
#include "compiler/hlo/text/parser_state.h"
#include "compiler/hlo/text/parser_values.h"
#include "compiler/hlo/text/size_declarations.h"
#include "llvm/ADT/StringSet.h"

namespace hlo2cpp {
namespace syntax {

using message::Compose;
using message::Counted;
using message::Quoted;

llvm::Expected<Module> Parser::ReadModule() && {
  ReadHeader();
  sources_.ReadTables(in_);
  do {
    ReadNamedComputation();
    sources_.ReadTables(in_);
  } while (!in_.AtEnd());

  if (!in_.failed()) {
    if (module_.entry == nullptr) module_.entry = module_.computations.back().get();
    if (module_.name.empty()) module_.name = module_.entry->name;
    module_.aliases = ResolveAliases(in_, aliases_, *module_.entry);
    ResolveTilings();
  }
  if (llvm::Error error = in_.TakeError()) return error;
  return std::move(module_);
}

void Parser::ReadHeader() {
  if (!in_.TakeIf("HloModule")) return;
  module_.name = in_.ExpectName("the module's name").text.str();
  in_.TakeIf(':');  // The oldest dumps have one.
  ReadAttributeList([&](const Token& name) {
    ReadHeaderOption(name);
    return true;
  });
}

void Parser::ReadHeaderOption(const Token& name) {
  if (name.Is("input_output_alias")) {
    aliases_ = ReadAliases(in_);
  } else if (name.Is("replica_count") || name.Is("num_partitions")) {
    const int64_t count = in_.ReadInteger();
    if (count < 1 || count > kMaxElements / module_.device_count) {
      return in_.FailAt(name.location, name.text, " of ", count, " is out of range");
    }
    module_.device_count *= count;
    if (name.Is("num_partitions")) module_.partition_count = count;
  } else if (name.Is(kShardingsOption)) {
    module_.is_partitioned = true;
    shardings_option_ = in_.SkipValue();
  } else if (name.Is(kSizesOption)) {
    module_.sizes = ReadSizeVariables(in_);
  } else if (name.Is(kSizeAssertionsOption)) {
    module_.size_assertions = ReadSizeAssertions(in_);
  } else if (name.Is(kFastMathOption)) {
    bool is_fast = false;
    ReadField(in_, {name.text, &is_fast});
    if (is_fast) module_.arithmetic = Arithmetic::kFast;
  } else {
    in_.SkipValue();  // The rest are for XLA's own compilers and runtime.
  }
}

void Parser::ReadNamedComputation() {
  const Location location = in_.location();
  if (in_.current().Is("HloModule") && in_.next().CanBeName()) {
    in_.FailAt(location, "a second module starts here; put each in a file of its own");
  }
  const bool is_entry = in_.next().CanBeName() && in_.TakeIf("ENTRY");
  if (is_entry && module_.entry != nullptr) {
    FailRepeated(location, "the module has a second ENTRY computation", module_.entry->location);
  }
  const Token name = in_.ExpectName("a computation");
  if (const Computation* first = computations_.lookup(name.text)) {
    FailRepeated(name.location, Compose("computation ", Quoted{name.text}, " is defined twice"),
                 first->location);
  }
  // A signature only repeats the parameters and the root, where errors can be placed better.
  if (in_.current().Is('(')) {
    in_.SkipGroup();
    in_.Expect(TokenKind::kArrow, "'->'");
    if (!in_.current().Is('(')) in_.Expect(TokenKind::kWord, "the result's shape");
    in_.SkipGroup();
    if (AtLayout(in_)) in_.SkipGroup();
  }
  Computation* computation = ReadBody(name.text, name.location);
  computations_[name.text] = computation;
  if (is_entry) module_.entry = computation;
  ReadAttributeList([](const Token&) { return false; });
}

Computation* Parser::ReadBody(llvm::StringRef name, Location location) {
  auto computation = std::make_unique<Computation>();
  computation->name = name.str();
  computation->location = location;
  Scope scope{*computation, {}};
  in_.Expect('{');
  if (in_.current().Is('}')) in_.FailAt(location, "computation ", Quoted{name}, " is empty");
  while (!in_.failed() && !in_.TakeIf('}')) ReadStatement(scope);
  NumberParameters(*computation);
  if (in_.failed()) return nullptr;
  if (computation->root == nullptr) computation->root = computation->instructions.back().get();
  return module_.computations.emplace_back(std::move(computation)).get();
}

void Parser::ReadStatement(Scope& scope) {
  const Location location = in_.location();
  const bool is_root = in_.next().CanBeName() && in_.TakeIf("ROOT");
  if (const Instruction* first = scope.computation.root; is_root && first != nullptr) {
    FailRepeated(location,
                 Compose("computation ", Quoted{scope.computation.name}, " has a second ROOT"),
                 first->origin.location);
  }
  const Token name = in_.ExpectName("an instruction or '}'");
  if (const Instruction* first = scope.names.lookup(name.text)) {
    FailRepeated(name.location, Compose(Quoted{name.text}, " is defined twice"),
                 first->origin.location);
  }
  in_.Expect('=');
  std::optional<Shape> shape;
  if (AtShape(in_)) shape = ReadShape(in_);
  Draft draft = ReadOperation(scope, {name.text.str(), name.location, {}}, std::move(shape));
  ReadAttributes(draft);
  const std::optional<KeptParameter> kept = draft.kept;
  const llvm::StringRef sharding = draft.sharding;
  Instruction* instruction = Finish(scope, std::move(draft));
  if (!sharding.empty()) shardings_[instruction] = sharding;
  if (kept) module_.kept_parameters.push_back({instruction, kept->initial});
  scope.names[name.text] = instruction;
  if (is_root) scope.computation.root = instruction;
}

void Parser::NumberParameters(Computation& computation) {
  std::vector<Instruction*> found;
  for (const auto& instruction : computation.instructions) {
    if (instruction->Is(Opcode::kParameter)) found.push_back(instruction.get());
  }
  computation.parameters.resize(found.size());
  for (Instruction* parameter : found) {
    const int64_t number = parameter->Get<ParameterNumber>().number;
    if (number < 0 || number >= static_cast<int64_t>(found.size())) {
      return FailIn(*parameter, "has number ", number, ", but ", Quoted{computation.name}, " has ",
                    Counted{found.size(), "parameter"}, ", which must count from 0 without gaps");
    }
    if (const Instruction* first = computation.parameters[number]) {
      return FailRepeated(parameter->origin.location,
                          Compose("parameter number ", number, " is used twice"),
                          first->origin.location);
    }
    computation.parameters[number] = parameter;
  }
}

Computation* Parser::ReadCallee() {
  if (in_.current().Is('{')) {
    EnterNested();
    Computation* callee = ReadBody("anonymous", in_.location());
    --nesting_;
    return callee;
  }
  const Token name = in_.ExpectName("a computation's name");
  Computation* callee = computations_.lookup(name.text);
  if (callee == nullptr) {
    in_.FailAt(name.location, "no computation ", Quoted{name.text},
               " is defined before this one, as a callee must be");
  }
  return callee;
}

void Parser::ReadAttributeList(llvm::function_ref<bool(const Token&)> read_value) {
  llvm::StringSet<> seen;
  while (in_.TakeIf(',')) {
    const Token name = in_.Expect(TokenKind::kWord, "an attribute");
    if (!seen.insert(name.text).second) {
      in_.FailAt(name.location, "attribute ", Quoted{name.text}, " is given twice");
    }
    in_.Expect('=');
    if (in_.failed() || read_value(name)) continue;
    if (!IsIrrelevantAttribute(name.text) && !llvm::is_contained(ignored_attributes_, name.text)) {
      in_.Fail({{Diagnostic::Severity::kError, name.location,
                 Compose("unknown attribute ", Quoted{name.text}, ", which may change the result")},
                NoteAt({}, "if you know that it does not, pass --ignore-attribute " + name.text)});
    }
    in_.SkipValue();
  }
}

void Parser::EnterNested() {
  if (++nesting_ > kMaxNesting) {
    in_.FailAt(in_.location(), "definitions nest more than ", kMaxNesting, " deep");
  }
}

void Parser::FailRepeated(Location location, const std::string& message, Location first) {
  in_.Fail({{Diagnostic::Severity::kError, location, message}, NoteAt(first, "the first is here")});
}

}  // namespace syntax

llvm::Expected<Module> ParseModule(llvm::StringRef text,
                                   llvm::ArrayRef<std::string> ignored_attributes) {
  return syntax::Parser(text, ignored_attributes).ReadModule();
}

}  // namespace hlo2cpp
