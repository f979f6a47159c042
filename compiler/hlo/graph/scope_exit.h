// LLVM's own guard has no spelling in common between its versions 14 and 22.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_SCOPE_EXIT_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_SCOPE_EXIT_H_

#include <utility>

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Config/llvm-config.h"

namespace hlo2cpp {

template <typename Action>
[[nodiscard]] auto AtScopeExit(Action action) {
#if LLVM_VERSION_MAJOR >= 22
  return llvm::scope_exit(std::move(action));
#else
  return llvm::make_scope_exit(std::move(action));
#endif
}

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_SCOPE_EXIT_H_
