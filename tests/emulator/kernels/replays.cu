// Each scenario repeats a long launch, and prints a checksum of the output after every repeat.
#include <cuda_runtime.h>
#include <initializer_list>
#include <stdio.h>
#include <string.h>

enum { N = 4096, THREADS = 256, BLOCKS = N / THREADS, ROUNDS = 150, REPEATS = 8 };

static __constant__ unsigned factor = 3;

static __device__ unsigned stir(unsigned value) {
  for (int round = 0; round < ROUNDS; round++) value = (value ^ value >> 7) * factor + round;
  return value;
}

static __global__ void map(const unsigned *in, unsigned *out) {
  int i = blockIdx.x * THREADS + threadIdx.x;
  out[i] = stir(in[i]);
}

static __global__ void add_up(const unsigned *in, unsigned *out) {
  atomicAdd(&out[threadIdx.x % 4 * 2], stir(in[blockIdx.x * THREADS + threadIdx.x]));
}

// The first value says where the others are.
static __global__ void follow(const unsigned *in, unsigned *out) {
  int i = blockIdx.x * THREADS + threadIdx.x;
  out[i] = stir(in[in[0] + i % 16]);
}

static __global__ void fetch(cudaTextureObject_t texture, unsigned *out) {
  int i = blockIdx.x * THREADS + threadIdx.x;
  out[i] = stir(tex1Dfetch<unsigned>(texture, i));
}

static __global__ void talk(const unsigned *in, unsigned *out) {
  int i = blockIdx.x * THREADS + threadIdx.x;
  out[i] = stir(in[i]);
  if (i == 0) printf("once more\n");
}

static unsigned *in, *out, *never_written, start[N];
static cudaTextureObject_t texture;
static cudaStream_t other;

static void set_input(int index, unsigned value) {
  cudaMemcpy(in + index, &value, sizeof value, cudaMemcpyHostToDevice);
}

static void launch(const char *name, int repeat) {
  const auto is = [name](const char *wanted) { return strcmp(name, wanted) == 0; };
  const bool is_late = repeat == REPEATS - 2;
  const unsigned five = 5;
  if (is("changes_input") && is_late) set_input(N - 1, 99);
  if (is("changes_constant") && is_late) cudaMemcpyToSymbol(factor, &five, sizeof five);
  if (is("loses_input") && is_late)
    cudaMemcpy(in, never_written, sizeof *in, cudaMemcpyDeviceToDevice);
  if (is("loses_output")) cudaMemcpy(out, never_written, sizeof start, cudaMemcpyDeviceToDevice);
  if (is("races") && is_late) cudaMemsetAsync(in, 0, sizeof *in, other);
  if (is("sums")) cudaMemset(out, 0, sizeof start);
  if (is("moves_on") && repeat == 1) set_input(0, N / 2);
  if ((is("moves_on") || is("fetches")) && is_late) set_input(N / 2, 99);
  if (is("frees_texture") && is_late) cudaDestroyTextureObject(texture);

  if (is("sums") || is("accumulates"))
    add_up<<<BLOCKS, THREADS>>>(in, out);
  else if (is("moves_on"))
    follow<<<BLOCKS, THREADS>>>(in, out);
  else if (is("fetches") || is("frees_texture"))
    fetch<<<BLOCKS, THREADS>>>(texture, out);
  else if (is("prints"))
    talk<<<BLOCKS, THREADS>>>(in, out);
  else
    map<<<BLOCKS, THREADS>>>(in, out);
}

int main(int, char **words) {
  for (unsigned **array : {&in, &out, &never_written}) cudaMalloc(array, sizeof start);
  for (int i = 0; i < N; i++) start[i] = i;
  cudaMemcpy(in, start, sizeof start, cudaMemcpyHostToDevice);
  cudaMemset(out, 0, sizeof start);
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {in, cudaCreateChannelDesc<unsigned>(), sizeof start};
  const cudaTextureDesc reading = {};
  cudaCreateTextureObject(&texture, &resource, &reading, NULL);
  for (int repeat = 0; repeat < REPEATS; repeat++) {
    cudaDeviceSynchronize();
    launch(words[1], repeat);
    cudaMemcpy(start, out, sizeof start, cudaMemcpyDeviceToHost);
    unsigned sum = 0;
    for (unsigned value : start) sum = sum * 31 + value;
    printf("%x\n", sum);
  }
  printf("the end\n");
  cudaDeviceReset();
}
