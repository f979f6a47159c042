#include "compiler/hlo/text/unsupported.h"

#include "compiler/hlo/graph/message.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp::syntax {
namespace {

struct Refusal {
  llvm::StringLiteral names;  // Separated by spaces.
  llvm::StringLiteral reason;
};

constexpr llvm::StringLiteral kStaticSizes =
    "no size may depend on an array's values; export with concrete or symbolic shapes, and pad and "
    "mask data whose size varies";

constexpr Refusal kOpcodes[] = {
    {"infeed outfeed trace",
     "generated code has no queue to a host; pass the data as an argument or a result"},
    {"send send-done recv recv-done",
     "generated code has no other device or host to talk to; export for one device, and pass the "
     "data as an argument or a result"},
    {"set-dimension-size dynamic-reshape", kStaticSizes},
    {"ragged-all-to-all", "its parts' sizes vary at run time; use all-to-all on padded parts"},
    {"collective-permute-start collective-permute-done",
     "it moves data between devices, and the module has one partition; export for one device, "
     "before XLA's optimisations"},
    {"ragged-dot", "its groups' sizes vary at run time; use a dot on padded or masked groups"},
    {"scaled-dot dot-general",
     "block-scaled operands are not implemented; apply the scales, then use a dot"},
    {"stochastic-convert",
     "stochastic rounding is not implemented; add the random bits yourself, then use convert"},
    {"rng-get-and-update-state",
     "it reads XLA's global random state; dump the module before XLA's optimisations, or pass a "
     "key as an argument"},
    {"tuple-select", "XLA has retired it; select each element, or use a conditional"},
    {"scan", "it is not implemented; write the scan as a while loop"},
};

constexpr llvm::StringLiteral kAsynchronous =
    "asynchronous ops come from a device's scheduler; dump the module before XLA's optimisations";

constexpr Refusal kTypes[] = {
    {"f8e3m4 f8e4m3 f8e4m3fnuz f8e4m3b11fnuz f8e5m2fnuz f6e2m3fn f6e3m2fn f4e2m1fn",
     "the only floats under 16 bits are f8e4m3fn, f8e5m2 and f8e8m0fnu; convert to one of them, or "
     "to bf16, before exporting"},
    {"s1 u1", "the narrowest integers have 2 bits; use pred, s2 or u2"},
    {"opaque", "it is a handle into XLA's runtime; pass arrays instead"},
};

std::optional<std::string> Explain(llvm::StringRef what, llvm::StringRef name,
                                   llvm::ArrayRef<Refusal> refusals) {
  for (const auto& [names, reason] : refusals) {
    if (llvm::is_contained(llvm::split(names, ' '), name)) {
      return message::Compose(what, message::Quoted{name}, " is not supported: ", reason);
    }
  }
  return std::nullopt;
}

std::vector<llvm::StringRef> NamesIn(llvm::ArrayRef<Refusal> refusals) {
  std::vector<llvm::StringRef> names;
  for (const Refusal& refusal : refusals) {
    for (llvm::StringRef name : llvm::split(refusal.names, " ")) names.push_back(name);
  }
  return names;
}

}  // namespace

std::vector<llvm::StringRef> UnsupportedOpcodes() { return NamesIn(kOpcodes); }
std::vector<llvm::StringRef> UnsupportedTypes() { return NamesIn(kTypes); }

std::optional<std::string> WhyOpcodeIsUnsupported(llvm::StringRef name) {
  if (auto reason = Explain("", name, kOpcodes)) return reason;
  // XLA prints an asynchronous wrapper as the wrapped opcode with a suffix.
  const llvm::StringRef suffix = name.rsplit('-').second;
  if (suffix != "start" && suffix != "update" && suffix != "done") return std::nullopt;
  return message::Compose(message::Quoted{name}, " is not supported: ", kAsynchronous);
}

std::optional<std::string> WhyTypeIsUnsupported(llvm::StringRef name) {
  return Explain("element type ", name, kTypes);
}

std::string WhyDynamicShapesAreUnsupported() {
  return message::Compose("dynamic shapes are not supported: ", kStaticSizes);
}

}  // namespace hlo2cpp::syntax
