/** @file
 * The contract of `queue`.
 */
#ifndef QUEUE_H
#define QUEUE_H

#ifdef __cplusplus
extern "C" {
#endif

/** Queues the index of each hit, in any order. A hit is an i with energies[i] > threshold.
 *
 * If there are more hits than slots, every slot gets a different hit, it does not matter which, and
 * *count > capacity tells the caller so. If there are fewer, they fill the first *count slots, and
 * the rest may hold anything. All pointers are to device memory, aligned as cudaMalloc aligns it,
 * and both outputs hold garbage on entry. It may return before its kernels have ended.
 * @param energies n finite floats, which must stay as they are
 * @param n the number of energies, from 0 to 2^30
 * @param threshold what a hit's energy exceeds; it may be negative
 * @param slots capacity ints, for the indices
 * @param capacity the number of slots, which may be 0
 * @param count one int, which gets the number of all hits, whether they fit or not */
void queue_hits(const float *energies, int n, float threshold, int *slots, int capacity,
                int *count);

#ifdef __cplusplus
}
#endif

#endif
