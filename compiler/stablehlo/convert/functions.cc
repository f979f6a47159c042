#include "compiler/stablehlo/convert/functions.h"

#include <string>
#include <vector>

#include "compiler/hlo/graph/message.h"
#include "compiler/stablehlo/tree/unsupported.h"

namespace hlo2cpp::stablehlo {
namespace {

using message::Compose;
using message::Quoted;

// Many functions could share one name of any length.
constexpr size_t kLongestName = 4096;

llvm::StringRef NameOf(const Operation& op) { return FindString(op.attributes, "sym_name"); }

llvm::ArrayRef<NamedAttribute> DictionaryAt(const Operation& op, llvm::StringRef list, size_t i) {
  const Attribute* dictionaries = Find(op.attributes, list);
  if (dictionaries == nullptr || i >= dictionaries->entries.size()) return {};
  return llvm::ArrayRef<NamedAttribute>(dictionaries->entries[i].value->entries)
      .take_front(kMaxAttributes);
}

bool IsModule(const Operation& op) { return op.name == "builtin.module" && op.regions.size() == 1; }

// Null if the file has bare functions. Clears `wanted` if it names the module.
llvm::Expected<const Operation*> PickModule(const Region& top, llvm::StringRef& wanted) {
  std::vector<const Operation*> modules, matches;
  std::vector<std::string> names;
  for (const Operation& op : top.operations) {
    if (!IsModule(op)) continue;
    modules.push_back(&op);
    names.push_back(NameOf(op).take_front(kLongestName).str());
    if (wanted.empty() || wanted == NameOf(op) || wanted == std::to_string(modules.size())) {
      matches.push_back(&op);
    }
  }
  if (matches.size() == 1) {
    wanted = "";
    return matches[0];
  }
  if (modules.size() <= 1) return modules.empty() ? nullptr : modules[0];
  return ErrorAt({}, "the file holds several modules: " + ListNames(names),
                 {NoteAt({}, "pick one with --module NAME, or by its place with --module 1")});
}

}  // namespace

llvm::ArrayRef<const Type*> Function::result_types() const {
  return stablehlo::Find(op_->attributes, "function_type")->type->results;
}

llvm::ArrayRef<NamedAttribute> Function::ArgumentAttributes(size_t i) const {
  return DictionaryAt(*op_, "arg_attrs", i);
}

llvm::ArrayRef<NamedAttribute> Function::ResultAttributes(size_t i) const {
  return DictionaryAt(*op_, "res_attrs", i);
}

llvm::Expected<Functions> Functions::Of(const Region& top, llvm::StringRef wanted) {
  llvm::Expected<const Operation*> module = PickModule(top, wanted);
  if (!module) return module.takeError();
  Functions functions;
  if (*module != nullptr) functions.module_attributes_ = (*module)->attributes;
  const Region& body = *module != nullptr ? (*module)->regions[0] : top;
  for (const Operation& op : body.operations) {
    if (llvm::Error error = functions.Add(op)) return error;
  }
  if (llvm::Error error = functions.ChooseEntry(body, wanted)) return error;
  return functions;
}

const Function* Functions::Find(llvm::StringRef name) const {
  const auto found = by_name_.find(name);
  return found != by_name_.end() ? &found->second : nullptr;
}

llvm::Error Functions::Add(const Operation& op) {
  if (op.name == "sdy.mesh") return llvm::Error::success();
  if (op.name != "func.func") {
    const bool is_misplaced = IsModule(op) || op.name.split('.').first == "stablehlo";
    return ErrorAt(op.location, is_misplaced
                                    ? Compose("expected a function, found ", Quoted{op.name})
                                    : RefusalOfOp(op.name));
  }
  const Attribute* type = stablehlo::Find(op.attributes, "function_type");
  if (NameOf(op).empty() || NameOf(op).size() > kLongestName || op.regions.size() != 1 ||
      type == nullptr || type->type == nullptr || type->type->kind != Type::Kind::kFunction) {
    return ErrorAt(op.location, Compose("a function needs a name of at most ", kLongestName,
                                        " bytes, a type and one region"));
  }
  if (op.regions[0].operations.empty()) return llvm::Error::success();  // A declaration.
  const auto [first, is_new] = by_name_.try_emplace(NameOf(op), op);
  if (is_new) return llvm::Error::success();
  return ErrorAt(op.location, Compose("function ", Quoted{NameOf(op)}, " is defined twice"),
                 {NoteAt(first->second.op().location, "the first is here")});
}

llvm::Error Functions::ChooseEntry(const Region& body, llvm::StringRef wanted) {
  std::vector<std::string> names;
  for (const Operation& op : body.operations) {
    const llvm::StringRef visibility = FindString(op.attributes, "sym_visibility");
    if (op.name != "func.func" || visibility == "private" || Find(NameOf(op)) == nullptr) continue;
    names.push_back(NameOf(op).str());
    entry_name_ = names.back();
  }
  if (!wanted.empty() || names.size() != 1 || Find("main") != nullptr) {
    entry_name_ = wanted.empty() ? "main" : wanted.str();
  }
  if (Find(entry_name_) != nullptr) return llvm::Error::success();
  if (by_name_.empty()) return ErrorAt({}, "found no function of StableHLO's in this MLIR");
  return ErrorAt({},
                 Compose("the module has no function ", Quoted{entry_name_},
                         "; its public ones are ", ListNames(names)),
                 {NoteAt({}, "pick one with --module NAME")});
}

}  // namespace hlo2cpp::stablehlo
