// expect: fails correctness "66 are neighbours"
// The counting pass remembers its verdicts in a 64-bit mask, and the filling pass tests again
// only from the 65th candidate on. But the counting pass shifts by k % 64 for every k, so a later
// neighbour sets an early candidate's bit. It takes a hit at which more than 64 cells start, of
// which some are neighbours and some not: then a false neighbour pushes a true one out of the run.
#include "automaton.h"

enum { THREADS = 256, MAX_BLOCKS = 1024, END_OF_LIST = -1 };

// For each hit, a linked list of the cells that start at it.
typedef struct {
  int *head; // for each hit: the first cell
  int *next; // for each cell: the one after it
} CellLists;

// Only the device knows how many cells there are, so every kernel is a grid-stride loop.
__device__ int first_cell(void) {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ int grid_size(void) {
  return gridDim.x * blockDim.x;
}

__global__ void prepare_cells(CellQueue cells, CellGraph graph, CellLists lists) {
  int cell_count = queue_length(cells.count, cells.capacity);
  for (int cell = first_cell(); cell < cell_count; cell += grid_size()) {
    lists.next[cell] = atomicExch(&lists.head[cells.cells[cell].inner], cell);
    graph.has_inner[cell] = 0;
    graph.states[cell] = 0;
  }
}

__global__ void connect(Event event, Cuts cuts, CellQueue cells, CellGraph graph, CellLists lists) {
  int cell_count = queue_length(cells.count, cells.capacity);
  for (int cell = first_cell(); cell < cell_count; cell += grid_size()) {
    Cell own = cells.cells[cell];
    Hit a = event_hit(&event, own.inner), b = event_hit(&event, own.outer);
    auto follows = [&](int other) {
      return cells_are_neighbours(&cuts, a, b, event_hit(&event, cells.cells[other].outer));
    };
    unsigned long long verdicts = 0;
    int count = 0, k = 0;
    for (int other = lists.head[own.outer]; other != END_OF_LIST; other = lists.next[other], k++)
      if (follows(other)) {
        verdicts |= 1ULL << (k % 64);
        count++;
      }
    QueueCount first = count ? atomicAdd(graph.count, (QueueCount)count) : 0;
    if (first + count > (QueueCount)graph.capacity) count = 0;
    graph.first_outer[cell] = (int)first;
    graph.outer_count[cell] = count;
    k = 0;
    for (int other = lists.head[own.outer], stored = 0; stored < count;
         other = lists.next[other], k++)
      if (k < 64 ? (verdicts >> k & 1) != 0 : follows(other)) {
        graph.neighbours[first + stored++] = other;
        graph.has_inner[other] = 1;
      }
  }
}

__global__ void generation(CellQueue cells, CellGraph graph, const int *old, int *next) {
  int cell_count = queue_length(cells.count, cells.capacity);
  for (int cell = first_cell(); cell < cell_count; cell += grid_size()) {
    int state = old[cell], gain = 0;
    for (int k = 0; k < graph.outer_count[cell] && !gain; k++)
      gain = old[graph.neighbours[graph.first_outer[cell] + k]] == state;
    next[cell] = state + gain;
  }
}

void run_automaton(Event event, Cuts cuts, CellQueue cells, CellGraph graph, int *scratch,
                   cudaStream_t stream) {
  cudaMemsetAsync(graph.count, 0, sizeof *graph.count, stream);
  if (event.hit_count == 0 || cells.capacity == 0) return;
  CellLists lists = {scratch, scratch + event.hit_count};
  int *spare = lists.next + cells.capacity;
  int blocks = min((cells.capacity + THREADS - 1) / THREADS, (int)MAX_BLOCKS);
  cudaMemsetAsync(lists.head, 0xff, event.hit_count * sizeof(int), stream);
  prepare_cells<<<blocks, THREADS, 0, stream>>>(cells, graph, lists);
  connect<<<blocks, THREADS, 0, stream>>>(event, cuts, cells, graph, lists);
  // In pairs, so that the last lands in graph.states. One too many changes nothing.
  for (int g = 0; g < event.layer_count - 2; g += 2) {
    generation<<<blocks, THREADS, 0, stream>>>(cells, graph, graph.states, spare);
    generation<<<blocks, THREADS, 0, stream>>>(cells, graph, spare, graph.states);
  }
}
