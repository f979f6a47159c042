#include "compiler/emit/code/definitions.h"

#include "compiler/emit/code/comments.h"
#include "compiler/emit/constant_data.h"
#include "compiler/emit/cpp_text.h"
#include "compiler/hlo/graph/names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace hlo2cpp {

std::string Definitions::NewName(llvm::StringRef prefix, llvm::StringRef wanted) {
  while (true) {
    std::string name = prefix.str() + CamelCase(names_.Claim(wanted));
    if (taken_.insert(name).second) return name;
  }
}

std::string Definitions::Of(const ir::Function& function) {
  std::string& name = by_address_[&function];
  if (!name.empty()) return name;
  const bool is_only_one = function.is_entry() && function.name.empty();
  return name = is_only_one ? function.verb : NewName(function.verb, function.name);
}

std::string Definitions::Of(const Routine::NamedConstant& shape, const Instruction& op) {
  std::string& name = by_text_[shape.type + shape.initializer];
  if (!name.empty()) return name;
  CodeWriter out;
  if (shape.depends_on_sizes) {
    const std::string function = NewName("ShapeOf", ReadableName(op));
    name = function + "(sizes)";
    out.Open("HWY_INLINE " + shape.type + " " + function + "(Sizes sizes)");
    out.Line("return " + shape.initializer + ";");
    out.Close();
  } else {
    name = NewName("kShapeOf", ReadableName(op));
    out.Line("constexpr " + shape.type + " " + name + " = " + shape.initializer + ";");
  }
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
  code_.functions += ArrayText("constexpr " + type + " " + name, list) + "\n";
  return name;
}

std::string Definitions::OfData(const ir::Buffer& constant) {
  std::string& name = by_address_[constant.literal];
  if (!name.empty()) return name;
  // Each function of a library may have brought the same weights.
  auto& alike = by_hash_[llvm::xxHash64(constant.literal->bytes())];
  for (const Literal* other : alike) {
    if (*other == *constant.literal) return name = by_address_.lookup(other);
  }
  alike.push_back(constant.literal);
  name = NewName("kData", constant.name);
  DefineData(name, constant.name, *constant.literal, code_);
  return name;
}

}  // namespace hlo2cpp
