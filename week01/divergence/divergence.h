/** @file
 * The contract of `divergence`, and the two calculations that it shares out.
 */
#ifndef DIVERGENCE_H
#define DIVERGENCE_H

#include <cuda_runtime.h>
#include <math.h>

/** Each track has TRACK_HITS hits in a row: first PIXEL_HITS in pixels, then TUBE_HITS in tubes. */
enum { PIXEL_HITS = 8, TUBE_HITS = 16, TRACK_HITS = PIXEL_HITS + TUBE_HITS };

/** Both calculations take 1,536 multiply-adds. */
enum { PIXEL_STEPS = 768, TUBE_STEPS = 512 };

/** The charge that takes @p time to drain from a pixel: a toy model, followed in small steps. */
static inline __host__ __device__ float pixel_charge(float time) {
  float step = time / PIXEL_STEPS, charge = 0;
  for (int i = 0; i < PIXEL_STEPS; i++) {
    float current = fmaf(0.75F, charge, 2.0F);
    charge = fmaf(current, step, charge);
  }
  return charge;
}

/** How far from a tube's wire an electron began, if it took @p time to get there: a toy too. */
static inline __host__ __device__ float tube_distance(float time) {
  float step = time / TUBE_STEPS, distance = 0;
  for (int i = 0; i < TUBE_STEPS; i++) {
    float speed = fmaf(fmaf(0.25F, distance, -0.75F), distance, 1.0F);
    distance = fmaf(speed, step, distance);
  }
  return distance;
}

#ifdef __cplusplus
extern "C" {
#endif

/** Sets results[i] to pixel_charge(times[i]) for each pixel hit, and to tube_distance(times[i]) for
 * each tube hit. Both arrays are aligned as cudaMalloc aligns them. It may return before its
 * kernels have ended.
 * @param tracks the number of tracks, from 0 to 2^24
 * @param times tracks * TRACK_HITS floats from 0 to 1 in device memory, which must stay as they are
 * @param results as many floats in device memory, in the same order */
void convert_hits(int tracks, const float *times, float *results);

#ifdef __cplusplus
}
#endif

#endif
