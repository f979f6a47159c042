#include "compiler/stablehlo/convert/places.h"

#include <algorithm>

#include "compiler/hlo/graph/affixes.h"
#include "compiler/hlo/graph/input_limits.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp::stablehlo {

// JAX writes `"exp:"("jit(f)/exp"("function"("file":line)))`, or a part of that.
Place PlaceOf(const Attribute* location) {
  Place place;
  // The limit ends a cycle of aliases.
  for (int64_t depth = 0; location != nullptr && depth < kMaxNesting; ++depth) {
    if (location->Is(Attribute::Kind::kFilePlace)) {
      place.file = location->text;
      place.line = static_cast<int64_t>(location->bits);
    }
    if (!location->Is(Attribute::Kind::kNamedPlace)) break;
    if (!location->text.empty() && !EndsWith(location->text, ":")) {
      (place.name.empty() ? place.name : place.function) = location->text;
    }
    location = location->entries[0].value;
  }
  if (place.file.empty()) place.function = "";
  return place;
}

std::string Sanitized(llvm::StringRef name) {
  std::string text = name.str();
  std::replace_if(
      text.begin(), text.end(), [](char c) { return !llvm::isAlnum(c) && c != '.' && c != '-'; },
      '_');
  return text;
}

}  // namespace hlo2cpp::stablehlo
