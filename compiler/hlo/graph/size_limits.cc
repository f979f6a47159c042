#include "compiler/hlo/graph/size_limits.h"

#include <algorithm>

#include "compiler/hlo/graph/input_limits.h"
#include "compiler/hlo/graph/message.h"
#include "compiler/hlo/graph/polynomial.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp {
namespace {

uint64_t Absolute(int64_t value) {
  return value < 0 ? -static_cast<uint64_t>(value) : static_cast<uint64_t>(value);
}

uint64_t MagnitudeOfAtom(const SizeAtom& atom, int64_t assumed_bound) {
  if (atom.kind == SizeAtom::Kind::kVariable)
    return atom.max == Extent::kUnbounded ? std::max(atom.min, assumed_bound) : atom.max;
  const uint64_t operand = Magnitude(atom.operand, assumed_bound);
  const uint64_t divisor = Magnitude(atom.divisor, assumed_bound);
  if (std::max(operand, divisor) > kMaxElements) return UINT64_MAX;
  return llvm::divideCeil(operand, std::max<int64_t>(atom.divisor.min(), 1));
}

}  // namespace

uint64_t Magnitude(Extent extent, int64_t assumed_bound) {
  uint64_t sum = Absolute(extent.constant());
  if (extent.is_static()) return sum;
  for (const SizeTerm& term : Polynomial::Within(extent)->terms) {
    uint64_t product = Absolute(term.factor);
    for (const SizeAtom* atom : term.atoms)
      product = llvm::SaturatingMultiply(product, MagnitudeOfAtom(*atom, assumed_bound));
    sum = llvm::SaturatingAdd(sum, product);
  }
  return sum;
}

bool IsWithinLimits(Extent extent, int64_t assumed_bound) {
  return extent.complexity() <= kMaxSizeComplexity &&
         Magnitude(extent, assumed_bound) <= kMaxElements;
}

std::optional<Extent> LimitedProduct(Extent a, Extent b) {
  if (a.complexity() * b.complexity() > kMaxSizeComplexity ||
      llvm::SaturatingMultiply(Magnitude(a), Magnitude(b)) > kMaxElements)
    return std::nullopt;
  const Extent product = a * b;
  return IsWithinLimits(product) ? std::optional(product) : std::nullopt;
}

std::optional<std::string> WhyArrayIsTooLarge(const Shape& array, int64_t assumed_bound) {
  using message::Compose;
  if (array.rank() > kMaxRank)
    return Compose("rank ", array.rank(), " is too large; the limit is ", kMaxRank);
  uint64_t count = 1, terms = 1;
  for (const Extent size : array.dims()) {
    if (size == 0) continue;
    if (!size.is_static()) terms *= Polynomial::TermsOf(size).size();
    if (terms > kMaxSizeComplexity || size.complexity() > kMaxSizeComplexity)
      return Compose("the sizes of ", array, " are too complicated");
    count = llvm::SaturatingMultiply(count, Magnitude(size, assumed_bound));
  }
  if (count <= kMaxElements) return std::nullopt;
  return Compose(array, " is too large; the limit is ", kMaxElements, " elements");
}

}  // namespace hlo2cpp
