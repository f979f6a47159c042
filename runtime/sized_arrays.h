// A function's arguments and results at the current sizes, and the sizes that given buffers imply.
#ifndef HLO2CPP_RUNTIME_SIZED_ARRAYS_H_
#define HLO2CPP_RUNTIME_SIZED_ARRAYS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "runtime/message.h"
#include "runtime/size_rules.h"
#include "runtime/system/compiler.h"

namespace hlo2cpp::runtime {

inline constexpr size_t kAnyLength = ~size_t{0};

// An array's shape, in the numbers of formulas.
struct SizedShape {
  const char* text;  // "f32[n,3]".
  size_t element_bytes;
  size_t length;
  const size_t* dims;
};

// On any target, a CurrentArrays takes at most this much for each array, and 8 for each dimension.
inline constexpr size_t kCurrentBytesPerArray = 48;

// `Info` is the C interface's NAME_array_info.
template <typename Info, size_t kArrays, size_t kDims>
class CurrentArrays {
 public:
  explicit CurrentArrays(const Info* largest) {
    int64_t* dims = dims_;
    for (size_t i = 0; i != kArrays; dims += largest[i++].rank) {
      arrays_[i] = largest[i];
      arrays_[i].dims = dims;
    }
  }

  template <typename Rules>
  void Update(const Rules& rules, const SizedShape* shapes, const int64_t* sizes) {
    int64_t* dim = dims_;
    for (size_t i = 0; i != kArrays; ++i) {
      for (size_t axis = 0; axis != arrays_[i].rank; ++axis)
        *dim++ = rules.evaluate(shapes[i].dims[axis], sizes);
      arrays_[i].bytes =
          static_cast<size_t>(rules.evaluate(shapes[i].length, sizes)) * shapes[i].element_bytes;
    }
  }

  const Info* arrays() const { return arrays_; }

 private:
  Info arrays_[kArrays + 1] = {};  // An array cannot be empty.
  int64_t dims_[kDims + 1] = {};
};

// Works sizes out from buffers. Each length or dimension that is given is an equation, which
// settles a size once that is its only unknown. `Given` is the C interface's NAME_extent.
template <typename Rules, typename Signature, typename Given>
class SizeFinder {
 public:
  // `shapes` and `given` have the arguments and then the results. `sizes` start as the current
  // ones, and those that no buffer settles stay so.
  SizeFinder(const Rules& rules, const Signature& signature, const SizedShape* shapes,
             const Given* given, int64_t* sizes)
      : rules_(rules), signature_(signature), shapes_(shapes), given_(given), sizes_(sizes) {}

  // `error` is as SizeRules::Check takes it. After a fault, the sizes mean nothing.
  template <typename Error>
  SizeFault Find(const Error& error) {
    SizeSet before = 0;
    do {
      before = settled_;
      if (!HoldsForAll([&](Equation each) { return Settle(each); }))
        return ExplainUnsolved(error());
    } while (settled_ != before);
    if (HoldsForAll([&](Equation each) { return ValueOf(each.formula) == each.value; }))
      return SizeFault::kNone;
    return ExplainMismatch(error());
  }

 private:
  struct Equation {
    size_t array;
    size_t formula;
    int64_t value;
  };

  int64_t ValueOf(size_t formula) const { return rules_.evaluate(formula, sizes_); }
  SizeSet UnknownsOf(Equation equation) const {
    return rules_.formulas[equation.formula].uses & ~settled_;
  }
  static size_t FirstOf(SizeSet sizes) { return static_cast<size_t>(CountTrailingZeros(sizes)); }

  // Stops at the first for which it does not, and leaves that in `last_`.
  template <typename Test>
  bool HoldsForAll(const Test& test) {
    for (size_t i = 0; i != signature_.num_args + signature_.num_results; ++i) {
      const Given& given = given_[i];
      for (size_t axis = 0; given.dims != nullptr && axis != signature_.arrays[i].rank; ++axis) {
        if (!test(last_ = {i, shapes_[i].dims[axis], given.dims[axis]})) return false;
      }
      if (given.length == kAnyLength) continue;
      const auto length = static_cast<int64_t>(std::min<uint64_t>(given.length, INT64_MAX));
      if (!test(last_ = {i, shapes_[i].length, length})) return false;
    }
    return true;
  }

