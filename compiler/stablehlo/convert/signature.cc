#include "compiler/stablehlo/convert/signature.h"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "compiler/hlo/graph/affixes.h"
#include "compiler/hlo/graph/message.h"
#include "compiler/hlo/graph/names.h"
#include "compiler/hlo/graph/origins.h"
#include "compiler/stablehlo/convert/places.h"
#include "compiler/stablehlo/tree/elements.h"
#include "compiler/stablehlo/tree/types.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace hlo2cpp::stablehlo {
namespace {

using message::Compose;
using message::Counted;

std::vector<Port*> Arrays(std::vector<Port>& ports) {
  std::vector<Port*> arrays;
  for (Port& port : ports) {
    if (!port.is_token()) arrays.push_back(&port);
  }
  return arrays;
}

// Where an export has effects or symbolic sizes, its entry only wraps the function that has the
// arguments' names.
llvm::DenseMap<const Value*, const Value*> WrappedArguments(const Functions& functions) {
  constexpr llvm::StringLiteral kWrapped = "_wrapped_jax_export_main";
  llvm::DenseMap<const Value*, const Value*> inner;
  const Function* wrapped = functions.Find(kWrapped);
  if (wrapped == nullptr) return inner;
  for (const Operation& op : functions.entry().body().operations) {
    if (FindString(op.attributes, "callee") != kWrapped) continue;
    for (const auto [passed, taken] : llvm::zip(op.operands, wrapped->body().arguments)) {
      inner[passed] = taken;
    }
  }
  return inner;
}

// Its location's name, or else its name in the text unless that is a mere number. May be empty.
std::string PathOf(const Value& argument) {
  const llvm::StringRef given = PlaceOf(argument.place).name.take_front(kMaxOriginLength);
  if (!given.empty()) return Stem(given);
  llvm::StringRef number = argument.name;
  number.consume_front("arg");
  return llvm::all_of(number, llvm::isDigit) ? ""
                                             : argument.name.take_front(kMaxOriginLength).str();
}

void AddArguments(const Functions& functions, Signature& signature) {
  const Function& entry = functions.entry();
  const llvm::DenseMap<const Value*, const Value*> wrapped = WrappedArguments(functions);
  for (size_t i = 0; i < entry.body().arguments.size(); ++i) {
    const Value* value = entry.body().arguments[i];
    if (entry.GlobalConstantAt(i) == "_platform_index" && signature.platform == nullptr) {
      signature.platform = value;
      continue;
    }
    Port& port = signature.arguments.emplace_back(Port{value->type, {"", PathOf(*value)}, value});
    if (const Value* inner = wrapped.lookup(value); inner != nullptr && port.label.path.empty()) {
      port.label.path = PathOf(*inner);
    }
    const llvm::ArrayRef<NamedAttribute> marks = entry.ArgumentAttributes(i);
    if (const Attribute* result = Find(marks, "tf.aliasing_output")) {
      port.result = ReadInteger(*result).value_or(-1);
    }
    const Attribute* donor = Find(marks, "jax.buffer_donor");
    port.is_donated = port.result || (donor != nullptr && ReadInteger(*donor) == 1);
  }
}

// So that the interface is the Python function's, and stays so when its body changes.
llvm::Error RestoreUnusedArguments(const Exported& exported, Signature& signature) {
  const std::vector<Port*> kept = Arrays(signature.arguments);
  const size_t kept_count =
      llvm::count_if(exported.arguments, [](const ExportedArgument& each) { return each.is_kept; });
  if (kept_count != kept.size()) {
    return ErrorAt(
        {}, Compose("the jax.export file is damaged: it keeps ", Counted{kept_count, "argument"},
                    ", but its module takes ", kept.size()));
  }
  std::vector<Port> all;
  llvm::copy_if(signature.arguments, std::back_inserter(all),
                [](const Port& port) { return port.is_token(); });
  const size_t token_count = all.size();
  // Only the module has the name of a positional argument, and only if it uses some part of it.
  std::map<size_t, std::string> owners;
  auto next = kept.begin();
  for (const ExportedArgument& argument : exported.arguments) {
    const Port& port = all.emplace_back(argument.is_kept ? **next++ : Port{&argument.type});
    const std::vector<std::string> keys = KeysOf(port.label.path);
    if (!keys.empty() && keys[0] != "args") owners[argument.owner] = keys[0];
    if (!argument.keyword.empty()) owners[argument.owner] = argument.keyword;
  }
  for (auto [port, argument] : llvm::zip(llvm::drop_begin(all, token_count), exported.arguments)) {
    if (!port.label.path.empty()) continue;
    const auto owner = owners.try_emplace(argument.owner, "arg" + std::to_string(argument.owner));
    port.label.path = owner.first->second + argument.path;
  }
  signature.arguments = std::move(all);
  return llvm::Error::success();
}

// "params_w_0" for `params['w'][0]`.
std::string JoinedWords(llvm::StringRef path) {
  const std::vector<std::string> keys = KeysOf(path);
  std::string words = WordsOf(keys.empty() ? path.str() : llvm::join(keys, " "));
  if (words.empty()) return "unnamed";
  words.pop_back();
  std::replace(words.begin(), words.end(), ' ', '_');
  return words;
}

// Those that share a name all take numbers, or the bare name would fit the array of each.
void NumberNamesakes(llvm::ArrayRef<Port*> ports) {
  llvm::StringMap<int64_t> uses, last_numbers;
  for (const Port* port : ports) ++uses[port->label.name];
  for (Port* port : ports) {
    const std::string stem = port->label.name;
    if (uses[stem] == 1) continue;
    do {
      port->label.name = stem + "_" + std::to_string(++last_numbers[stem]);
    } while (!uses.try_emplace(port->label.name, 1).second);
  }
}

void NameArguments(llvm::ArrayRef<Port*> arguments) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    Label& label = arguments[i]->label;
    label.name = label.path.empty() ? "arg" + std::to_string(i) : JoinedWords(label.path);
  }
  NumberNamesakes(arguments);
}

