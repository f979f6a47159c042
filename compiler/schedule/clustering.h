// Orders steps and groups them, greedily and without making cycles.
#ifndef HLO2CPP_COMPILER_SCHEDULE_CLUSTERING_H_
#define HLO2CPP_COMPILER_SCHEDULE_CLUSTERING_H_

#include <vector>

#include "compiler/cost/decision.h"
#include "compiler/schedule/step.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {

// Builds one cluster at a time, from its last step to its first.
class ClusterBuilder {
 public:
  virtual ~ClusterBuilder() = default;

  // Returns whether anything could join.
  virtual bool Start(const Step& last) = 0;
  // `step` is needed only by this cluster and by later ones. Returns whether it has joined.
  // If not, it gets a note of any reason.
  virtual Decision TryAdd(const Step& step) = 0;
  // What stands for two or more `members`, which are in order. `unshared` holds the values that
  // they write and nothing else needs.
  virtual std::vector<Step> Finish(std::vector<Step> members, llvm::ArrayRef<Value> unshared) = 0;
};

// What a computation returns, and for each result that is to take a parameter's place in memory,
// that parameter.
struct Results {
  std::vector<Value> values;
  llvm::DenseMap<Value, Value> replaced;
};

// How many reads, ties and results there are of each value.
llvm::DenseMap<Value, int64_t> CountUses(llvm::ArrayRef<Step> steps, const Results& results);

// Keeps the order of `steps` where nothing calls for another, but runs the readers of an array
// before the step that would overwrite it.
std::vector<Step> Cluster(std::vector<Step> steps, const Results& results, ClusterBuilder& builder);

// A step with the ops, reads, writes, ties and notes of `members`, as seen from outside. It has no
// kind yet.
Step Union(llvm::ArrayRef<Step> members, llvm::ArrayRef<Value> unshared);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_CLUSTERING_H_
