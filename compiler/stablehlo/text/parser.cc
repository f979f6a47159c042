#include "compiler/stablehlo/text/parser.h"

#include <utility>

#include "compiler/hlo/graph/input_limits.h"
#include "compiler/stablehlo/text/parser_state.h"
#include "compiler/stablehlo/tree/types.h"
#include "llvm/ADT/StringSet.h"

namespace hlo2cpp::stablehlo {
namespace {

using message::Counted;
using message::Quoted;

// The text groups these ops' dimension numbers in one attribute.
constexpr llvm::StringLiteral kGroupedAttributes[] = {"dimension_numbers", "dot_dimension_numbers",
                                                      "scatter_dimension_numbers"};

// Whether `#name =` or `!name =` comes next, unlike in a heading or an image of Markdown's.
bool AtAliasDefinition(llvm::StringRef text) {
  if (!text.consume_front("#") && !text.consume_front("!")) return false;
  const llvm::StringRef name = text.take_while(IsInName);
  return !name.empty() && text.drop_front(name.size()).ltrim(' ').consume_front("=");
}

}  // namespace

void Parser::ReadFile() {
  scopes_.emplace_back();
  while (!in_.AtEnd()) {
    if (AtAliasDefinition(in_.rest())) {
      values_.ReadAliasDefinition();
    } else if (in_.At("{-#")) {
      values_.ReadResources();
    } else if (AtTopLevelOp()) {
      ReadOperation(tree_.top());
    } else {
      // Prose. But what has types is a damaged function, without which another might be the entry.
      const llvm::StringRef line = in_.rest().split('\n').first;
      if (line.contains(": tensor<")) in_.FailExpecting("a module or a function");
      in_.Take(line.size());
    }
  }
}

bool Parser::AtTopLevelOp() const {
  Scanner ahead = in_;
  if (ahead.TakeWordIf("module")) {
    return ahead.At("@") || ahead.At("{") || ahead.PeekWord() == "attributes";
  }
  return in_.PeekWord() == "func.func" || in_.PeekWord() == "sdy.mesh" ||
         in_.At("\"builtin.module\"") || in_.At("\"func.func\"");
}

void Parser::ReadOperation(Region& region) {
  struct ResultName {
    Location location;
    llvm::StringRef name;
    size_t count;
  };
  Draft draft{{"", in_.location()}};
  llvm::SmallVector<ResultName, 1> names;
  if (in_.At("%")) {
    in_.ReadItems("=", [&] {
      ResultName& result =
          names.emplace_back(ResultName{in_.location(), in_.ReadName("%", "a result's name"), 1});
      if (in_.TakeIf(":")) result.count = in_.ReadInteger("the number of results");
      if (result.count > kMaxTextBytes) in_.FailAt(result.location, "there are too many results");
      draft.result_count += result.count;
    });
  }
  if (in_.At("\"")) {
    ReadGenericForm(draft);
  } else {
    ReadPrettyForm(draft);
  }
  Operation& op = draft.op;
  op.place = values_.ReadOptionalPlace();
  FlattenAttributes(op);
  if (!names.empty() && draft.result_count != draft.result_types.size()) {
    in_.FailAt(op.location, Quoted{op.name}, " names ", Counted{draft.result_count, "result"},
               ", but has ", draft.result_types.size());
  }
  if (in_.failed()) return;

  for (const Type* type : draft.result_types) op.results.push_back(tree_.Add(Value{type}));
  llvm::ArrayRef<const Value*> unnamed = op.results;
  for (const auto& [location, name, count] : names) {
    Define(location, name, unnamed.take_front(count));
    unnamed = unnamed.drop_front(count);
  }
  region.operations.push_back(std::move(op));
}

// `"name"(operands) <{properties}> (regions) {attributes} : type`
void Parser::ReadGenericForm(Draft& draft) {
  Operation& op = draft.op;
  op.name = in_.ReadEscapedString();
  in_.ReadList("(", ")", [&] { ReadOperand(op); });
  if (in_.TakeIf("<")) {
    values_.ReadDictionary(op.attributes);
    in_.Expect(">");
  }
  if (in_.At("(")) {
    const bool is_isolated = op.name == "builtin.module" || op.name == "func.func";
    in_.ReadList("(", ")", [&] { op.regions.push_back(ReadRegion({}, is_isolated)); });
  }
  ReadOptionalAttributes(op);
  ReadSignature(draft);
}

void Parser::FlattenAttributes(Operation& op) {
  std::vector<NamedAttribute> flat;
  llvm::StringSet<> names;
  for (const NamedAttribute& written : op.attributes) {
    const bool is_group = llvm::is_contained(kGroupedAttributes, written.name) &&
                          written.value->Is(Attribute::Kind::kDictionary);
    for (const NamedAttribute& attribute :
         is_group ? llvm::ArrayRef<NamedAttribute>(written.value->entries) : written) {
      if (flat.size() == kMaxAttributes) {
        return in_.FailAt(op.location, "an op may have at most ", kMaxAttributes, " attributes");
      }
      if (!names.insert(attribute.name).second) {
        return in_.FailAt(op.location, "attribute ", Quoted{attribute.name}, " is given twice");
      }
      flat.push_back(attribute);
    }
  }
  op.attributes = std::move(flat);
}

Region Parser::ReadRegion(std::vector<const Value*> arguments, bool is_isolated) {
  const Nesting nesting(in_, depth_, "regions");
  const Location location = in_.location();
  in_.Expect("{");
  Region region{std::move(arguments), {}};
  if (in_.At("^") && region.arguments.empty()) {
    in_.ReadName("^", "a block's name");
    if (in_.At("(")) region.arguments = ReadArguments();
    in_.Expect(":");
  }
  std::vector<Scope> hidden;
  if (is_isolated) hidden.swap(scopes_);
  scopes_.emplace_back();
  for (const Value* argument : region.arguments) Define(location, argument->name, argument);
  while (!in_.failed() && !in_.TakeIf("}")) {
    if (in_.At("^")) in_.FailAt(in_.location(), "a region with several blocks is not supported");
    ReadOperation(region);
  }
  scopes_.pop_back();
  if (is_isolated) hidden.swap(scopes_);
  return region;
}

const Value* Parser::ReadArgument(Attribute* attributes) {
  Value argument{};
  // A function that is only declared does not name its arguments.
  if (attributes == nullptr || in_.At("%")) {
    argument.name = in_.ReadName("%", "an argument's name");
    in_.Expect(":");
  }
  argument.type = values_.ReadType();
  if (attributes != nullptr && in_.At("{")) values_.ReadDictionary(attributes->entries);
  argument.place = values_.ReadOptionalPlace();
  return tree_.Add(argument);
}

std::vector<const Value*> Parser::ReadArguments() {
  std::vector<const Value*> arguments;
  in_.ReadList("(", ")", [&] { arguments.push_back(ReadArgument()); });
  return arguments;
}

void Parser::Define(Location location, llvm::StringRef name, llvm::ArrayRef<const Value*> values) {
  if (!scopes_.back().try_emplace(name, values.begin(), values.end()).second) {
    in_.FailAt(location, Quoted{"%" + name.str()}, " is defined twice");
  }
}

// `%name`, or `%name#1` for one of several results.
void Parser::ReadOperand(Operation& op) {
  const Location location = in_.location();
  const llvm::StringRef name = in_.ReadName("%", "an operand");
  const size_t index = in_.TakeIf("#") ? in_.ReadInteger("a result's number") : 0;
  for (const Scope& scope : llvm::reverse(scopes_)) {
    const auto found = scope.find(name);
    if (found == scope.end()) continue;
    if (index < found->second.size()) return op.operands.push_back(found->second[index]);
    return in_.FailAt(location, Quoted{"%" + name.str()}, " has only ",
                      Counted{found->second.size(), "result"});
  }
  in_.FailAt(location, Quoted{"%" + name.str()}, " is not defined earlier");
}

void Parser::ReadOptionalAttributes(Operation& op) {
  if (in_.At("{")) values_.ReadDictionary(op.attributes);
}

void Parser::ReadSignature(Draft& draft) {
  in_.Expect(":");
  const Location location = in_.location();
  std::vector<const Type*> types = values_.ReadTypes();
  if (types[0]->kind == Type::Kind::kFunction) {
    draft.result_types = types[0]->results;
    types = types[0]->members;
  } else if (in_.TakeIf("->")) {
    draft.result_types = values_.ReadResultTypes();
  } else {
    // The short forms all end with the results' types, and leave out those that follow from them.
    const auto results = llvm::ArrayRef<const Type*>(types).take_back(draft.result_count);
    return draft.result_types.assign(results.begin(), results.end());
  }

  const Operation& op = draft.op;
  if (types.size() != op.operands.size()) {
    return in_.FailAt(location, Quoted{op.name}, " has ", Counted{op.operands.size(), "operand"},
                      ", but ", Counted{types.size(), "type"}, " for them");
  }
  for (size_t i = 0; i < types.size(); ++i) {
    const Type &written = *types[i], &defined = *op.operands[i]->type;
    if (written.kind != Type::Kind::kArray || defined.kind != Type::Kind::kArray) continue;
    if (written.element == defined.element && written.dims == defined.dims) continue;
    in_.FailAt(location, "operand ", i, " is written as ", TensorSpelling(written),
               ", but was defined as ", TensorSpelling(defined));
  }
}

llvm::Error ParseText(llvm::StringRef text, Tree& tree) {
  FirstError errors;
  Parser(text, tree, errors).ReadFile();
  return errors.Take();
}

}  // namespace hlo2cpp::stablehlo
