// expect: fails correctness "one root"
// The thread that takes the queue's last slot stops, one ticket too early. If only that
// thread had tracks left (one root with more tracks than the capacity, or a queue that is one short
// and ends in a branching root), the count equals the capacity, and the overflow is not reported.
#include "ca_tracker.h"

enum { THREADS = 128 };

__global__ void search(Event event, Cuts cuts, CellQueue cells, CellGraph graph,
                       CandidateQueue tracks) {
  if (*graph.count > (QueueCount)graph.capacity) return;
  int cell_count = queue_length(cells.count, cells.capacity);
  for (int root = blockIdx.x * blockDim.x + threadIdx.x; root < cell_count;
       root += gridDim.x * blockDim.x) {
    if (graph.has_inner[root] || graph.states[root] < cuts.min_hits - 2) continue;
    int at[MAX_LAYERS], tried[MAX_LAYERS], hits[MAX_LAYERS], root_state = graph.states[root];
    at[0] = root;
    tried[0] = 0;
    hits[0] = cells.cells[root].inner;
    hits[1] = cells.cells[root].outer;
    for (int depth = 0; depth >= 0;) {
      int cell = at[depth];
      if (depth == root_state) {
        QueueCount slot = atomicAdd(tracks.count, 1ULL);
        if (slot < (QueueCount)tracks.capacity) {
          tracks.candidates[slot].hit_count = depth + 2;
          for (int k = 0; k < depth + 2; k++) tracks.candidates[slot].hits[k] = hits[k];
        }
        if (slot + 1 >= (QueueCount)tracks.capacity) return; // the queue is full now
      }
      if (depth == root_state || tried[depth] == graph.outer_count[cell]) {
        depth--;
        continue;
      }
      int other = graph.neighbours[graph.first_outer[cell] + tried[depth]++];
      int hit = cells.cells[other].outer;
      if (graph.states[other] != root_state - depth - 1) continue;
      if (!path_continues(&event, &cuts, hits, depth + 2, hit)) continue;
      depth++;
      at[depth] = other;
      tried[depth] = 0;
      hits[depth + 1] = hit;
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
