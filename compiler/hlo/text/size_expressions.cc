#include "compiler/hlo/text/size_expressions.h"

#include <cstdint>
#include <string>

#include "compiler/hlo/graph/diagnostic.h"
#include "compiler/hlo/graph/input_limits.h"
#include "compiler/hlo/graph/message.h"
#include "compiler/hlo/graph/size_limits.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp::syntax {
namespace {

using message::Quoted;

constexpr size_t kLongestName = 256;

bool IsNameByte(char c) { return llvm::isAlnum(c) || c == '_'; }

// After an error the text is empty, and each function gives a placeholder.
class SizeReader {
 public:
  SizeReader(llvm::StringRef& text, SizeLookup lookup) : text_(text), lookup_(lookup) {}

  llvm::Expected<Extent> Run() {
    const Extent size = ReadSum();
    if (!problem_.empty()) return ErrorAt({}, problem_);
    return size;
  }

 private:
  template <typename... Parts>
  Extent Fail(const Parts&... parts) {
    if (problem_.empty()) problem_ = message::Compose(parts...);
    text_ = "";
    return 1;
  }

  Extent Limited(std::optional<Extent> size) {
    if (size && IsWithinLimits(*size)) return *size;
    return Fail("this size is too large or too complicated");
  }

  bool TakeIf(llvm::StringRef symbol) {
    text_ = text_.ltrim();
    return text_.consume_front(symbol);
  }

  void Expect(llvm::StringRef symbol) {
    if (!TakeIf(symbol)) Fail("expected ", Quoted{symbol}, " in a size, found ", Quoted{text_});
  }

  Extent ReadSum() {
    if (++depth_ > kMaxNesting) return Fail("a size nests more than ", kMaxNesting, " deep");
    Extent sum = ReadProduct();
    for (bool adds = false; (adds = TakeIf("+")) || TakeIf("-");)
      sum = Limited(sum + ReadProduct() * (adds ? 1 : -1));
    --depth_;
    return sum;
  }

  Extent ReadProduct() {
    Extent product = 1;
    do {
      if (TakeIf("-")) product = -product;
      product = Limited(LimitedProduct(product, ReadPower()));
    } while (TakeIf("*"));
    return product;
  }

  Extent ReadPower() {
    const Extent base = ReadAtom();
    if (!TakeIf("^")) return base;
    const int64_t exponent = ReadAtom().AsNumber().value_or(-1);
    if (exponent < 0 || exponent > kMaxSizeComplexity)
      return Fail("a size's exponent must be a number from 0 to ", kMaxSizeComplexity);
    Extent power = 1;
    for (int64_t i = 0; i < exponent; ++i) power = Limited(LimitedProduct(power, base));
    return power;
  }

  Extent ReadAtom() {
    if (TakeIf("(")) {
      const Extent inner = ReadSum();
      Expect(")");
      return inner;
    }
    const llvm::StringRef word = text_.take_while(IsNameByte);
    if (word.empty()) return Fail("expected a size, found ", Quoted{text_});
    text_ = text_.drop_front(word.size());
    if (llvm::all_of(word, llvm::isDigit)) {
      int64_t number = 0;
      if (!word.getAsInteger(10, number) && number <= kMaxElements) return number;
      return Fail(Quoted{word}, " is too large; the limit is ", kMaxElements);
    }
    if (TakeIf("(")) return ReadCall(word);
    const std::optional<Extent> variable = IsSizeName(word) ? lookup_(word) : std::nullopt;
    return variable ? *variable
                    : Fail("expected a number or one of the module's sizes, found ", Quoted{word});
  }

  Extent ReadCall(llvm::StringRef function) {
    const Extent a = ReadSum();
    Expect(",");
    const Extent b = ReadSum();
    Expect(")");
    if (function == "max") return Limited(Max(a, b));
    if (function == "min") return Limited(Min(a, b));
    if (function != "floordiv" && function != "mod")
      return Fail("a size may use floordiv, mod, max and min, but not ", Quoted{function});
    if (b == 0 || b.min() < 0) return Fail("a size is divided by ", b, ", which may be below 1");
    const Extent quotient = Limited(FloorDiv(a, b));
    return function == "mod" ? Limited(a - Limited(LimitedProduct(quotient, b))) : quotient;
  }

  llvm::StringRef& text_;
  SizeLookup lookup_;
  std::string problem_;
  int64_t depth_ = 0;
};

}  // namespace

bool IsSizeName(llvm::StringRef name) {
  return !name.empty() && name.size() <= kLongestName && !llvm::isDigit(name[0]) &&
         llvm::all_of(name, IsNameByte);
}

llvm::Expected<Extent> ConsumeSize(llvm::StringRef& text, SizeLookup lookup) {
  return SizeReader(text, lookup).Run();
}

}  // namespace hlo2cpp::syntax
