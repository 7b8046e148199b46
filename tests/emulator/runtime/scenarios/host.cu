// What host code does to CUDA's memory.
#include "scenario.h"

#include <algorithm>
#include <atomic>
#include <emulator/hooks.h>
#include <vector>

struct Padded {
  int key;
  double value;
};

struct Holder {
  int *items;
};

__device__ int counter;
__managed__ int flag;

__global__ void fill_padded(Padded *out) {
  out[threadIdx.x].key = threadIdx.x * 37 % 101;
  out[threadIdx.x].value = threadIdx.x;
}
__global__ void raise_flag() {
  flag = 1;
}
__global__ void even_only(int *out) {
  out[2 * threadIdx.x] = 1;
}

SCENARIO(device_pointer_read) {
  printf("before the crash\n");
  // expect: device-pointer-on-host: reads byte 12
  sink = (fixed ? managed : device)[3];
}

SCENARIO(named_device_pointer_written) {
  emulator_name_allocation(device, "hits", sizeof(int));
  // expect: device-pointer-on-host: writes hits[200]
  (fixed ? pinned : device)[200] = 1;
}

SCENARIO(member_array_overrun) {
  struct {
    int sizes[3], total;
  } volatile box = {};
  sink = fixed ? 2 : 3;
  // expect: out-of-bounds: uses the index 3 in an array
  box.sizes[sink] = 1;
}

SCENARIO(heap_block_overrun) {
  sink = 10;
  volatile int *values = (int *)calloc(sink, sizeof(int));
  values = (int *)realloc((void *)values, 2 * sink * sizeof(int));
  values[fixed ? 2 * sink - 1 : 2 * sink] = 1;
  // expect: out-of-bounds: releases 80 bytes
  free((void *)values);
}

SCENARIO(device_pointer_in_memcpy) {
  sink = BYTES;
  // expect: device-pointer-on-host: device memory
  memcpy(pinned, fixed ? managed : device, sink);
}

SCENARIO(device_pointer_inside_libc) {
  // expect: device-pointer-on-host: only the device
  sink = atoi((char *)(fixed ? managed : device));
}

SCENARIO(deep_copy_into_device_struct) {
  Holder *holder = fixed ? (Holder *)managed : (Holder *)device;
  // expect: device-pointer-on-host: cudaMalloc at
  cudaMalloc(&holder->items, BYTES);
}

SCENARIO(device_variable_on_host) {
  // expect: device-pointer-on-host: counter
  if (!fixed) sink = counter;
}

SCENARIO(managed_after_free) {
  if (!fixed) cudaFree(managed);
  // expect: use-after-free: managed memory
  sink = managed[0];
}

SCENARIO(past_pinned_end) {
  sink = fixed ? N : N + 2;
  // expect: out-of-bounds: from byte 1,024 on
  for (int i = 0, n = sink; i < n; i++) pinned[i] = i;
}

SCENARIO(far_before_managed) {
  // expect: out-of-bounds: 400,000,000 bytes before
  sink = managed[fixed ? 0 : -100000000];
}

SCENARIO(tail_never_written) {
  int *out = device_buffer(N), result[N];
  number<<<1, fixed ? N : N - 1>>>(out);
  cudaMemcpy(result, out, BYTES, DOWN);
  // expect: uninitialised-read: byte 1,020
  sink = result[N - 1];
}

SCENARIO(unwritten_result_compared) {
  int *out = device_buffer(N);
  number<<<1, N - !fixed>>>(out + !fixed);
  cudaMemcpy(pinned, out, BYTES, DOWN);
  // expect: uninitialised-read: byte 0
  sink = memcmp(pinned, managed, BYTES);
}

SCENARIO(managed_taken_for_zero) {
  cudaMallocManaged(&managed, BYTES);
  number<<<1, fixed ? N : N / 2>>>(managed);
  cudaDeviceSynchronize();
  // expect: uninitialised-read: managed memory
  sink = managed[N - 5];
}

SCENARIO(pinned_uploaded_unfilled) {
  cudaMallocHost(&pinned, BYTES);
  for (int i = 0; i < (fixed ? N : N / 2); i++) pinned[i] = i;
  cudaMemcpy(device, pinned, BYTES, UP);
  cudaMemcpy(managed, device, BYTES, DOWN);
  // expect: uninitialised-read: as cudaMemcpy at line
  sink = managed[N - 1];
}

