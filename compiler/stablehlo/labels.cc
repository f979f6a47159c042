#include "compiler/stablehlo/labels.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace hlo2cpp::stablehlo {

namespace json = llvm::json;

// NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage): LLVM looks these names up.
bool fromJSON(const json::Value& value, Label& label, json::Path path) {
  json::ObjectMapper fields(value, path);
  if (!fields || !fields.map("name", label.name) || !fields.map("path", label.path)) return false;
  const json::Object& object = *value.getAsObject();
  if (object.get("result") != nullptr) {
    int64_t result = 0;
    if (!fields.map("result", result)) return false;
    label.result = result;
  }
  if (object.get("state") == nullptr) return true;
  std::string digits;
  if (!fields.map("state", digits)) return false;
  if (llvm::tryGetFromHex(digits, label.state.emplace())) return true;
  path.field("state").report("expected hexadecimal digits");
  return false;
}

bool fromJSON(const json::Value& value, Labels& labels, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("arguments", labels.arguments) &&
         fields.map("results", labels.results);
}
// NOLINTEND(readability-identifier-naming,misc-use-internal-linkage)

llvm::Expected<Labels> ParseLabels(llvm::StringRef json) {
  return json::parse<Labels>(json, "labels");
}

}  // namespace hlo2cpp::stablehlo
