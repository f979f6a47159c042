#include "compiler/hlo/graph/extent.h"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>

#include "compiler/hlo/graph/polynomial.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

using Kind = SizeAtom::Kind;

// Bad input may overflow before it is refused.
int64_t WrappingSum(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
}
int64_t WrappingProduct(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
}

template <typename T>
int Order(const T& a, const T& b) {
  return a < b ? -1 : b < a ? 1 : 0;
}

int CompareAtoms(const SizeAtom& a, const SizeAtom& b) {
  if (&a == &b) return 0;
  const auto key = [](const SizeAtom& x) { return std::tie(x.kind, x.name, x.min, x.max); };
  if (const int order = Order(key(a), key(b))) return order;
  if (const int order = CompareForms(a.operand, b.operand)) return order;
  return CompareForms(a.divisor, b.divisor);
}

bool AtomPrecedes(const SizeAtom* a, const SizeAtom* b) { return CompareAtoms(*a, *b) < 0; }

// Graded lexicographic order, which multiplication keeps, as long division needs.
int CompareProducts(const SizeTerm& a, const SizeTerm& b) {
  if (const int order = Order(b.atoms.size(), a.atoms.size())) return order;
  for (const auto [x, y] : llvm::zip(a.atoms, b.atoms)) {
    if (const int order = CompareAtoms(*x, *y)) return order;
  }
  return 0;
}

int CompareTerms(const SizeTerms& a, const SizeTerms& b) {
  if (const int order = Order(a.size(), b.size())) return order;
  for (const auto [x, y] : llvm::zip(a, b)) {
    if (const int order = CompareProducts(x, y)) return order;
    if (const int order = Order(x.factor, y.factor)) return order;
  }
  return 0;
}

struct ByForm {
  bool operator()(const SizeAtom& a, const SizeAtom& b) const { return CompareAtoms(a, b) < 0; }
  bool operator()(const Polynomial& a, const Polynomial& b) const {
    return CompareTerms(a.terms, b.terms) < 0;
  }
};

template <typename T>
const T* Unique(T value) {
  static std::set<T, ByForm> all;
  return &*all.insert(std::move(value)).first;
}

Extent Quotient(Extent dividend, Extent divisor) {
  const int64_t least = std::max<int64_t>(divisor.min(), 1), most = std::max(divisor.max(), least);
  const int64_t min = FloorDiv(dividend.min(), dividend.min() < 0 ? least : most);
  const int64_t max = FloorDiv(dividend.max(), dividend.max() < 0 ? most : least);
  return min == max ? min : Polynomial::Of({Kind::kQuotient, min, max, "", dividend, divisor});
}

// Takes out whole multiples, so that each factor that stays under the division is in [0, divisor).
Extent DivideByNumber(Extent dividend, int64_t divisor) {
  SizeTerms whole = Polynomial::TermsOf(dividend);
  for (SizeTerm& term : whole) term.factor = FloorDiv(term.factor, divisor);
  const Extent quotient = Polynomial::Sum(std::move(whole));
  const Extent rest = dividend - quotient * divisor;
  if (rest.is_static()) return quotient;

  const Extent varying = rest - rest.constant();
  if (const int64_t factor = std::gcd(varying.common_factor(), divisor); factor > 1) {
    return quotient + DivideByNumber(*ExactQuotient(varying, factor) + rest.constant() / factor,
                                     divisor / factor);
  }
  for (const SizeTerm& term : Polynomial::Within(rest)->terms) {
    const SizeAtom* inner = term.atoms[0];
    if (term.factor != 1 || term.atoms.size() != 1 || inner->kind != Kind::kQuotient ||
        !inner->divisor.is_static() || inner->divisor.value() > INT64_MAX / divisor)
      continue;
    // (x / a + y) / b is (x + y * a) / (a * b).
    return quotient + FloorDiv(inner->operand + (rest - Polynomial::Of(inner)) * inner->divisor,
                               inner->divisor * divisor);
  }
  return quotient + Quotient(rest, divisor);
}

// Long division, as far as the divisor's first term goes into that of what is left.
std::pair<Extent, Extent> QuotientAndRest(Extent dividend, Extent divisor) {
  const SizeTerm leader = Polynomial::TermsOf(divisor)[0];
  Extent quotient;
  while (dividend != 0) {
    const SizeTerm first = Polynomial::TermsOf(dividend)[0];
    SizeTerm term{first.factor / leader.factor, {}};
    std::set_difference(first.atoms.begin(), first.atoms.end(), leader.atoms.begin(),
                        leader.atoms.end(), std::back_inserter(term.atoms), AtomPrecedes);
    if (first.factor % leader.factor != 0 ||
        term.atoms.size() + leader.atoms.size() != first.atoms.size())
      break;
    const Extent part = Polynomial::Sum({term});
    quotient += part;
    dividend -= part * divisor;
  }
  return {quotient, dividend};
}