SCENARIO(unused_tail_downloaded) {
  int *out = device_buffer(N);
  std::vector<int> result(N);
  number<<<1, 10>>>(out);
  cudaMemcpy(result.data(), out, BYTES, DOWN);
  const std::vector<int> kept = result;
  for (int i = 0; i < 10; i++) sink = kept[i] + result[i];
}

SCENARIO(padded_structs_sorted) {
  Padded *out = device_buffer<Padded>(100), result[100];
  fill_padded<<<1, 100>>>(out);
  cudaMemcpy(result, out, sizeof result, DOWN);
  std::sort(result, result + 100, [](Padded left, Padded right) { return left.key < right.key; });
  sink = result[5].key;
}

struct Crossing {
  int valid;
  float x, y, z;
};

__global__ void cross(Crossing *out) {
  out[threadIdx.x].valid = threadIdx.x % 3 == 0;
  if (threadIdx.x % 3 == 0) out[threadIdx.x] = {1, 2, 3, 4};
}

SCENARIO(structs_with_unset_fields_copied) {
  Crossing *out = device_buffer<Crossing>(64);
  std::vector<Crossing> all(64);
  cross<<<1, 64>>>(out);
  cudaMemcpy(all.data(), out, 64 * sizeof *out, DOWN);
  for (const Crossing crossing : all) {
    sink = 0;
    if (crossing.valid) sink = crossing.x + crossing.z > 0;
  }
}

SCENARIO(struct_copied_before_wait) {
  cudaMemcpyAsync(pinned, device, BYTES, DOWN, a);
  if (fixed) cudaStreamSynchronize(a);
  // expect: host-race: byte 32
  *(Crossing *)managed = ((Crossing *)pinned)[2];
}

SCENARIO(pinned_filled_by_libc) {
  cudaMallocHost(&pinned, BYTES);
  cudaMallocManaged(&managed, BYTES);
  snprintf((char *)pinned, BYTES, "%*d", BYTES - 1, 1);
  snprintf((char *)managed, BYTES, "%*d", BYTES - 1, 1);
  cudaMemcpy(device, pinned, BYTES, UP);
  increment<<<1, N>>>(device);
  increment<<<1, N>>>(managed);
}

SCENARIO(managed_read_before_wait) {
  number<<<1, N>>>(managed);
  if (fixed) cudaDeviceSynchronize();
  // expect: host-race: kernel number
  sink = managed[7];
  sink = managed[8];
}

SCENARIO(managed_variable_read_before_wait) {
  raise_flag<<<1, 1>>>();
  if (fixed) cudaStreamSynchronize(0);
  // expect: host-race: flag
  sink = flag;
}

SCENARIO(refilled_during_upload) {
  cudaMemcpyAsync(device, pinned, BYTES, UP, a);
  cudaEventRecord(event, a);
  if (fixed) cudaEventSynchronize(event);
  // expect: host-race: may still be reading
  for (int i = 0; i < N; i++) pinned[i] = 0;
}

SCENARIO(waited_for_the_wrong_stream) {
  cudaMemcpyAsync(pinned, device, BYTES, DOWN, a);
  cudaStreamSynchronize(fixed ? a : b);
  // expect: host-race: memcmp
  sink = memcmp(pinned, managed, BYTES);
}

SCENARIO(event_recorded_too_early) {
  cudaEventRecord(event, a);
  cudaMemcpyAsync(pinned, device, BYTES, DOWN, a);
  if (fixed) cudaEventRecord(event, a);
  cudaEventSynchronize(event);
  // expect: host-race: cudaMemcpyAsync
  sink = pinned[0];
}

SCENARIO(polled_only_once) {
  cudaMemcpyAsync(pinned, device, BYTES, DOWN, a);
  while (cudaStreamQuery(a) == cudaErrorNotReady && fixed) continue;
  // expect: host-race: stream 1
  sink = pinned[0];
}

