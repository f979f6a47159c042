#include "compiler/emit/definitions.h"

#include "compiler/emit/comments.h"
#include "compiler/emit/constant_data.h"
#include "compiler/emit/cpp_text.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {

std::string Definitions::NewName(llvm::StringRef prefix, llvm::StringRef wanted) {
  while (true) {
    std::string name = prefix.str() + llvm::convertToCamelFromSnakeCase(names_.Claim(wanted),
                                                                        /*capitalizeFirst=*/true);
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
  name = NewName("kShapeOf", op.name());
  CodeWriter out;
  out.Line("constexpr " + shape.type + " " + name + " = " + shape.initializer + ";");
  code_.functions += CommentOn(op) + out.text() + "\n";
  return name;
}

std::string Definitions::OfText(llvm::StringRef text, const Instruction& op) {
  std::string& name = by_text_[Quoted(text)];
  if (!name.empty()) return name;
  name = NewName("kTextOf", op.name());
  code_.functions += "constexpr char " + name + "[] = " + Quoted(text) + ";\n\n";
  return name;
}

std::string Definitions::OfData(const ir::Buffer& constant) {
  std::string& name = by_address_[constant.literal];
  if (!name.empty()) return name;
  name = NewName("kData", constant.name);
  code_.constants += DefineData(name, constant.name, *constant.literal);
  return name;
}

}  // namespace hlo2cpp
