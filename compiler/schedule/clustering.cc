#include "compiler/schedule/clustering.h"

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "compiler/cost/limits.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace hlo2cpp {
namespace {

// Hands out steps from the last to the first: a step is ready once all that need it are taken.
class ReadySteps {
 public:
  ReadySteps(llvm::ArrayRef<Step> steps, const Results& results) : nodes_(steps.size()) {
    llvm::DenseMap<Value, size_t> writers;
    for (size_t i = 0; i < steps.size(); ++i) {
      for (Value value : steps[i].writes) writers[value] = i;
      const auto need = [&](Value value) {
        users_[value].insert(i);
        const auto writer = writers.find(value);
        if (writer != writers.end() && nodes_[i].producers.insert(writer->second)) {
          ++nodes_[writer->second].users_left;
        }
      };
      for (const Read& read : steps[i].reads) need(read.value);
      for (const Tie& tie : steps[i].ties) need(tie.operand);
    }
    llvm::DenseSet<Value> claimed;  // Only one step can overwrite a value.
    for (size_t i = steps.size(); i-- > 0;) {
      const auto overwrite = [&](Value value) {
        if (!claimed.insert(value).second) return;
        for (size_t reader : UsersOf(value)) {
          if (reader != i && nodes_[i].earlier_readers.insert(reader))
            ++nodes_[reader].writers_left;
        }
      };
      for (const Tie& tie : steps[i].ties) overwrite(tie.operand);
      for (Value value : steps[i].writes) {
        if (const Value old = results.replaced.lookup(value); old.op != nullptr) overwrite(old);
      }
    }
    for (size_t i = 0; i < steps.size(); ++i) Refresh(i);
  }

  bool empty() const { return ready_.empty() && premature_.empty(); }
  size_t Best() const { return *(ready_.empty() ? premature_ : ready_).begin(); }

  std::optional<size_t> Find(llvm::function_ref<bool(size_t)> accepts) const {
    int offers = 0;
    for (auto step = ready_.begin(); step != ready_.end() && offers++ < kMaxCandidates; ++step) {
      if (accepts(*step)) return *step;
    }
    return std::nullopt;
  }

  void Take(size_t step) {
    nodes_[step].taken = true;
    Refresh(step);
    for (size_t producer : nodes_[step].producers) {
      --nodes_[producer].users_left;
      Refresh(producer);
    }
    for (size_t reader : nodes_[step].earlier_readers) {
      --nodes_[reader].writers_left;
      Refresh(reader);
    }
  }

  llvm::ArrayRef<size_t> UsersOf(Value value) const {
    const auto users = users_.find(value);
    return users != users_.end() ? users->second.getArrayRef() : llvm::ArrayRef<size_t>();
  }

 private:
  struct Node {
    llvm::SmallSetVector<size_t, 4> producers;
    llvm::SmallSetVector<size_t, 2> earlier_readers;  // Of what this step overwrites.
    int users_left = 0;
    int writers_left = 0;
    bool taken = false;
  };

  void Refresh(size_t step) {
    ready_.erase(step);
    premature_.erase(step);
    const Node& node = nodes_[step];
    if (node.taken || node.users_left > 0) return;
    (node.writers_left > 0 ? premature_ : ready_).insert(step);
  }

  std::vector<Node> nodes_;
  llvm::DenseMap<Value, llvm::SmallSetVector<size_t, 2>> users_;
  std::set<size_t, std::greater<>> ready_;
  std::set<size_t, std::greater<>> premature_;  // Ready, but taking one now costs a copy.
};

}  // namespace

llvm::DenseMap<Value, int64_t> CountUses(llvm::ArrayRef<Step> steps, const Results& results) {
  llvm::DenseMap<Value, int64_t> uses;
  for (Value value : results.values) ++uses[value];
  for (const Step& step : steps) {
    for (const Read& read : step.reads) ++uses[read.value];
    for (const Tie& tie : step.ties) ++uses[tie.operand];
  }
  return uses;
}

std::vector<Step> Cluster(std::vector<Step> steps, const Results& results,
                          ClusterBuilder& builder) {
  const llvm::DenseSet<Value> returned(results.values.begin(), results.values.end());
  ReadySteps ready(steps, results);
  std::vector<Step> clusters;
  while (!ready.empty()) {
    llvm::SmallSetVector<size_t, 8> taken;
    std::optional<size_t> next = ready.Best();
    const Step& last = steps[*next];
    const bool is_open = builder.Start(last);
    std::vector<std::pair<size_t, Decision>> refusals;  // Of the last round of offers.
    while (next) {
      ready.Take(*next);
      taken.insert(*next);
      if (!is_open) break;
      refusals.clear();
      next = ready.Find([&](size_t step) {
        return static_cast<bool>(refusals.emplace_back(step, builder.TryAdd(steps[step])).second);
      });
    }
    for (const auto& [step, decision] : refusals) {
      if (decision.reason().empty()) continue;
      steps[step].notes.push_back(Label(steps[step].op()) + " does not join " + Label(last.op()) +
                                  ": " + decision.reason());
    }
    std::vector<Step> members;
    std::vector<Value> unshared;
    for (size_t step : llvm::reverse(taken)) {
      llvm::copy_if(steps[step].writes, std::back_inserter(unshared), [&](Value value) {
        return !returned.contains(value) &&
               llvm::all_of(ready.UsersOf(value), [&](size_t user) { return taken.count(user); });
      });
      members.push_back(std::move(steps[step]));
    }
    if (members.size() > 1) members = builder.Finish(std::move(members), unshared);
    std::move(members.rbegin(), members.rend(), std::back_inserter(clusters));
  }
  std::reverse(clusters.begin(), clusters.end());
  return clusters;
}

Step Union(llvm::ArrayRef<Step> members, llvm::ArrayRef<Value> unshared) {
  const llvm::DenseSet<Value> hidden(unshared.begin(), unshared.end());
  llvm::DenseSet<Value> written;
  Step all;
  all.sizes = members.back().sizes;
  for (const Step& member : members) {
    llvm::append_range(all.ops, member.ops);
    llvm::append_range(all.ties, member.ties);
    llvm::copy_if(member.reads, std::back_inserter(all.reads),
                  [&](const Read& read) { return !written.contains(read.value); });
    for (Value value : member.writes) {
      written.insert(value);
      if (!hidden.contains(value) || !member.ties.empty()) all.writes.push_back(value);
    }
    llvm::append_range(all.notes, member.notes);
    all.work += member.work;
  }
  return all;
}

}  // namespace hlo2cpp
