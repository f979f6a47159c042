// Lets one caller at a time have something, and turns the others away.
#ifndef HLO2CPP_RUNTIME_SYSTEM_CLAIM_H_
#define HLO2CPP_RUNTIME_SYSTEM_CLAIM_H_

#include <atomic>

namespace hlo2cpp::runtime {

class Claim {
 public:
  bool Try() {
#if ATOMIC_BOOL_LOCK_FREE == 2
    return !is_held_.exchange(true, std::memory_order_acquire);
#else
    // A Cortex-M0 has no exchange. This holds against an interrupt, which ends before its victim
    // goes on, but not against a scheduler.
    if (is_held_.load(std::memory_order_acquire)) return false;
    is_held_.store(true);
    return true;
#endif
  }
  void End() { is_held_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> is_held_{false};
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_SYSTEM_CLAIM_H_
