// Which part of a global array a rank holds.
#ifndef HLO2CPP_RUNTIME_MPI_SHARDS_H_
#define HLO2CPP_RUNTIME_MPI_SHARDS_H_

#include <cstddef>

namespace hlo2cpp::runtime {

// Both are null if the module does not say.
struct Tiling {
  const int* counts;  // Of tiles along each dimension.
  const int* tiles;   // The row-major position of each rank's.
};

// `Array` and `Shard` are the C interface's.
template <typename Array, typename Shard>
Shard ShardOf(const Array& array, const Tiling& tiling, int rank) {
  Shard shard = {};
  shard.num_dims = array.rank;
  int tile = tiling.tiles[rank];
  for (size_t i = array.rank; i-- > 0; tile /= tiling.counts[i]) {
    shard.dims[i] = array.dims[i];
    shard.global_dims[i] = array.dims[i] * tiling.counts[i];
    shard.start[i] = array.dims[i] * (tile % tiling.counts[i]);
  }
  return shard;
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_MPI_SHARDS_H_
