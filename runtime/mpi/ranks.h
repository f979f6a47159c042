// The communicators of an instance that is one of several MPI ranks, and how the ranks agree on
// whether they have all made theirs.
#ifndef HLO2CPP_RUNTIME_MPI_RANKS_H_
#define HLO2CPP_RUNTIME_MPI_RANKS_H_

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <cstdio>

#include "runtime/message.h"

namespace hlo2cpp::runtime {

// Who sends to whom.
struct Route {
  enum Kind : uint8_t { kGather, kAllToAll, kPermute };

  Kind kind;
  int groups;
  int width;         // Of a group. Those of a permutation are a source and a target.
  const int* ranks;  // Group by group, with -1 filling a short one. Equal lists are one array.
};

// This rank's part in a route.
struct Link {
  MPI_Comm communicator;
  Route::Kind kind;
  bool owns_communicator;
  int width;
  int members;   // Of its own group,
  int position;  // and its place in that.
  int source;    // These two are of a permutation, and may be MPI_PROC_NULL.
  int target;
};

inline bool IsMpiRunning() {
  int has_started = 0, has_ended = 0;
  MPI_Initialized(&has_started);
  MPI_Finalized(&has_ended);
  return has_started != 0 && has_ended == 0;
}

template <size_t kRoutes>
class Ranks {
 public:
  // Every rank calls it. It takes over `all`, which is a duplicate of the caller's communicator.
  Ranks(MPI_Comm all, const Route* routes) : all_(all) {
    MPI_Comm_rank(all_, &rank_);
    for (size_t i = 0; i != kRoutes; ++i) Connect(routes, i);
  }

  ~Ranks() {
    if (!IsMpiRunning()) return;  // MPI_Finalize has freed them.
    for (size_t i = 0; i != kRoutes; ++i) {
      if (links_[i].owns_communicator) MPI_Comm_free(&links_[i].communicator);
    }
    MPI_Comm_free(&all_);
  }

  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;

  int rank() const { return rank_; }
  const Link& link(size_t route) const { return links_[route]; }

  // Ends every rank. Nothing less reaches those that are waiting in a transfer.
  void Abort(const char* model, const char* reason) const {
    std::fprintf(stderr, "%s: rank %d ends the job: %s\n", model, rank_, reason);
    MPI_Abort(all_, 1);
  }

 private:
  void Connect(const Route* routes, size_t number) {
    const Route& route = routes[number];
    Link& link = links_[number];
    link = {all_, route.kind, false, route.width, 0, 0, MPI_PROC_NULL, MPI_PROC_NULL};
    int group = 0;
    for (int i = 0; i < route.groups * route.width; ++i) {
      if (route.ranks[i] != rank_) continue;
      group = i / route.width;
      link.position = i % route.width;
      if (route.kind != Route::kPermute) continue;
      (link.position == 0 ? link.target : link.source) = route.ranks[i ^ 1];
    }
    if (route.kind == Route::kPermute) return;
    size_t first = 0;
    while (routes[first].kind == Route::kPermute || routes[first].ranks != route.ranks ||
           routes[first].width != route.width) {
      ++first;
    }
    link.communicator = links_[first].communicator;
    link.owns_communicator = first == number;
    if (link.owns_communicator) MPI_Comm_split(all_, group, link.position, &link.communicator);
    MPI_Comm_size(link.communicator, &link.members);
  }

  MPI_Comm all_;
  int rank_ = 0;
  Link links_[kRoutes + 1] = {};
};

enum class Agreement : uint8_t { kAllSucceeded, kDifferentModules, kOneFailed };

// Every rank calls it, whatever has gone wrong, so that none waits for one that has given up.
// `failure` says why this rank has no instance, or is empty. Models of every shape send the same
// messages here.
inline Agreement Agree(MPI_Comm all, uint64_t fingerprint, const char* failure, Message& error) {
  int rank = 0, size = 0;
  MPI_Comm_rank(all, &rank);
  MPI_Comm_size(all, &size);
  uint64_t first_fingerprint = fingerprint;
  MPI_Bcast(&first_fingerprint, 1, MPI_UINT64_T, 0, all);
  int first[2] = {fingerprint != first_fingerprint ? rank : size, *failure != '\0' ? rank : size};
  MPI_Allreduce(MPI_IN_PLACE, first, 2, MPI_INT, MPI_MIN, all);
  const auto [stranger, failed] = first;
  if (stranger != size) {
    (error << "ranks 0 and ").Signed(stranger)
        << " were built from different modules, or with different options";
    return Agreement::kDifferentModules;
  }
  if (failed == size) return Agreement::kAllSucceeded;
  char cause[256] = {};
  Message(cause, sizeof(cause)) << failure;
  MPI_Bcast(cause, sizeof(cause), MPI_CHAR, failed, all);
  (error << "rank ").Signed(failed) << " could not make its instance: " << cause;
  return Agreement::kOneFailed;
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_MPI_RANKS_H_
