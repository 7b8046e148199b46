/** @file
 * The contract of `intersect`.
 */
#ifndef INTERSECT_H
#define INTERSECT_H

#include "../../common/tracking/mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Device memory that the caller lends to intersect(). It holds garbage on entry. */
typedef struct {
  Crossing *list; /**< room for as many crossings as `found` has */
  int *count;     /**< one int */
} CrossingScratch;

/** Finds every crossing of a ray with a module, in any order. A ray through the edge that two
 * triangles of a module share crosses that module once. The call returns when `found` is filled.
 * There are at most 2^30 pairs of a ray and a triangle. A module is at least 0.25 mm across, and no
 * ray grazes one.
 * @param rays ray_count rays in device memory, which must stay as they are
 * @param ray_count from 0 to 65,535
 * @param mesh from 0 to 2^24 triangles, in any order. Its arrays are in device memory, and must
 *   stay as they are
 * @param scratch for the call's own use
 * @param found room for capacity crossings in host memory
 * @param capacity may be 0. If there are more crossings, any capacity of them are stored
 * @return the number of all crossings, stored or not */
int intersect(const Ray *rays, int ray_count, Mesh mesh, CrossingScratch scratch, Crossing *found,
              int capacity);

#ifdef __cplusplus
}
#endif

#endif
