#include "compiler/emit/number_lists.h"

#include "compiler/emit/cpp_text.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {

std::string NumberLists::PointerTo(llvm::ArrayRef<int64_t> list) {
  if (list.empty()) return "nullptr";
  const auto [start, is_new] = starts_.try_emplace(list.vec(), numbers_.size());
  if (is_new) llvm::append_range(numbers_, list);
  return OffsetText(name_, std::to_string(start->second));
}

std::string NumberLists::Definition() const {
  if (numbers_.empty()) return "";
  return ArrayText("constexpr " + type_ + " " + name_, NumbersText(numbers_));
}

}  // namespace hlo2cpp