Extent PositivePart(Extent x) {
  if (x.min() >= 0) return x;
  if (x.max() <= 0) return 0;
  if (x.leads_with_minus()) return x + PositivePart(-x);
  const int64_t factor = x.common_factor();
  if (factor > 1) return PositivePart(*ExactQuotient(x, factor)) * factor;
  return Polynomial::Of({Kind::kPositivePart, 0, x.max(), "", x});
}

}  // namespace

int64_t FloorDiv(int64_t dividend, int64_t divisor) {
  const bool rounded_up = dividend % divisor != 0 && (dividend < 0) != (divisor < 0);
  return dividend / divisor - (rounded_up ? 1 : 0);
}

int64_t CeilDiv(int64_t dividend, int64_t divisor) { return -FloorDiv(-dividend, divisor); }

SizeTerms Polynomial::TermsOf(Extent extent) {
  SizeTerms terms = extent.is_static() ? SizeTerms() : extent.terms_->terms;
  if (extent.constant_ != 0) terms.push_back({extent.constant_, {}});
  return terms;
}

Extent Polynomial::Sum(SizeTerms terms) {
  llvm::sort(terms, [](const SizeTerm& a, const SizeTerm& b) { return CompareProducts(a, b) < 0; });
  Extent sum;
  Polynomial merged;
  for (SizeTerm& term : terms) {
    if (term.atoms.empty()) {
      sum.constant_ = WrappingSum(sum.constant_, term.factor);
    } else if (!merged.terms.empty() && merged.terms.back().atoms == term.atoms) {
      merged.terms.back().factor = WrappingSum(merged.terms.back().factor, term.factor);
    } else {
      merged.terms.push_back(std::move(term));
    }
  }
  llvm::erase_if(merged.terms, [](const SizeTerm& term) { return term.factor == 0; });
  for (const SizeTerm& term : merged.terms) {
    for (const SizeAtom* atom : term.atoms)
      merged.complexity += 1 + atom->operand.complexity() + atom->divisor.complexity();
  }
  if (!merged.terms.empty()) sum.terms_ = Unique(std::move(merged));
  return sum;
}

Extent Polynomial::Of(SizeAtom atom) { return Of(Unique(std::move(atom))); }

Extent Extent::Variable(llvm::StringRef name, int64_t min, int64_t max) {
  assert(!name.empty() && 0 <= min && min <= max);
  return Polynomial::Of({Kind::kVariable, min, max, name.str()});
}

int64_t Extent::value() const {
  assert(is_static() && "this code needs a size that is known at compile time");
  return constant_;
}

std::optional<int64_t> Extent::AsNumber() const {
  return is_static() ? std::optional(constant_) : std::nullopt;
}

llvm::StringRef Extent::variable_name() const {
  if (complexity() != 1 || constant_ != 0 || terms_->terms[0].factor != 1) return {};
  return terms_->terms[0].atoms[0]->name;
}

int64_t Extent::at_bounds() const {
  return Substitute([](Extent variable) { return variable.max(); }).value();
}

int64_t Extent::complexity() const { return is_static() ? 0 : terms_->complexity; }

int64_t Extent::common_factor() const {
  int64_t factor = std::abs(constant_);
  if (is_static()) return factor;
  for (const SizeTerm& term : terms_->terms) factor = std::gcd(factor, term.factor);
  return factor;
}

bool Extent::leads_with_minus() const {
  return (is_static() ? constant_ : terms_->terms[0].factor) < 0;
}

void Extent::ForEachVariable(llvm::function_ref<void(Extent)> visit) const {
  if (is_static()) return;
  for (const SizeTerm& term : terms_->terms) {
    for (const SizeAtom* atom : term.atoms) {
      if (atom->kind == Kind::kVariable) visit(Polynomial::Of(atom));
      atom->operand.ForEachVariable(visit);
      atom->divisor.ForEachVariable(visit);
    }
  }
}

Extent Extent::Substitute(Substitution substitution) const {
  if (is_static()) return *this;
  Extent sum = constant_;
  for (const SizeTerm& term : terms_->terms) {
    Extent product = term.factor;
    for (const SizeAtom* atom : term.atoms) {
      const Extent operand = atom->operand.Substitute(substitution);
      product *= atom->kind == Kind::kVariable ? substitution(Polynomial::Of(atom))
                 : atom->kind == Kind::kQuotient
                     ? FloorDiv(operand, atom->divisor.Substitute(substitution))
                     : PositivePart(operand);
    }
    sum += product;
  }
  return sum;
}

