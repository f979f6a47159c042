#include "compiler/emit/interface_text.h"

#include <utility>

#include "compiler/emit/identifiers.h"
#include "compiler/emit/structures.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace {

// What templates/header/ declares in the model's namespace, its own parameters, and some macros.
constexpr llvm::StringLiteral kTypeNames[] = {
    "Array",       "From",         "I",     "Input",      "KernelProfile",
    "Leaf",        "List",         "Model", "None",       "Options",
    "OwnedState",  "OwnedWeights", "Owner", "Profile",    "Refer",
    "Returned",    "Scalar",       "Sizes", "Span",       "StateBuffers",
    "StateValues", "Status",       "To",    "WeightSpan", "Weights"};
// Those of Model's members and of the types that they use.
constexpr llvm::StringLiteral kMemberNames[] = {
    "CopyState", "Create",     "Finish",      "LoadState", "Model",        "Options",
    "Owned",     "PointersOf", "Profile",     "ReadState", "ResetState",   "Returned",
    "SaveState", "SetSize",    "SetSizes",    "Sizes",     "StateBuffers", "StateValues",
    "Status",    "Weights",    "WithThreads", "WriteState"};

// One of the four kinds of array, as the templates and the C++ interface know it.
struct Kind {
  const char* key;   // "arg", for @arg_positions@ and the like.
  const char* leaf;  // The template of its fields.
};
constexpr Kind kArguments{"arg", "Input"}, kResults{"result", "Span"},
    kWeights{"weight", "WeightSpan"}, kStates{"state", "Span"};

// A type names `Leaf` once, after any structure of the user's that has the word in its name.
std::string WithLeaf(llvm::StringRef type, llvm::StringRef leaf) {
  const auto [before, after] = type.rsplit("Leaf");
  return (before + leaf + after).str();
}

std::string Offsets(const std::string& structure, llvm::ArrayRef<std::string> flat,
                    llvm::ArrayRef<std::string> nested) {
  std::string rows;
  for (const auto [first, second] : llvm::zip(flat, nested)) {
    rows += "    {offsetof(" + structure + ", " + first + "), " +
            (second == first ? "0" : "offsetof(" + structure + ", " + second + ")") + "},\n";
  }
  return rows;
}

class Describer {
 public:
  Describer(const LibraryInterface& interface, NumberLists& dims, const std::string& macro_prefix)
      : sizes_(interface.sizes),
        dims_(dims),
        prefix_(macro_prefix),
        structures_(macro_prefix + "_CONVERTS_TO_VIEWS", ReservedNames(interface)) {}

  TemplateValues OfFunction(const LibraryInterface::Function& function) {
    const Interface& signature = function.signature;
    const std::string suffix = function.name.empty() ? "" : "_" + function.name;
    const std::string camel = CamelCase(function.name);
    TemplateValues values = {{"function", function.name},
                             {"fn", suffix},
                             {"FN", llvm::StringRef(suffix).upper()},
                             {"Fn", camel},
                             {"Method", camel.empty() ? "Run" : camel},
                             {"partitioned", signature.ranks > 1 ? "yes" : ""},
                             {"writes_state", function.writes_state ? "yes" : ""}};
    std::vector<int64_t> aliases(signature.results.size(), -1);
    std::vector<std::string> remarks(signature.results.size());
    for (const auto [result, argument] : signature.aliases) {
      aliases[result] = argument;
      remarks[result] = ", may share " + CommentSafe(signature.arguments[argument].name);
    }
    Describe(kArguments, camel + "Args", signature.arguments, values);
    const TopLevel results =
        Describe(kResults, camel + "Results", signature.results, values, aliases, remarks);
    values["result_conversions"] =
        structures_.Conversions(results.structure + "<Array>", results.members);
    return values;
  }

