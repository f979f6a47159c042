#include "compiler/emit/structures.h"

#include <map>
#include <optional>
#include <utility>

#include "compiler/emit/identifiers.h"
#include "compiler/hlo/graph/input_limits.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace {

// Types that C++ lacks are passed as their bits.
std::string CppType(ElementType type) {
  if (type == ElementType::kF32) return "float";
  if (type == ElementType::kF64) return "double";
  if (IsComplex(type)) return "std::complex<" + CppType(RealType(type)) + ">";
  const bool is_signed = IsSigned(type) && BitWidth(type) >= 8;
  return (is_signed ? "int" : "uint") + std::to_string(8 * ByteWidth(type)) + "_t";
}

bool IsIndex(llvm::StringRef key) { return llvm::all_of(key, llvm::isDigit); }

}  // namespace

struct Structures::Node {
  // Whether there was room for it: no array has the same path, or a start of it.
  bool Insert(llvm::ArrayRef<std::string> path, const Node& leaf) {
    const auto [place, is_new] = places.try_emplace(path[0], children.size());
    if (!is_new && (path.size() == 1 || children[place->second].shape)) return false;
    if (is_new) children.push_back(path.size() == 1 ? leaf : Node());
    Node& child = children[place->second];
    child.key = path[0];
    child.owner_name = IsIndex(child.key) ? owner_name + "_item" : child.key;
    return path.size() == 1 || child.Insert(path.drop_front(), leaf);
  }

  std::string key;
  std::string owner_name;      // What its type is named for.
  std::optional<Shape> shape;  // Of a leaf.
  size_t array = 0;            // Likewise.
  std::vector<Node> children;
  std::map<std::string, size_t> places;
};

std::string LeafArguments(const Shape& shape) {
  std::string text = CppType(shape.type());
  if (!shape.is_static()) text += ", kUpTo";
  for (const int64_t size : shape.dims().max()) text += ", " + std::to_string(size);
  return text;
}

Structures::Structures(std::string macro, llvm::ArrayRef<std::string> reserved)
    : macro_(std::move(macro)) {
  taken_.insert(reserved.begin(), reserved.end());
}

TopLevel Structures::Add(llvm::ArrayRef<InterfaceArray> arrays, llvm::ArrayRef<std::string> fields,
                         const std::string& wanted) {
  Node root;
  root.owner_name = "result";  // Only results are numbered at the top.
  for (size_t i = 0; i < arrays.size(); ++i) {
    Node leaf;
    leaf.shape = arrays[i].shape;
    leaf.array = i;
    const std::vector<std::string>& path = arrays[i].path;
    if (path.size() < 2 || path.size() > kMaxNesting || !root.Insert(path, leaf))
      root.children.push_back(std::move(leaf));
  }

  Identifiers names(/*longest=*/SIZE_MAX);
  for (const std::string& field : fields) names.Reserve(field);
  TopLevel top;
  top.designators.resize(arrays.size());
  for (const Node& child : root.children) {
    const std::string name = child.shape
                                 ? fields[child.array]
                                 : names.Claim((IsIndex(child.key) ? "result_" : "") + child.key);
    top.members.push_back({name, TypeOf(child, name, top), !child.shape});
  }
  top.structure = Define(top.members, wanted);
  return top;
}

std::string Structures::TypeOf(const Node& node, const std::string& designator, TopLevel& top) {
  if (node.shape) {
    top.designators[node.array] = designator;
    return "Leaf<" + LeafArguments(*node.shape) + ">";
  }
  std::vector<llvm::StringRef> keys;
  for (const Node& child : node.children) keys.emplace_back(child.key);
  std::vector<TopLevel::Member> members;
  for (const auto [child, name] : llvm::zip(node.children, PublicNames(keys)))
    members.push_back({name, TypeOf(child, designator + "." + name, top), !child.shape});

  const bool is_list = llvm::all_of(llvm::enumerate(members), [&](const auto& member) {
    return member.value().type == members[0].type &&
           node.places.count(std::to_string(member.index())) != 0;
  });
  if (!is_list) {
    const std::string name = CamelCase(PublicNames({node.owner_name})[0]);
    const std::string structure = Define(members, name);
    NameOwner(structure, name);
    return structure + "<Leaf>";
  }
  for (const auto [child, member] : llvm::zip(node.children, members)) {
    const size_t length = designator.size() + 1 + member.name.size();
    std::vector<const Node*> pending = {&child};
    while (!pending.empty()) {
      const Node& each = *pending.back();
      pending.pop_back();
      if (each.shape)
        top.designators[each.array].replace(0, length, designator + ".items[" + child.key + "]");
      for (const Node& inner : each.children) pending.push_back(&inner);
    }
  }
  return "List<" + members[0].type + ", " + std::to_string(members.size()) + ">";
}

std::string Structures::Conversions(const std::string& owner,
                                    llvm::ArrayRef<TopLevel::Member> members) const {
  std::string text = "  " + macro_ + "(" + owner + ")\n  template <typename To, typename From>\n";
  if (members.empty()) return text + "  static void Refer(To&, From&) {}\n";
  text += "  static void Refer(To& to, From& from) {\n";
  for (const TopLevel::Member& member : members)
    text += "    detail::ReferTo(to." + member.name + ", from." + member.name + ");\n";
  return text + "  }\n";
}

std::string Structures::Define(llvm::ArrayRef<TopLevel::Member> members,
                               const std::string& wanted) {
  std::string lines;
  for (const TopLevel::Member& member : members)
    lines += "  " + member.type + " " + member.name + " = {};\n";
  std::string& name = by_members_[lines];
  if (!name.empty()) return name;
  name = wanted + "Of";
  for (int suffix = 2; !taken_.insert(name).second; ++suffix)
    name = wanted + std::to_string(suffix) + "Of";
  definitions_ += "\ntemplate <template <typename, size_t...> class Leaf>\nstruct " + name +
                  " {\n" + lines + (lines.empty() ? "" : "\n") +
                  "  static constexpr bool kHoldsWeights = Leaf<char>::kHoldsWeights;\n" +
                  Conversions(name + "<Array>", members) + "};\n";
  return name;
}

void Structures::NameOwner(const std::string& structure, const std::string& wanted) {
  if (!named_owners_.insert(structure + " " + wanted).second) return;
  std::string name = wanted;
  for (int suffix = 2; !taken_.insert(name).second; ++suffix)
    name = wanted + std::to_string(suffix);
  definitions_ += "using " + name + " = " + structure + "<Array>;\n";
}

}  // namespace hlo2cpp