// If only lists and tuples hold them, they go by their positions.
void NameResults(llvm::ArrayRef<Port*> results) {
  const auto has_key = [](const Port* result) {
    const std::vector<std::string> keys = KeysOf(result->label.path);
    return keys.empty() || llvm::any_of(llvm::drop_begin(keys), [](const std::string& key) {
             return !llvm::all_of(key, llvm::isDigit);
           });
  };
  if (llvm::none_of(results, has_key)) return;
  for (Port* result : results) {
    std::string& name = result->label.name;
    name = JoinedWords(result->label.path);
    llvm::StringRef keys = name;
    if (keys.consume_front("result_") && !llvm::isDigit(keys[0])) name = keys.str();
  }
  NumberNamesakes(results);
}

void AddResults(const Function& entry, Signature& signature) {
  for (const Type* type : entry.result_types()) {
    llvm::StringRef path =
        FindString(entry.ResultAttributes(signature.results.size()), "jax.result_info");
    path.consume_front("result");  // Older versions of JAX leave it out.
    const char* start =
        path.empty() || StartsWith(path, "[") || StartsWith(path, ".") ? "result" : "result.";
    signature.results.push_back({type, {"", start + path.take_front(kMaxOriginLength).str()}});
  }
}

// An argument that is donated to no result in particular takes the first free one of its type.
void PairDonations(Signature& signature) {
  llvm::DenseSet<size_t> taken;
  for (const Port& argument : signature.arguments) {
    if (argument.result && *argument.result < signature.results.size())
      taken.insert(*argument.result);
  }
  std::map<std::pair<ElementType, Dims>, std::deque<size_t>> free;
  for (size_t i = 0; i < signature.results.size(); ++i) {
    const Type& type = *signature.results[i].type;
    if (IsStaticArray(type) && !taken.contains(i)) free[{type.element, type.dims}].push_back(i);
  }
  for (Port& argument : signature.arguments) {
    if (!argument.is_donated || argument.result || !IsStaticArray(*argument.type)) continue;
    std::deque<size_t>& alike = free[{argument.type->element, argument.type->dims}];
    if (alike.empty()) continue;
    argument.result = alike.front();
    alike.pop_front();
  }
}

}  // namespace

llvm::Expected<Signature> SignatureOf(const Functions& functions, const Exported* exported) {
  Signature signature;
  AddArguments(functions, signature);
  AddResults(functions.entry(), signature);
  if (exported != nullptr) {
    if (llvm::Error error = RestoreUnusedArguments(*exported, signature)) return error;
  }
  NameArguments(Arrays(signature.arguments));
  NameResults(Arrays(signature.results));
  PairDonations(signature);
  return signature;
}

llvm::Error Relabel(Signature& signature, const Labels& labels) {
  const std::vector<Port*> arguments = Arrays(signature.arguments);
  const std::vector<Port*> results = Arrays(signature.results);
  if (labels.arguments.size() != arguments.size() ||
      (!labels.results.empty() && labels.results.size() != results.size())) {
    return ErrorAt({}, Compose("the labels are for ", Counted{labels.arguments.size(), "argument"},
                               " and ", Counted{labels.results.size(), "result"},
                               ", but the module has ", arguments.size(), " and ", results.size()));
  }
  for (size_t i = 0; i < results.size(); ++i) {
    results[i]->label = labels.results.empty() ? Label() : labels.results[i];
  }
  for (const auto [argument, label] : llvm::zip(arguments, labels.arguments)) {
    argument->label = label;
    argument->is_donated = label.result.has_value();
    argument->result.reset();
    if (!label.result) continue;
    // The labels count no tokens. A result that does not exist is refused later.
    const bool exists = *label.result < results.size();
    argument->result =
        exists ? results[*label.result] - signature.results.data() : signature.results.size();
  }
  return llvm::Error::success();
}

}  // namespace hlo2cpp::stablehlo