int64_t Extent::Evaluate(const SizeValues& values) const {
  if (is_static()) return constant_;
  int64_t sum = constant_;
  for (const SizeTerm& term : terms_->terms) {
    int64_t product = term.factor;
    for (const SizeAtom* atom : term.atoms) {
      assert(atom->kind != Kind::kVariable || values.count(atom->name));
      const int64_t operand = atom->operand.Evaluate(values);
      product *= atom->kind == Kind::kVariable ? values.lookup(atom->name)
                 : atom->kind == Kind::kQuotient
                     ? FloorDiv(operand, std::max<int64_t>(atom->divisor.Evaluate(values), 1))
                     : std::max<int64_t>(operand, 0);
    }
    sum += product;
  }
  return sum;
}

Extent operator+(Extent a, Extent b) {
  if (a.is_static()) std::swap(a, b);
  if (b.is_static()) {
    a.constant_ = WrappingSum(a.constant_, b.constant_);
    return a;
  }
  SizeTerms terms = Polynomial::TermsOf(a);
  llvm::append_range(terms, Polynomial::TermsOf(b));
  return Polynomial::Sum(std::move(terms));
}

Extent operator*(Extent a, Extent b) {
  if (a.is_static() && b.is_static()) return WrappingProduct(a.constant_, b.constant_);
  if (a == 1 || b == 1) return a == 1 ? b : a;
  const SizeTerms right = Polynomial::TermsOf(b);
  SizeTerms products;
  for (const SizeTerm& x : Polynomial::TermsOf(a)) {
    for (const SizeTerm& y : right) {
      SizeTerm& product = products.emplace_back(SizeTerm{WrappingProduct(x.factor, y.factor), {}});
      std::merge(x.atoms.begin(), x.atoms.end(), y.atoms.begin(), y.atoms.end(),
                 std::back_inserter(product.atoms), AtomPrecedes);
    }
  }
  return Polynomial::Sum(std::move(products));
}

Extent FloorDiv(Extent dividend, Extent divisor) {
  if (divisor.is_static()) {
    assert(divisor.value() >= 0);
    const int64_t number = std::max<int64_t>(divisor.value(), 1);
    return dividend.is_static() ? FloorDiv(dividend.value(), number)
                                : DivideByNumber(dividend, number);
  }
  const auto [quotient, rest] = QuotientAndRest(dividend, divisor);
  if (rest == 0 || (rest.min() >= 0 && IsLess(rest, divisor))) return quotient;
  if (rest.max() < 0 && IsAtMost(-rest, divisor)) return quotient - 1;
  const Extent whole = Quotient(dividend, divisor);
  if (divisor.min() < 1) return whole;
  // This form is the shorter where the dividend is itself a remainder.
  const Extent in_parts = quotient + Quotient(rest, divisor);
  return in_parts.complexity() < whole.complexity() ? in_parts : whole;
}

Extent CeilDiv(Extent dividend, Extent divisor) {
  return FloorDiv(dividend + divisor - 1, divisor);
}

Extent Mod(Extent dividend, Extent divisor) {
  return dividend - FloorDiv(dividend, divisor) * divisor;
}

std::optional<Extent> ExactQuotient(Extent dividend, Extent divisor) {
  if (divisor == 0) return std::nullopt;
  if (dividend.is_static() && divisor.is_static()) {
    if (dividend.value() % divisor.value() != 0) return std::nullopt;
    return dividend.value() / divisor.value();
  }
  const auto [quotient, rest] = QuotientAndRest(dividend, divisor);
  return rest == 0 ? std::optional(quotient) : std::nullopt;
}

Extent Max(Extent a, Extent b) {
  if (a.is_static() && b.is_static()) return std::max(a.value(), b.value());
  return b + PositivePart(a - b);
}

Extent Min(Extent a, Extent b) { return a + b - Max(a, b); }

bool IsAtMost(Extent a, Extent b) {
  return a.is_static() && b.is_static() ? a.value() <= b.value() : (b - a).min() >= 0;
}

int CompareForms(Extent a, Extent b) {
  const Polynomial* x = Polynomial::Within(a);
  const Polynomial* y = Polynomial::Within(b);
  if (x == y) return Order(a.constant(), b.constant());
  if (x == nullptr || y == nullptr) return x == nullptr ? -1 : 1;
  return CompareTerms(x->terms, y->terms);
}

}  // namespace hlo2cpp
