// The C++ structures through which callers pass arrays, nested as the user's own were. Each is a
// template of its leaves, so that one definition serves for owning arrays and for referring to
// them.
#ifndef HLO2CPP_COMPILER_EMIT_STRUCTURES_H_
#define HLO2CPP_COMPILER_EMIT_STRUCTURES_H_

#include <string>
#include <vector>

#include "compiler/emit/interface.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace hlo2cpp {

// The members of a structure at the top: the arguments, the results, the weights or the state.
struct TopLevel {
  struct Member {
    std::string name;
    std::string type;  // In terms of `Leaf`.
    bool is_nested;
  };

  std::string structure;  // The name of the template that has these members.
  std::vector<Member> members;
  std::vector<std::string> designators;  // For each array: "params.dense.kernel".
};

// "float, 3, 4", or "float, kUpTo, 512, 4": the arguments of a leaf's template.
std::string LeafArguments(const Shape& shape);

class Structures {
 public:
  // `macro` declares a structure's conversions. No structure takes a name that is `reserved`.
  Structures(std::string macro, llvm::ArrayRef<std::string> reserved);

  // `fields` has each array's flat name. `wanted` names the template, if no other is like it.
  TopLevel Add(llvm::ArrayRef<InterfaceArray> arrays, llvm::ArrayRef<std::string> fields,
               const std::string& wanted);

  // What lets a structure with these members convert to the views of `owner`.
  std::string Conversions(const std::string& owner, llvm::ArrayRef<TopLevel::Member> members) const;
  // Of all that have been added, each before its users.
  const std::string& definitions() const { return definitions_; }

 private:
  struct Node;

  std::string TypeOf(const Node& node, const std::string& designator, TopLevel& top);
  std::string Define(llvm::ArrayRef<TopLevel::Member> members, const std::string& wanted);
  void NameOwner(const std::string& structure, const std::string& wanted);

  std::string macro_;
  std::string definitions_;
  llvm::StringSet<> taken_;
  llvm::StringMap<std::string> by_members_;
  llvm::StringSet<> named_owners_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_STRUCTURES_H_
