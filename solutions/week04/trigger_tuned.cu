// trigger, tuned. A sector has little work, so what counts is the longest chain of steps that one
// warp takes in turn. docs/tuning.md says how the gains were measured.
//
// 1. A block has 512 threads, so that each phase is one or two rounds. Gain: 9%.
// 2. Each hit has a list of the cells that start at it. In the plain solution a thread goes through
//    all cells, and the lanes of a warp come upon theirs at different times, so they take turns at
//    the costly test. Here they all make it together. Gain: 3.0 times.
#include "sector_memory.h"
#include "trigger.h"

enum { THREADS = SECTOR_CELLS, END_OF_LIST = -1 };

struct Lists {
  int head[SECTOR_HITS], next[SECTOR_CELLS];
};

__device__ void gather_hits(SectorMemory *memory, Lists *lists, const PacketHeader *packet) {
  Sector sector = sector_at(blockIdx.x);
  for (int i = threadIdx.x; i < packet->hit_count; i += THREADS) {
    Hit hit = packet_hit(packet, i);
    if (!sector_has(&sector, hit)) continue;
    int slot = atomicAdd(&memory->hit_count, 1);
    if (slot >= SECTOR_HITS) continue;
    sector_put(memory, slot, hit, i);
    lists->head[slot] = END_OF_LIST;
  }
}

__device__ void make_cells(SectorMemory *memory, Lists *lists, const Cuts *cuts) {
  unsigned count = memory->hit_count;
  for (unsigned pair = threadIdx.x; pair < count * count; pair += THREADS) {
    int inner = pair / count, outer = pair % count;
    int apart = memory->layer[outer] - memory->layer[inner];
    if (apart < 1 || apart > cuts->layer_reach) continue;
    if (!hits_make_cell(cuts, sector_hit(memory, inner), sector_hit(memory, outer))) continue;
    int cell = atomicAdd(&memory->cell_count, 1);
    if (cell >= SECTOR_CELLS) continue;
    sector_put_cell(memory, cell, inner, outer);
    lists->next[cell] = atomicExch(&lists->head[inner], cell);
  }
}

// Returns false if the cell has too many neighbours.
__device__ bool connect(SectorMemory *memory, const Lists *lists, const Cuts *cuts, int cell) {
  Cell pair = memory->cells[cell];
  Hit a = sector_hit(memory, pair.inner), b = sector_hit(memory, pair.outer);
  int count = 0;
  for (int other = lists->head[pair.outer]; other != END_OF_LIST; other = lists->next[other]) {
    if (!cells_are_neighbours(cuts, a, b, sector_hit(memory, memory->cells[other].outer))) continue;
    if (count == CELL_NEIGHBOURS) return false;
    memory->neighbours[cell * CELL_NEIGHBOURS + count++] = other;
    atomicExch(&memory->has_inner[other], 1);
  }
  memory->outer_count[cell] = count;
  return true;
}

// Every return here depends on what all threads see alike, so none is left at a barrier.
__device__ PacketStatus find_in_sector(const PacketHeader *packet, const Cuts *cuts,
                                       CandidateQueue tracks) {
  __shared__ SectorMemory memory;
  __shared__ Lists lists;
  if (threadIdx.x == 0) memory.hit_count = memory.cell_count = 0;
  __syncthreads();
  gather_hits(&memory, &lists, packet);
  __syncthreads();
  if (memory.hit_count > SECTOR_HITS) return PACKET_TOO_CROWDED;
  make_cells(&memory, &lists, cuts);
  __syncthreads();
  if (memory.cell_count > SECTOR_CELLS) return PACKET_TOO_CROWDED;

  // There is a thread for each cell, so a gain can wait in a register.
  int cell = threadIdx.x;
  bool has_cell = cell < memory.cell_count;
  if (__syncthreads_or(has_cell && !connect(&memory, &lists, cuts, cell)))
    return PACKET_TOO_CROWDED;
  for (int generation = 0; generation < packet->layer_count - 2; generation++) {
    bool gains = has_cell && sector_cell_gains(&memory, cell);
    if (!__syncthreads_or(gains)) break;
    if (gains) memory.states[cell]++;
    __syncthreads();
  }
  if (has_cell) sector_queue_tracks(&memory, cuts, cell, tracks);
  return PACKET_OK;
}

__global__ void __launch_bounds__(THREADS)
    trigger_kernel(const PacketHeader *packet, int bytes, Cuts cuts, CandidateQueue tracks,
                   int *status) {
  PacketStatus outcome = packet_check(packet, bytes);
  if (outcome == PACKET_OK) outcome = find_in_sector(packet, &cuts, tracks);
  if (outcome != PACKET_OK && threadIdx.x == 0) atomicExch(status, outcome);
}

void trigger(const PacketHeader *packet, int bytes, Cuts cuts, CandidateQueue tracks, int *status,
             cudaStream_t stream) {
  cudaMemsetAsync(tracks.count, 0, sizeof *tracks.count, stream);
  cudaMemsetAsync(status, PACKET_OK, sizeof *status, stream);
  trigger_kernel<<<SECTORS, THREADS, 0, stream>>>(packet, bytes, cuts, tracks, status);
}
