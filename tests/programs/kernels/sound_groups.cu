// Cooperative groups.
#include "expect.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>

namespace cg = cooperative_groups;

__device__ int sum_in(cg::thread_group group, int *cells, int value) {
  int rank = group.thread_rank();
  for (int step = group.size() / 2; step; step /= 2) {
    cells[rank] = value;
    group.sync();
    if (rank < step) value += cells[rank + step];
    group.sync();
  }
  return value;
}

__global__ void any_group() {
  __shared__ int cells[64];
  cg::thread_block block = cg::this_thread_block();
  int rank = block.thread_rank(), sum = sum_in(block, cells, rank);
  EXPECT(rank == threadIdx.y * 16 + threadIdx.x && block.group_index().x == blockIdx.x);
  EXPECT(rank || sum == 2016);
  cg::sync(block);
  sum = sum_in(cg::tiled_partition<16>(block), cells + rank / 16 * 16, 1);
  EXPECT(rank % 16 || sum == 16);
  block.sync();
  sum = sum_in(cg::tiled_partition(block, 8), cells + rank / 8 * 8, 2);
  EXPECT(rank % 8 || sum == 16);
  EXPECT(cg::this_grid().thread_rank() == blockIdx.x * 64 + rank);
}

struct Pair {
  double weight;
  short index;
};

__global__ void tiles() {
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  cg::thread_block_tile<8> tile = cg::tiled_partition<8>(warp);
  int t = threadIdx.x, rank = tile.thread_rank(), first = t - rank;
  EXPECT(rank == t % 8 && warp.meta_group_rank() == t / 32 && tile.meta_group_size() == 4);
  EXPECT(tile.shfl(t, 2) == first + 2);
  EXPECT(tile.shfl_down(t, 3) == t + (rank < 5 ? 3 : 0));
  EXPECT(tile.shfl_up(t, 1) == t - (rank > 0));
  EXPECT(tile.shfl_xor(Pair{0.5 * t, (short)t}, 1).weight == 0.5 * (t ^ 1));
  EXPECT(tile.ballot(rank % 2) == 0xaa);
  EXPECT(tile.any(t == 9) == (first == 8));
  EXPECT(cg::reduce(tile, t, cg::plus<int>()) == 8 * first + 28);
  EXPECT(cg::reduce(warp, 1.0f * t, cg::greater<float>()) == (t | 31));
  EXPECT(cg::inclusive_scan(tile, 2) == 2 * rank + 2);
  EXPECT(cg::exclusive_scan(warp, 1) == t % 32);
}

__global__ void scattered_lanes() {
  int t = threadIdx.x;
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  cg::coalesced_group third = cg::labeled_partition(warp, t % 3);
  EXPECT(third.thread_rank() == t / 3 && third.size() == (t % 3 == 2 ? 10 : 11));
  EXPECT(third.shfl(t, 4) == 12 + t % 3);
  EXPECT(third.ballot(t < 6) == 3);
  EXPECT(cg::reduce(third, t, cg::less<int>()) == t % 3);
  EXPECT(cg::binary_partition(warp, t < 5).size() == (t < 5 ? 5 : 27));
  if (t % 2) return;
  cg::coalesced_group active = cg::coalesced_threads();
  EXPECT(cg::reduce(active, 1, cg::plus<int>()) == active.size());
}

__global__ void wide_tiles() {
  __shared__ cg::block_tile_memory<256> room;
  __shared__ int cells[256];
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block(room));
  const int t = threadIdx.x, rank = tile.thread_rank(), first = t - rank;
  EXPECT(rank == t % 64 && tile.meta_group_rank() == t / 64 && tile.meta_group_size() == 4);
  cells[t] = t;
  tile.sync();
  EXPECT(cells[t ^ 32] == (t ^ 32));
  EXPECT(cg::reduce(tile, t, cg::plus<int>()) == 64 * first + 2016);
  EXPECT(cg::exclusive_scan(tile, 3) == 3 * rank && tile.shfl(t, 40) == first + 40);
  EXPECT(tile.any(t == 100) == (first == 64) && tile.all(t != 100) == (first != 64));
}

template <unsigned Size> __global__ void updates(int *cells) {
  const auto tile = cg::tiled_partition<Size>(cg::this_thread_block());
  const int rank = tile.thread_rank();
  cuda::atomic_ref<int, cuda::thread_scope_device> slots(cells[0]), total(cells[1]), most(cells[2]);
  const int slot = cg::exclusive_scan_update(tile, slots, 2);
  EXPECT(slot - tile.shfl(slot, 0) == 2 * rank && tile.shfl(slot, 0) % (2 * Size) == 0);
  const int end = cg::inclusive_scan_update(tile, total, 1);
  EXPECT((end - rank - 1) % Size == 0);
  cg::reduce_update_async(tile, most, int(slot), cg::greater<int>());
  if (blockIdx.x == 0 && tile.meta_group_rank() == 0)
    cg::reduce_store_async(tile, &cells[3], int(rank), cg::plus<int>());
}

template <unsigned Size> static void try_updates() {
  int *cells = zeros<int>(4);
  updates<Size><<<2, 128>>>(cells);
  cudaDeviceSynchronize();
  EXPECT(cells[0] == 512 && cells[1] == 256 && cells[2] == 510);
  EXPECT(cells[3] == Size * (Size - 1) / 2);
}

int main() {
  try_updates<8>();
  try_updates<32>();
  any_group<<<2, dim3(16, 4)>>>();
  tiles<<<1, 64>>>();
  scattered_lanes<<<1, 32>>>();
  wide_tiles<<<2, 256>>>();
  return finish();
}
