// The sizes that a model's caller chooses at run time: which values they may take, and what follows
// from them.
#ifndef HLO2CPP_RUNTIME_SIZE_RULES_H_
#define HLO2CPP_RUNTIME_SIZE_RULES_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "runtime/message.h"

namespace hlo2cpp::runtime {

using SizeSet = uint64_t;  // A bit for each size.
inline constexpr size_t kMostSizes = 64;

inline bool Contains(SizeSet set, size_t size) { return (set >> size & 1) != 0; }

// An expression in the sizes.
struct SizeFormula {
  SizeSet uses;
  SizeSet grows_with;  // Strictly, so its value settles any one of these, given the rest.
};

struct SizeCondition {
  size_t formula;
  bool is_equality;  // The formula must be 0, or else at least 0.
  const char* text;
};

enum class SizeFault : uint8_t { kNone, kOutOfRange, kBrokenAssertion, kWrongLength, kAmbiguous };

// The first value at which a growing function reaches `target`, or else `bound`.
template <typename Function>
int64_t FirstReaching(int64_t target, int64_t least, int64_t bound, const Function& function) {
  while (least < bound) {
    const int64_t middle = least + (bound - least) / 2;
    if (function(middle) < target) {
      least = middle + 1;
    } else {
      bound = middle;
    }
  }
  return least;
}

// `Range` is the C interface's NAME_size_range. Each `values` has one for each size.
template <typename Range>
struct SizeRules {
  const Range* ranges;
  size_t count;
  const SizeFormula* formulas;
  int64_t (*evaluate)(size_t formula, const int64_t* values);  // They must be in range.
  const SizeCondition* conditions;
  size_t num_conditions;

  // Returns `count` if there is none.
  size_t Find(std::string_view name) const {
    size_t size = 0;
    while (size != count && name != ranges[size].name) ++size;
    return size;
  }

  // `error` returns a Message, and is called only if there is a fault.
  template <typename Error>
  SizeFault Check(const int64_t* values, const Error& error) const {
    for (size_t i = 0; i != count; ++i) {
      if (values[i] >= ranges[i].least && values[i] <= ranges[i].bound) continue;
      Message message = error();
      (message << "the size '" << ranges[i].name << "' cannot be ").Signed(values[i])
          << "; it goes ";
      DescribeRange(i, message);
      return SizeFault::kOutOfRange;
    }
    for (size_t i = 0; i != num_conditions; ++i) {
      const SizeCondition& condition = conditions[i];
      const int64_t margin = evaluate(condition.formula, values);
      if (condition.is_equality ? margin == 0 : margin >= 0) continue;
      Message message = error();
      List(formulas[condition.formula].uses, values, message);
      message << " breaks the assertion " << condition.text;
      return SizeFault::kBrokenAssertion;
    }
    return SizeFault::kNone;
  }

  // "'h', 'w'", or with values "h = 3, w = 5".
  void List(SizeSet sizes, const int64_t* values, Message& message) const {
    const char* separator = "";
    for (size_t i = 0; i != count; ++i) {
      if (!Contains(sizes, i)) continue;
      if (values != nullptr) {
        (message << separator << ranges[i].name << " = ").Signed(values[i]);
      } else {
        message << separator << "'" << ranges[i].name << "'";
      }
      separator = ", ";
    }
  }

  void DescribeRange(size_t size, Message& message) const {
    ((message << "from ").Signed(ranges[size].least) << " to its bound, ")
        .Signed(ranges[size].bound);
  }
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_SIZE_RULES_H_