SCENARIO(registered_read_before_wait) {
  std::vector<int> result(N);
  cudaHostRegister(result.data(), BYTES, 0);
  cudaMemcpyAsync(result.data(), device, BYTES, DOWN, a);
  cudaEventRecord(event, a);
  while (fixed && cudaEventQuery(event) != cudaSuccess) continue;
  // expect: host-race: byte 1,020
  sink = result[N - 1];
  cudaHostUnregister(result.data());
}

SCENARIO(device_copy_does_not_wait) {
  number<<<1, N>>>(managed);
  cudaMemcpy(fixed ? pinned : device + 8, device, 4, cudaMemcpyDefault);
  // expect: host-race: the default stream
  sink = managed[0];
}

SCENARIO(one_byte_into_the_other_half) {
  cudaMemcpyAsync(device, (char *)pinned + 101, 100, UP, a);
  sink = fixed ? 101 : 102;
  // expect: host-race: byte 101
  memset(pinned, 1, sink);
  ((char *)pinned)[201] = 1;
}

SCENARIO(halves_refilled_in_turn) {
  const cudaStream_t streams[2] = {a, b};
  for (int chunk = 0; chunk < 8; chunk++) {
    const int half = chunk % 2, start = half * N / 2;
    cudaStreamSynchronize(streams[half]);
    for (int i = 0; i < N / 2; i++) pinned[start + i] += chunk;
    cudaMemcpyAsync(device + start, pinned + start, BYTES / 2, UP, streams[half]);
    increment<<<1, N / 2, 0, streams[half]>>>(device + start);
    cudaMemcpyAsync(pinned + start, device + start, BYTES / 2, DOWN, streams[half]);
  }
}

SCENARIO(host_and_kernel_interleave) {
  even_only<<<1, N / 2>>>(managed);
  for (int i = 1; i < N; i += 2) managed[i] = 2;
  cudaMemcpyAsync(device, pinned, BYTES, UP, a);
  sink = pinned[0]; // both only read
}

SCENARIO(freeing_waits) {
  number<<<1, N, 0, non_blocking>>>(managed);
  cudaFree(device);
  sink = managed[0];
}

SCENARIO(host_function_sets_a_flag) {
  static std::atomic<bool> done;
  cudaMemcpyAsync(pinned, device, BYTES, DOWN, a);
  cudaLaunchHostFunc(
      a,
      [](void *) {
        pinned[1] = pinned[0];
        if (fixed) done = true;
      },
      NULL);
  while (fixed && !done) continue;
  // expect: host-race: cudaLaunchHostFunc
  sink = pinned[1];
}

__global__ void offer(int *record) {
  atomicMax_system(record, (int)threadIdx.x);
}

SCENARIO(read_seeds_a_swap) {
  offer<<<1, N>>>(managed);
  // expect: host-race: kernel offer
  int guess = *managed;
  for (int found; fixed && (found = __sync_val_compare_and_swap(managed, guess, N)) != guess;)
    guess = found;
  sink = guess;
}

SCENARIO(host_block_far_too_small) {
  enum { COUNT = 28 };
  volatile int *values = (int *)malloc(fixed ? COUNT * sizeof(int) : COUNT);
  for (int i = 0; i < COUNT; i++) values[i] = i;
  // expect: out-of-bounds: written past their end
  free((void *)values);

  // getline may grow a block where it lies, and that is no overrun.
  char text[] = "a line that needs seventy bytes or so, where malloc has been asked for ten\n";
  FILE *file = fmemopen(text, sizeof text - 1, "r");
  size_t bytes = 10;
  char *line = (char *)malloc(bytes);
  if (getline(&line, &bytes, file) < 0) abort();
  free(line);
  fclose(file);
}

// Without gaps at random, it leaves two unused cells after each row of six.
__global__ void fill_some(int *values, bool is_random) {
  unsigned i = threadIdx.x;
  if (is_random ? i * i * 2654435761U >> 29 != 0 : i % 8 < 6) values[i] = 1;
}

SCENARIO(scattered_results_never_written) {
  int *fresh, values[N];
  cudaMalloc(&fresh, BYTES);
  fill_some<<<1, N>>>(fresh, !fixed);
  cudaMemcpy(values, fresh, BYTES, DOWN);
  // expect: uninitialised-read: nothing had ever written it
  for (int i = 0; i < N; i++) sink = values[i];
  cudaFree(fresh);
}
