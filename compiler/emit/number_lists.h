// Lists of numbers that the rows of a generated table point to, such as dimensions.
#ifndef HLO2CPP_COMPILER_EMIT_NUMBER_LISTS_H_
#define HLO2CPP_COMPILER_EMIT_NUMBER_LISTS_H_

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/ArrayRef.h"

namespace hlo2cpp {

// They lie in one array, which has each of them once.
class NumberLists {
 public:
  NumberLists(std::string type, std::string name)
      : type_(std::move(type)), name_(std::move(name)) {}

  // "kDims + 3", which is the same for equal lists, or "nullptr" for an empty one.
  std::string PointerTo(llvm::ArrayRef<int64_t> list);
  // Of the array, or nothing if that would be empty.
  std::string Definition() const;

 private:
  std::string type_;
  std::string name_;
  std::vector<int64_t> numbers_;
  std::map<std::vector<int64_t>, size_t> starts_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_NUMBER_LISTS_H_
