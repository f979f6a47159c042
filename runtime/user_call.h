// Calls a function of the user's that --custom-call has bound.
#ifndef HLO2CPP_RUNTIME_USER_CALL_H_
#define HLO2CPP_RUNTIME_USER_CALL_H_

#include <array>
#include <cstddef>
#include <initializer_list>

#include "runtime/context.h"

namespace hlo2cpp::runtime {

// `Call` and `Shape` are the C interface's. `shapes` has those of the arguments, then of the
// results. Returns whether the run may go on.
template <typename Call, typename Shape, size_t kCount>
bool CallUser(const Context& context, int (*function)(const Call*), const char* name,
              const std::array<Shape, kCount>& shapes, const char* config,
              std::initializer_list<const void*> args, std::initializer_list<void*> results) {
  UserCalls& state = *context.user_calls;
  const Call call = {sizeof(Call),   args.begin(),    shapes.data(),
                     args.size(),    results.begin(), shapes.data() + args.size(),
                     results.size(), config,          state.user_data};
  state.returned = function(&call);
  if (state.returned != 0) state.failed = name;
  return state.returned == 0;
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_USER_CALL_H_
