// Stands in for a pool of threads, whose tasks may run in any order.
#ifndef HLO2CPP_TESTS_RUNTIME_BACKWARDS_POOL_H_
#define HLO2CPP_TESTS_RUNTIME_BACKWARDS_POOL_H_

#include <cstddef>

#include "runtime/workers.h"

namespace hlo2cpp::runtime {

// A Workers::ParallelFor on this thread. Two workers take the tasks in turn, from the last.
inline void RunBackwards(void* /*pool*/, size_t tasks, Workers::Task task, void* closure) {
  while (tasks-- > 0) task(closure, tasks, tasks % 2);
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_TESTS_RUNTIME_BACKWARDS_POOL_H_
