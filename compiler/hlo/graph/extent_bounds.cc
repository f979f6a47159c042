// Extent::min, on which every proof about sizes rests.

#include <algorithm>
#include <cstdint>

#include "compiler/hlo/graph/extent.h"
#include "compiler/hlo/graph/polynomial.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp {
namespace {

using Kind = SizeAtom::Kind;

// Stands for any greater magnitude. Two of these can still be added.
constexpr int64_t kHuge = int64_t{1} << 61;
// Each maximum doubles the cases of a proof, and each atom of a product its terms.
constexpr int64_t kMaxProvedComplexity = 24;
constexpr size_t kMaxProvedDegree = 6;

int64_t Saturated(int64_t value) { return std::clamp(value, -kHuge, kHuge); }

int64_t SaturatingProduct(int64_t a, int64_t b) {
  int64_t product = 0;
  if (llvm::MulOverflow(a, b, product) != 0) return (a < 0) != (b < 0) ? -kHuge : kHuge;
  return Saturated(product);
}

// Of a lower bound, which stays unknown once it is.
int64_t SaturatingSum(int64_t a, int64_t b) {
  return a == -kHuge || b == -kHuge ? -kHuge : Saturated(a + b);
}

// Takes each term's least value, with each atom less `shift(atom)` anywhere in its range.
template <typename Shift>
int64_t MinByTerms(Extent extent, Shift shift) {
  int64_t sum = 0;
  for (const SizeTerm& term : Polynomial::TermsOf(extent)) {
    int64_t min = Saturated(term.factor), max = min;
    for (const SizeAtom* atom : term.atoms) {
      const int64_t low = atom->min - shift(*atom), high = atom->max - shift(*atom);
      std::tie(min, max) = std::minmax({SaturatingProduct(min, low), SaturatingProduct(min, high),
                                        SaturatingProduct(max, low), SaturatingProduct(max, high)});
    }
    sum = SaturatingSum(sum, min);
  }
  return sum;
}

// Counts each atom from its least value, so that terms cancel: with m = 1 + a, n * m - n is n * a.
int64_t MinFromLeastAtoms(Extent extent) {
  Extent shifted;
  for (const SizeTerm& term : Polynomial::TermsOf(extent)) {
    int64_t magnitude = Saturated(term.factor);
    Extent product = term.factor;
    for (const SizeAtom* atom : term.atoms) {
      magnitude = SaturatingProduct(magnitude, std::abs(atom->min) + 1);
      if (term.atoms.size() > kMaxProvedDegree ||
          std::abs(magnitude) > kHuge / kMaxProvedComplexity)
        return -kHuge;
      product *= Polynomial::Of(atom) + atom->min;
    }
    shifted += product;
  }
  return MinByTerms(shifted, [](const SizeAtom& atom) { return atom.min; });
}

// Puts what an atom is known to lie between in its place, in `rest + atom * factor`.
int64_t MinWithout(const SizeAtom& atom, Extent rest, Extent factor) {
  const bool grows = factor.min() >= 0;
  const Extent x = atom.operand, divisor = atom.divisor;
  if (atom.kind == Kind::kPositivePart) {
    const int64_t if_zero = rest.min(), if_positive = (rest + x * factor).min();
    return grows ? std::max(if_zero, if_positive) : std::min(if_zero, if_positive);
  }
  if ((!grows && factor.max() > 0) || divisor.min() < 1) return -kHuge;
  const Extent whole = grows ? x - divisor + 1 : x;  // What the quotient times the divisor may be.
  if (const std::optional<Extent> times = ExactQuotient(factor, divisor))
    return (rest + whole * *times).min();
  if (!divisor.is_static()) return !grows && x.min() >= 0 ? (rest + x * factor).min() : -kHuge;
  if (divisor.value() > Extent::kUnbounded) return -kHuge;
  const int64_t scaled = (rest * divisor + whole * factor).min();
  return scaled == -kHuge ? -kHuge : CeilDiv(scaled, divisor.value());
}

// The quotient or maximum that no other holds.
const SizeAtom* OutermostAtom(const SizeTerms& terms) {
  const SizeAtom* outermost = nullptr;
  int64_t most = 0;
  for (const SizeTerm& term : terms) {
    for (const SizeAtom* atom : term.atoms) {
      const int64_t complexity = atom->operand.complexity() + atom->divisor.complexity();
      if (complexity <= most) continue;
      outermost = atom;
      most = complexity;
    }
  }
  return outermost;
}

int64_t FindMin(Extent extent) {
  int64_t min = MinByTerms(extent, [](const SizeAtom&) { return 0; });
  const SizeTerms& terms = Polynomial::Within(extent)->terms;
  if (terms.size() == 1 || extent.complexity() > kMaxProvedComplexity) return min;
  min = std::max(min, MinFromLeastAtoms(extent));

  const SizeAtom* atom = OutermostAtom(terms);
  if (atom == nullptr) return min;
  SizeTerms rest, factor;
  for (SizeTerm term : terms) {
    const auto* place = llvm::find(term.atoms, atom);
    const bool has_atom = place != term.atoms.end();
    if (has_atom) term.atoms.erase(place);
    if (llvm::is_contained(term.atoms, atom)) return min;
    (has_atom ? factor : rest).push_back(term);
  }
  return std::max(min, MinWithout(*atom, Polynomial::Sum(rest), Polynomial::Sum(factor)));
}

}  // namespace

int64_t Extent::min() const {
  if (is_static()) return constant_;
  if (!terms_->min) terms_->min = FindMin(*this - constant_);
  return SaturatingSum(*terms_->min, Saturated(constant_));
}

}  // namespace hlo2cpp
