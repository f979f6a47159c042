// Moves arrays between ranks. A message is memory of the run's that MPI works on from a start to
// its finish: two requests, then a row for each member that is received from, then any rows to
// send. A row holds a part of each of the arrays, which have these `bytes` in it.
#ifndef HLO2CPP_RUNTIME_MPI_TRANSFERS_H_
#define HLO2CPP_RUNTIME_MPI_TRANSFERS_H_

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>

#include "runtime/mpi/ranks.h"
#include "runtime/workers.h"

namespace hlo2cpp::runtime {

inline constexpr size_t kRequestBytes = 64;

inline size_t RowBytes(std::initializer_list<size_t> bytes) {
  size_t sum = 0;
  for (const size_t each : bytes) sum += each;
  return sum;
}

inline size_t ReceivedRows(const Link& link) {
  return link.kind == Route::kPermute ? 1 : static_cast<size_t>(link.width);
}

inline void GetRank(const Workers& /*workers*/, int rank, uint32_t* result,
                    std::byte* /*scratch*/) {
  const auto number = static_cast<uint32_t>(rank);
  std::memcpy(result, &number, sizeof(number));
}

// Unless work is `overlapped` with it, a collective blocks, since MPI has better algorithms for
// those. Every rank starts its transfers in one order, so they need no tags.
inline void StartTransfer(const Workers& /*workers*/, const Link& link,
                          std::initializer_list<size_t> bytes, bool overlapped,
                          std::initializer_list<const void*> arrays, uint8_t* message,
                          std::byte* /*scratch*/) {
  const size_t row_bytes = RowBytes(bytes);
  uint8_t* received = message + kRequestBytes;
  uint8_t* sent =
      received + row_bytes * (link.kind == Route::kGather ? static_cast<size_t>(link.position)
                                                          : ReceivedRows(link));
  uint8_t* next = sent;
  for (size_t row = 0; row < (link.kind == Route::kAllToAll ? ReceivedRows(link) : 1); ++row) {
    const void* const* array = arrays.begin();
    for (const size_t part : bytes) {
      std::memcpy(next, static_cast<const uint8_t*>(*array++) + row * part, part);
      next += part;
    }
  }
  const int count = static_cast<int>(row_bytes);
  MPI_Comm group = link.communicator;
  MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  if (link.kind == Route::kPermute) {
    MPI_Irecv(received, count, MPI_BYTE, link.source, 0, group, &requests[0]);
    MPI_Isend(sent, count, MPI_BYTE, link.target, 0, group, &requests[1]);
  } else if (link.kind == Route::kAllToAll && overlapped) {
    MPI_Ialltoall(sent, count, MPI_BYTE, received, count, MPI_BYTE, group, requests);
  } else if (link.kind == Route::kAllToAll) {
    MPI_Alltoall(sent, count, MPI_BYTE, received, count, MPI_BYTE, group);
  } else if (overlapped) {
    MPI_Iallgather(MPI_IN_PLACE, 0, MPI_BYTE, received, count, MPI_BYTE, group, requests);
  } else {
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, received, count, MPI_BYTE, group);
  }
  static_assert(sizeof(requests) <= kRequestBytes);
  std::memcpy(message, requests, sizeof(requests));
}

inline void FinishInto(const Link& link, std::initializer_list<size_t> bytes,
                       const uint8_t* message, void* const* arrays) {
  MPI_Request requests[2];
  MPI_Status statuses[2];
  std::memcpy(requests, message, sizeof(requests));
  MPI_Waitall(2, requests, statuses);
  const auto arrived = static_cast<size_t>(
      link.kind != Route::kPermute ? link.members : (link.source != MPI_PROC_NULL ? 1 : 0));
  const uint8_t* next = message + kRequestBytes;
  for (size_t row = 0; row < ReceivedRows(link); ++row) {
    void* const* array = arrays;
    for (const size_t part : bytes) {
      uint8_t* to = static_cast<uint8_t*>(*array++) + row * part;
      row < arrived ? std::memcpy(to, next, part) : std::memset(to, 0, part);
      next += part;
    }
  }
}

// The results are followed by a routine's scratch, which is not used.
template <typename... Pointers>
void FinishTransfer(const Workers& /*workers*/, const Link& link,
                    std::initializer_list<size_t> bytes, const uint8_t* message,
                    Pointers... results) {
  void* const arrays[] = {results...};
  FinishInto(link, bytes, message, arrays);
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_MPI_TRANSFERS_H_
