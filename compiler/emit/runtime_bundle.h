// Gathers the runtime's headers into the text of one file.
//
// A header is a leading comment, a guard, #include lines, and one block in the namespace
// hlo2cpp::runtime or, if its name ends in -inl.h, hlo2cpp::runtime::HWY_NAMESPACE.
#ifndef HLO2CPP_COMPILER_EMIT_RUNTIME_BUNDLE_H_
#define HLO2CPP_COMPILER_EMIT_RUNTIME_BUNDLE_H_

#include <set>
#include <string>

namespace hlo2cpp {

struct RuntimeBundle {
  struct Section {
    std::string includes;  // Of what lies outside the runtime, each once.
    std::string code;      // The insides of the blocks, each after those that it includes.
  };
  Section plain;
  Section per_target;
};

// The given headers, such as "runtime/workers.h", and all that they include. If it is
// `freestanding`, runtime/freestanding/ takes the place of Highway.
RuntimeBundle BundleRuntime(const std::set<std::string>& headers, bool freestanding = false);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_RUNTIME_BUNDLE_H_
