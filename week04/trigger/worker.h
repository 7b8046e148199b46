/** @file
 * The GPU's side of a trigger: it takes a packet, and brings its tracks back to the host.
 */
#ifndef WORKER_H
#define WORKER_H

#include "../../common/cuda_check.h"
#include "trigger.h"

/** The most tracks of one packet, duplicates included. */
enum { VERDICT_TRACKS = 2048 };

/** What came of a packet. */
typedef struct {
  int status; /**< a PacketStatus */
  int id;     /**< of a packet that was sound */
  QueueCount count;
  Candidate tracks[VERDICT_TRACKS];
} Verdict;

/** How much of a verdict is used. */
static inline size_t verdict_bytes(const Verdict *verdict) {
  return offsetof(Verdict, tracks) + verdict->count * sizeof(Candidate);
}

/** All is allocated once, so that no packet waits for it. */
typedef struct {
  cudaStream_t stream;
  PacketHeader *pinned_packet, *packet;
  Verdict *pinned_verdict, *verdict;
} Worker;

/** Allocates. worker_close() must follow. */
static inline Worker worker_open(void) {
  Worker worker;
  CUDA_CHECK(cudaStreamCreate(&worker.stream));
  CUDA_CHECK(cudaMallocHost(&worker.pinned_packet, PACKET_MAX_BYTES));
  CUDA_CHECK(cudaMallocHost(&worker.pinned_verdict, sizeof(Verdict)));
  CUDA_CHECK(cudaMalloc(&worker.packet, PACKET_MAX_BYTES));
  CUDA_CHECK(cudaMalloc(&worker.verdict, sizeof(Verdict)));
  CUDA_CHECK(cudaMemset(worker.packet, 0, PACKET_MAX_BYTES));
  CUDA_CHECK(cudaMemset(worker.verdict, 0, sizeof(Verdict)));
  return worker;
}

/** Queues the copy of a packet from pinned memory to the device. */
static inline void worker_upload(const Worker *worker, int bytes) {
  CUDA_CHECK(cudaMemcpyAsync(worker->packet, worker->pinned_packet, bytes, cudaMemcpyHostToDevice,
                             worker->stream));
}

/** One block copies a verdict. */
enum { PUBLISH_THREADS = 512 };

/** Writes a verdict straight into pinned memory. With cudaMemcpyAsync the host would have to wait
 * twice: for the count, and then for that many tracks. */
static __global__ void publish_kernel(const Verdict *from, const PacketHeader *packet,
                                      Verdict *to) {
  int status = from->status;
  if (status == PACKET_OK && from->count > VERDICT_TRACKS) status = PACKET_TOO_CROWDED;
  int count = status == PACKET_OK ? (int)from->count : 0;
  int words = count * (int)(sizeof(Candidate) / sizeof(int));
  for (int i = threadIdx.x; i < words; i += PUBLISH_THREADS)
    ((int *)to->tracks)[i] = ((const int *)from->tracks)[i];
  if (threadIdx.x > 0) return;
  to->status = status;
  to->id = packet->id;
  to->count = count;
}

/** Runs the trigger on the packet that is on the device. The verdict lasts until the next call. */
static inline Verdict *worker_decide(const Worker *worker, int bytes) {
  Verdict *device = worker->verdict, *host = worker->pinned_verdict;
  cudaStream_t stream = worker->stream;
  trigger(worker->packet, bytes, cuts_trigger_improved(),
          {device->tracks, &device->count, VERDICT_TRACKS}, &device->status, stream);
  publish_kernel<<<1, PUBLISH_THREADS, 0, stream>>>(device, worker->packet, host);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaStreamSynchronize(stream));
  return host;
}

/** Releases all. */
static inline void worker_close(const Worker *worker) {
  CUDA_CHECK(cudaStreamDestroy(worker->stream));
  CUDA_CHECK(cudaFreeHost(worker->pinned_packet));
  CUDA_CHECK(cudaFreeHost(worker->pinned_verdict));
  CUDA_CHECK(cudaFree(worker->packet));
  CUDA_CHECK(cudaFree(worker->verdict));
}

#endif
