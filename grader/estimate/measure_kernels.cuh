// The micro-benchmarks of what happens inside kernels. Each does one thing, and so much of it that
// nothing else counts.
#include "common/stopwatch.h"
#include "emulator/trace/card.h"
#include "grader/estimate/multiply_add.cuh"

#include <mma.h>

enum { REPEATS = 7, THREADS = 256, LINE_WORDS = 32 };

// By the host's clock, with the wait, as answers are timed.
template <class Work> static double median_ns(Work work) {
  return 1e6 * median_ms(REPEATS, true, work);
}

// The time for one of `count` rounds. The difference of two runs leaves out the launch.
template <class Work> static double round_ns(int count, Work work) {
  double longer = median_ns([=] { work(2 * count); }), shorter = median_ns([=] { work(count); });
  return std::max(longer - shorter, longer / 8) / count;
}

static __device__ unsigned thread_number() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void nothing() {}

__global__ void count_cycles(int cycles) {
  for (long long began = clock64(); clock64() - began < cycles;) continue;
}

__global__ void multiply_tiles(int rounds, float *out) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> sums[4];
  fill_fragment(a, __float2half(0.5F));
  fill_fragment(b, __float2half(0.25F));
  for (int i = 0; i < 4; i++) fill_fragment(sums[i], (float)i);
  for (int round = 0; round < rounds; round++)
    for (int i = 0; i < 4; i++) mma_sync(sums[i], a, b, sums[i]);
  for (int i = 0; i < 4; i++)
    if (sums[i].x[0] < 0) store_matrix_sync(out, sums[i], 16, mem_row_major);
}

typedef enum { LOADS, STORES, ATOMICS } Traffic;

// Neighbouring threads are `stride` words apart, in an array of `mask` + 1 words.
template <Traffic traffic, class Word>
__global__ void go_over(Word *words, unsigned mask, unsigned stride, int rounds) {
  Word total = 0;
#pragma unroll 8
  for (int round = 0; round < rounds; round++) {
    Word *word = words + ((thread_number() + round * 33333U * LINE_WORDS) * stride & mask);
    if (traffic == LOADS) total += __ldcg(word);
    if (traffic == STORES) *word = (Word)round;
    if (traffic == ATOMICS) atomicAdd(word, (Word)1);
  }
  if (total == (Word)0.5 + 12345) *words = total;
}

// Each line names another that is far away, and the chain visits all of them.
__global__ void link_lines(unsigned *words, unsigned lines) {
  unsigned line = thread_number();
  if (line < lines) words[line * LINE_WORDS] = (line * 5 + 12347) % lines * LINE_WORDS;
}

// The next launch goes on where this one ends, and so finds no line that this one has fetched.
__global__ void follow_links(unsigned *words, int steps) {
  unsigned at = words[1];
  for (int step = 0; step < steps; step++) at = words[at];
  words[1] = at;
}

static double latency_ns(unsigned *words, size_t bytes, int steps) {
  unsigned lines = bytes / sizeof *words / LINE_WORDS;
  CUDA_CHECK(cudaMemset(words, 0, 2 * sizeof *words));
  link_lines<<<lines / THREADS + 1, THREADS>>>(words, lines);
  return round_ns(steps, [=](int count) { follow_links<<<1, 1>>>(words, count); });
}

static size_t power_of_two_below(double limit) {
  size_t power = 1;
  while (2.0 * (double)power <= limit) power *= 2;
  return power;
}

static void measure_arithmetic(CardConstants *card, char *memory, int work) {
  int blocks = (int)card->multiprocessors * std::max(1, work / 512);
  double threads = (double)blocks * THREADS;
  card->cycles_per_ns = 1 / round_ns(256 * work, [](int count) { count_cycles<<<1, 1>>>(count); });
  card->float_rate = threads * CHAINS * CHAINS / round_ns(work / 4 + 1, [=](int count) {
                       multiply_add<CHAINS><<<blocks, THREADS>>>(count, 0.999F, (float *)memory);
                     });
  card->double_rate = threads * CHAINS * CHAINS / round_ns(work / 16 + 1, [=](int count) {
                        multiply_add<CHAINS><<<blocks, THREADS>>>(count, 0.999, (double *)memory);
                      });
  card->tensor_rate = threads / 32 * 4 * 4096 / round_ns(work / 8 + 1, [=](int count) {
                        multiply_tiles<<<blocks, THREADS>>>(count, (float *)memory);
                      });
}

// The time for one thread's access, with the whole card at work.
template <Traffic traffic, class Word>
static double access_ns(char *memory, size_t bytes, unsigned stride, int blocks, int threads,
                        int rounds) {
  return round_ns(rounds,
                  [=](int count) {
                    go_over<traffic><<<blocks, threads>>>((Word *)memory, bytes / sizeof(Word) - 1,
                                                          stride, count);
                  }) /
         blocks / threads;
}

static void measure_memory(CardConstants *card, char *memory, size_t bytes, int work) {
  int blocks = (int)card->multiprocessors * std::max(1, work / 512), rounds = work / 64 + 1;
  size_t cached = std::min(power_of_two_below(card->l2_bytes / 4), bytes);
  card->memory_rate =
      2.0 * (double)bytes / round_ns(1, [=](int count) {
        while (count--)
          CUDA_CHECK(cudaMemcpyAsync(memory + bytes, memory, bytes, cudaMemcpyDefault));
      });
  card->l2_rate = 4 / access_ns<LOADS, int>(memory, cached, 1, blocks, THREADS, 8 * rounds);
  card->l2_load_ns = access_ns<LOADS, int>(memory, cached, LINE_WORDS + 8, blocks, THREADS, rounds);
  card->l2_store_ns =
      access_ns<STORES, int>(memory, cached, LINE_WORDS + 8, blocks, THREADS, rounds);
  card->spread_atomic_ns =
      access_ns<ATOMICS, int>(memory, cached, LINE_WORDS + 8, blocks, THREADS, rounds);
  // The compiler would have one lane add for a whole warp.
  card->atomic_ns = access_ns<ATOMICS, int>(memory, cached, 0, blocks, 1, 8 * rounds);
  card->float_atomic_ns = access_ns<ATOMICS, float>(memory, cached, 0, blocks, 1, 8 * rounds);
  card->l1_latency_ns = latency_ns((unsigned *)memory, 8 << 10, work);
  card->l2_latency_ns = latency_ns((unsigned *)memory, cached / 4, 4 * work);
  card->memory_latency_ns = latency_ns((unsigned *)memory, 2 * bytes, work);
}

static void measure_blocks(CardConstants *card, int work) {
  card->block_start_ns = round_ns(64 * work, [](int count) { nothing<<<count, 32>>>(); });
  // With so much shared memory, an SM holds only one block at a time.
  int bytes = (int)(card->shared_bytes * 0.6), multiprocessors = (int)card->multiprocessors;
  CUDA_CHECK(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  card->block_gap_ns = round_ns(
      work / 8 + 1, [=](int count) { nothing<<<count * multiprocessors, THREADS, bytes>>>(); });
}