  // The C++ interface holds `arrays` in `structure`.
  TopLevel Describe(Kind kind, const std::string& structure, llvm::ArrayRef<InterfaceArray> arrays,
                    TemplateValues& values, llvm::ArrayRef<int64_t> aliases = {},
                    llvm::ArrayRef<std::string> remarks = {}) {
    const std::string key = kind.key;
    std::vector<llvm::StringRef> names;
    for (const InterfaceArray& array : arrays) names.emplace_back(array.name);
    const std::vector<std::string> fields = PublicNames(names);
    std::string positions, members, rows;
    for (size_t i = 0; i < arrays.size(); ++i) {
      const auto& [name, qualified_name, shape, path, pattern, tiling] = arrays[i];
      const std::string comment = (fields[i] == name ? "" : CommentSafe(name) + " = ") +
                                  CommentSafeShape(shape) + (pattern ? ", the nonzeros" : "") +
                                  (remarks.empty() ? "" : remarks[i]);
      positions += "  " + prefix_ + values.lookup("FN") +
                   llvm::StringRef("_" + key + "_" + fields[i]).upper() + ", /* " + comment +
                   " */\n";
      members += "  " + std::string(kind.leaf) + "<" + LeafArguments(shape) + "> " + fields[i] +
                 " = {};  // " + comment + "\n";
      rows += ArrayRow(name, shape, dims_, aliases.empty() ? -1 : aliases[i]);
      has_complex_ |= IsComplex(shape.type());
    }
    TopLevel top = structures_.Add(arrays, fields, structure);
    std::string nested;
    for (const TopLevel::Member& member : top.members) {
      if (member.is_nested)
        nested += "  " + WithLeaf(member.type, kind.leaf) + " " + member.name + " = {};\n";
    }
    if (!nested.empty()) members += "  // Some of the same arrays, nested. Set one or the other.\n";
    values[key + "_positions"] = std::move(positions);
    values[key + "_fields"] = members + nested;
    values[key + "_rows"] = std::move(rows);
    values[key + "_structure"] = top.structure;
    values[key + "_offsets"] = Offsets(structure, fields, top.designators);
    return top;
  }

  const Structures& structures() const { return structures_; }
  bool has_complex() const { return has_complex_; }

 private:
  std::string CommentSafeShape(const Shape& shape) const {
    return shape.is_static() ? shape.ToString() : CommentSafe(sizes_.Describe(shape));
  }

  static std::vector<std::string> ReservedNames(const LibraryInterface& interface) {
    std::vector<std::string> names(std::begin(kTypeNames), std::end(kTypeNames));
    for (const LibraryInterface::Function& function : interface.functions) {
      for (const char* kind : {"Args", "Results"}) {
        names.push_back(CamelCase(function.name) + kind);
        names.push_back("Owned" + CamelCase(function.name) + kind);
      }
    }
    return names;
  }

  const LibrarySizes& sizes_;
  NumberLists& dims_;
  std::string prefix_;
  Structures structures_;
  bool has_complex_ = false;
};

}  // namespace

llvm::Error CheckFunctionName(const std::string& name) {
  if (!llvm::is_contained(kMemberNames, CamelCase(name))) return llvm::Error::success();
  return ErrorAt({}, "the C++ interface already uses the name '" + CamelCase(name) + "'");
}

std::vector<std::string> CppNamesOf(const std::string& function) {
  const std::string method = CamelCase(function);
  return {method, method + "Args", method + "Results", "Owned" + method + "Args",
          "Owned" + method + "Results"};
}

std::string ArrayRow(const std::string& name, const Shape& shape, NumberLists& dims,
                     int64_t alias) {
  const std::string columns[] = {
      Quoted(name),
      Quoted(Name(shape.type())),
      std::to_string(shape.rank()),
      dims.PointerTo(shape.dims().max()),
      std::to_string(Product(shape.dims().max()) * ByteWidth(shape.type())),
      std::to_string(alias)};
  return "    {" + llvm::join(std::begin(columns), std::end(columns), ", ") + "},\n";
}

std::vector<TemplateValues> DescribeArrays(const LibraryInterface& interface, NumberLists& dims,
                                           TemplateValues& values) {
  Describer describer(interface, dims, values["NAME"]);
  std::vector<TemplateValues> functions;
  for (const LibraryInterface::Function& function : interface.functions)
    functions.push_back(describer.OfFunction(function));
  describer.Describe(kWeights, "Weights", interface.weights, values);
  // The state has no flat names in C++.
  const std::vector<std::string> nested =
      describer.Describe(kStates, "InstanceState", interface.states, values).designators;
  values["state_buffer_offsets"] = Offsets("StateBuffers", nested, nested);
  values["state_value_offsets"] = Offsets("StateValues", nested, nested);
  values["structures"] = describer.structures().definitions();
  values["complex"] = describer.has_complex() ? "yes" : "";
  return functions;
}

}  // namespace hlo2cpp
