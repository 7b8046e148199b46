// expect: fails correctness "over 4,096 tracks"
// The search pushes all of a cell's ways on at once, onto a stack of 320, and drops what does
// not fit. A cell may have thousands of neighbours (or each of 14 cells in a row 25), and then
// tracks are lost although the queue has room.
#include "ca_tracker.h"

enum { THREADS = 128, PENDING = 320 };

__global__ void search(Event event, Cuts cuts, CellQueue cells, CellGraph graph,
                       CandidateQueue tracks) {
  if (*graph.count > (QueueCount)graph.capacity) return;
  int cell_count = queue_length(cells.count, cells.capacity);
  for (int root = blockIdx.x * blockDim.x + threadIdx.x; root < cell_count;
       root += gridDim.x * blockDim.x) {
    if (graph.has_inner[root] || graph.states[root] < cuts.min_hits - 2) continue;
    int pending[PENDING], top = 0, hits[MAX_LAYERS], root_state = graph.states[root];
    hits[0] = cells.cells[root].inner;
    pending[top++] = root;
    while (top > 0) {
      int cell = pending[--top], state = graph.states[cell], count = root_state - state + 2;
      hits[count - 1] = cells.cells[cell].outer;
      if (state == 0) {
        QueueCount slot = atomicAdd(tracks.count, 1ULL);
        if (slot >= (QueueCount)tracks.capacity) return;
        tracks.candidates[slot].hit_count = count;
        for (int k = 0; k < count; k++) tracks.candidates[slot].hits[k] = hits[k];
        continue;
      }
      for (int k = 0; k < graph.outer_count[cell] && top < PENDING; k++) {
        int other = graph.neighbours[graph.first_outer[cell] + k];
        if (graph.states[other] == state - 1 &&
            path_continues(&event, &cuts, hits, count, cells.cells[other].outer))
          pending[top++] = other;
      }
    }
  }
}

void find_tracks(Event event, Cuts cuts, CellQueue cells, CellGraph graph, CandidateQueue tracks,
                 cudaStream_t stream) {
  cudaMemsetAsync(tracks.count, 0, sizeof *tracks.count, stream);
  if (cells.capacity == 0) return;
  int blocks = min((cells.capacity + THREADS - 1) / THREADS, 2048);
  search<<<blocks, THREADS, 0, stream>>>(event, cuts, cells, graph, tracks);
}
