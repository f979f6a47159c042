#include "compiler/hlo/text/state_marks.h"

#include <string>
#include <utility>

#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp::syntax {
namespace {

std::shared_ptr<const Literal> ReadInitialValue(TokenStream& in, const Shape& shape) {
  const Location location = in.location();
  const std::string mark = in.ReadString();
  const auto [version, digits] = llvm::StringRef(mark).split(':');
  std::string bytes;
  if (version != "1") {
    in.FailAt(location, "this mark of state has version ", message::Quoted{version},
              ", which needs a later hlo2cpp");
  } else if (!shape.is_array()) {
    in.FailAt(location, "only an array can be marked as state");
  } else if (!digits.empty() && !shape.is_static()) {
    in.FailAt(location, "a state that has a first value needs fixed sizes, but this is ", shape);
  } else if (!digits.empty() &&
             (digits.size() != 2 * static_cast<size_t>(shape.byte_count().value()) ||
              !llvm::tryGetFromHex(digits, bytes))) {
    in.FailAt(location, "the state's first value must be ", shape.byte_count(),
              " bytes in hexadecimal");
  }
  if (in.failed() || bytes.empty()) return nullptr;
  auto value = std::make_shared<Literal>(shape);
  llvm::copy(bytes, value->mutable_bytes().begin());
  return value;
}

}  // namespace

std::optional<KeptParameter> ReadStateMark(TokenStream& in, const Shape& shape) {
  std::optional<KeptParameter> kept;
  in.Expect('{');
  while (!in.failed() && !in.TakeIf('}')) {
    const Token name = in.ExpectName("a frontend attribute or '}'");
    in.Expect('=');
    if (name.Is("hlo2cpp_state")) {
      kept = {nullptr, ReadInitialValue(in, shape)};
    } else {
      in.SkipValue();
    }
    in.TakeIf(',');
  }
  return kept;
}

std::string PrintStateMark(const KeptParameter& kept) {
  const std::string digits =
      kept.initial ? llvm::toHex(kept.initial->bytes(), /*LowerCase=*/true) : "";
  return "frontend_attributes={hlo2cpp_state=\"1:" + digits + "\"}";
}

}  // namespace hlo2cpp::syntax
