#include "compiler/emit/definitions.h"

#include <algorithm>

#include "compiler/emit/comments.h"
#include "compiler/emit/constant_data.h"
#include "compiler/emit/cpp_text.h"
#include "compiler/hlo/graph/names.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {

std::string Definitions::NewName(llvm::StringRef prefix, llvm::StringRef wanted) {
  while (true) {
    std::string name = prefix.str() + llvm::convertToCamelFromSnakeCase(names_.Claim(wanted),
                                                                        /*capitalizeFirst=*/true);
    name.erase(std::remove(name.begin(), name.end(), '_'), name.end());
    if (taken_.insert(name).second) return name;
  }
}

std::string Definitions::Of(const ir::Function& function) {
  std::string& name = by_address_[&function];
  if (name.empty())
    name = function.is_entry() ? function.verb : NewName(function.verb, function.name);
  return name;
}

std::string Definitions::Of(const Routine::NamedConstant& shape, const Instruction& op) {
  std::string& name = by_text_[shape.type + shape.initializer];
  if (!name.empty()) return name;
  name = NewName("kShapeOf", ReadableName(op));
  CodeWriter out;
  out.Line("constexpr " + shape.type + " " + name + " = " + shape.initializer + ";");
  code_.functions += CommentOn(op) + out.text() + "\n";
  return name;
}

std::string Definitions::OfText(llvm::StringRef text, const Instruction& op) {
  std::string& name = by_text_[Quoted(text)];
  if (!name.empty()) return name;
  name = NewName("kTextOf", ReadableName(op));
  code_.functions += "constexpr char " + name + "[] = " + Quoted(text) + ";\n\n";
  return name;
}

std::string Definitions::OfTable(const std::string& type, llvm::ArrayRef<std::string> elements,
                                 llvm::StringRef wanted) {
  const std::string list = llvm::join(elements, ", ");
  std::string& name = by_text_[list];
  if (!name.empty()) return name;
  name = NewName("kPlacesOf", wanted);
  CodeWriter out;
  out.Line("constexpr " + type + " " + name + "[] = {" + list + "};");
  code_.functions += out.text() + "\n";
  return name;
}

std::string Definitions::OfData(const ir::Buffer& constant) {
  std::string& name = by_address_[constant.literal];
  if (!name.empty()) return name;
  name = NewName("kData", constant.name);
  DefineData(name, constant.name, *constant.literal, code_);
  return name;
}

}  // namespace hlo2cpp