  // False if it would settle a size, but no value in that size's range solves it.
  bool Settle(Equation equation) {
    const SizeSet unknowns = UnknownsOf(equation);
    const bool is_one = (unknowns & (unknowns - 1)) == 0;
    if (!is_one || (unknowns & rules_.formulas[equation.formula].grows_with) == 0) return true;
    const size_t size = FirstOf(unknowns);
    if (ValueOf(equation.formula) != equation.value) {
      const auto value_at = [&](int64_t trial) {
        sizes_[size] = trial;
        return ValueOf(equation.formula);
      };
      const auto& range = rules_.ranges[size];
      if (value_at(FirstReaching(equation.value, range.least, range.bound, value_at)) !=
          equation.value)
        return false;
    }
    settled_ |= unknowns;
    sources_[size] = equation.array;
    return true;
  }

  void Name(size_t array, Message& message) const {
    message << (array < signature_.num_args ? "the argument '" : "the result '")
            << signature_.arrays[array].name << "'";
  }

  template <typename Dim>
  void DescribeShape(const Dim& dim, Message& message) const {
    message << "the shape [";
    for (size_t axis = 0; axis != signature_.arrays[last_.array].rank; ++axis)
      (message << (axis > 0 ? "," : "")).Signed(dim(axis));
    message << "]";
  }

  bool IsAboutShape() const {
    const Given& given = given_[last_.array];
    return given.dims != nullptr &&
           (given.length == kAnyLength || last_.formula != shapes_[last_.array].length);
  }

  void DescribeGiven(Message& message) const {
    Name(last_.array, message);
    message << " (" << shapes_[last_.array].text << ") was given ";
    if (IsAboutShape()) {
      DescribeShape([&](size_t axis) { return given_[last_.array].dims[axis]; }, message);
    } else {
      message.Count(given_[last_.array].length, "element");
    }
  }

  void DescribeSources(SizeSet sizes, Message& message) const {
    for (sizes &= settled_; sizes != 0; sizes &= sizes - 1) {
      message << "; ";
      Name(sources_[FirstOf(sizes)], message);
      rules_.List(SizeSet{1} << FirstOf(sizes), sizes_, message << " has ");
    }
  }

  SizeFault ExplainUnsolved(Message message) const {
    const size_t size = FirstOf(UnknownsOf(last_));
    const auto& range = rules_.ranges[size];
    DescribeGiven(message);
    message << ", which fits no '" << range.name << "' ";
    rules_.DescribeRange(size, message);
    DescribeSources(rules_.formulas[last_.formula].uses, message);
    // The search has ended at the first value that is too large, if there is one.
    const bool is_outside = ValueOf(last_.formula) < last_.value || sizes_[size] == range.least;
    return is_outside ? SizeFault::kOutOfRange : SizeFault::kWrongLength;
  }

  SizeFault ExplainMismatch(Message message) const {
    const SizedShape& shape = shapes_[last_.array];
    DescribeGiven(message);
    message << ", but has ";
    if (IsAboutShape()) {
      DescribeShape([&](size_t axis) { return ValueOf(shape.dims[axis]); }, message);
    } else {
      message.Signed(ValueOf(shape.length));
    }
    if (const SizeSet unknowns = UnknownsOf(last_); unknowns != 0) {
      rules_.List(unknowns, sizes_, message << " at ");
      rules_.List(unknowns, nullptr, message << "; the buffers do not settle ");
      message << ", so set the sizes first";
      return SizeFault::kAmbiguous;
    }
    DescribeSources(rules_.formulas[last_.formula].uses, message);
    return SizeFault::kWrongLength;
  }

  const Rules& rules_;
  const Signature& signature_;
  const SizedShape* shapes_;
  const Given* given_;
  int64_t* sizes_;
  SizeSet settled_ = 0;
  size_t sources_[kMostSizes];  // The array that has settled each.
  Equation last_ = {};
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_SIZED_ARRAYS_H_
