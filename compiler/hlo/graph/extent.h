// The size of a dimension, or any other integer that follows from the sizes that are chosen at run
// time: a polynomial in size variables, in quotients, and in maxima. A number is the special case.
//
// Every variable carries its range, and expressions are kept in a canonical form, so `==` says that
// two are the same at all sizes. `!=` says only that this is not known. There is no `<`: a rewrite
// must prove what it needs with IsAtMost, and an estimate of cost takes max().
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_EXTENT_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_EXTENT_H_

#include <cstdint>
#include <optional>
#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"

namespace hlo2cpp {

// These round towards minus and plus infinity, unlike C++.
int64_t FloorDiv(int64_t dividend, int64_t divisor);
int64_t CeilDiv(int64_t dividend, int64_t divisor);

// A value for each size variable, by its name.
using SizeValues = llvm::StringMap<int64_t>;

class Extent {
 public:
  // Gives a variable's replacement, which may be the variable itself.
  using Substitution = llvm::function_ref<Extent(Extent variable)>;

  // The greatest value of a variable that has been given no bound. JAX's sizes are 32 bits wide.
  static constexpr int64_t kUnbounded = INT32_MAX;

  constexpr Extent(int64_t value = 0) : constant_(value) {}  // NOLINT(google-explicit-constructor)
  // Variables with one name but different ranges are different. It stays a variable even if its
  // range has one value.
  static Extent Variable(llvm::StringRef name, int64_t min = 1, int64_t max = kUnbounded);

  bool is_static() const { return terms_ == nullptr; }
  int64_t value() const;  // It must be static.
  std::optional<int64_t> AsNumber() const;
  // The part that is a plain number: 1, in 2*n + 1.
  int64_t constant() const { return constant_; }
  // Empty unless it is a variable alone.
  llvm::StringRef variable_name() const;

  // It is within these at all sizes, though it need not reach them. They saturate far from
  // overflow.
  int64_t min() const;
  int64_t max() const { return is_static() ? constant_ : -(-*this).min(); }

  // Its value when every variable is at its bound.
  int64_t at_bounds() const;

  // The number of variables written out in it. Readers limit it, since products can square it.
  int64_t complexity() const;
  // The greatest number that is known to divide it. That of 0 is 0.
  int64_t common_factor() const;

  void ForEachVariable(llvm::function_ref<void(Extent variable)> visit) const;
  Extent Substitute(Substitution substitution) const;
  int64_t Evaluate(const SizeValues& values) const;  // They must have all its variables.

  // As JAX writes it, and our HLO text: "2*n + floordiv(m + 1, 2)", "max(n - 3, 0)".
  std::string ToString() const;
  // As a C++ expression of type int64_t, in the members of a `sizes`: "sizes.n * 2 + 1".
  std::string ToCpp() const;
  // Whether that text needs no parentheses to be multiplied by, and whether it has a minus first.
  bool is_product() const;
  bool leads_with_minus() const;

  friend Extent operator+(Extent a, Extent b);
  friend Extent operator*(Extent a, Extent b);
  friend Extent operator-(Extent a) { return a * -1; }
  friend Extent operator-(Extent a, Extent b) { return a + -b; }
  Extent& operator+=(Extent other) { return *this = *this + other; }
  Extent& operator-=(Extent other) { return *this = *this - other; }
  Extent& operator*=(Extent other) { return *this = *this * other; }

  friend bool operator==(Extent a, Extent b) {
    return a.constant_ == b.constant_ && a.terms_ == b.terms_;
  }
  friend bool operator!=(Extent a, Extent b) { return !(a == b); }
  friend llvm::hash_code hash_value(Extent extent) {  // NOLINT: LLVM's name.
    return llvm::hash_combine(extent.constant_, extent.terms_);
  }

 private:
  friend struct Polynomial;  // polynomial.h

  int64_t constant_;
  // Uniqued for the life of the program, as MLIR's affine expressions are, so that an extent is two
  // plain words. So only one thread at a time may compute with variables.
  const struct Polynomial* terms_ = nullptr;
};

// A divisor is positive. One that can be 0 is taken as 1 there.
Extent FloorDiv(Extent dividend, Extent divisor);
Extent CeilDiv(Extent dividend, Extent divisor);
Extent Mod(Extent dividend, Extent divisor);
// The polynomial that gives `dividend` when multiplied by `divisor`, if there is one.
std::optional<Extent> ExactQuotient(Extent dividend, Extent divisor);
Extent Max(Extent a, Extent b);
Extent Min(Extent a, Extent b);

// Whether it is known to hold at all sizes.
bool IsAtMost(Extent a, Extent b);
inline bool IsLess(Extent a, Extent b) { return IsAtMost(a + 1, b); }
inline bool IsMultiple(Extent dividend, Extent divisor) {
  return ExactQuotient(dividend, divisor).has_value();
}

// A total order that is the same in every run, and the usual one on numbers. It is for sorting.
int CompareForms(Extent a, Extent b);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_EXTENT_H_
