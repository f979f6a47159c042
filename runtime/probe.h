// Shows `hlo2cpp verify` the arrays that kernels write, in the build that it makes to find a fault.
#ifndef HLO2CPP_RUNTIME_PROBE_H_
#define HLO2CPP_RUNTIME_PROBE_H_

#include <cstddef>

#include "runtime/context.h"

namespace hlo2cpp::runtime {

// What the instance's user_data points to.
struct ProbeReceiver {
  void (*receive)(void* closure, size_t probe, const void* array);
  void* closure;
};

inline void Probe(const Context& context, size_t probe, const void* array) {
  const auto& receiver = *static_cast<const ProbeReceiver*>(context.user_calls->user_data);
  receiver.receive(receiver.closure, probe, array);
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_PROBE_H_
