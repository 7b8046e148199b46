/** @file
 * The contract of `thrust`.
 */
#ifndef THRUST_EXERCISE_H
#define THRUST_EXERCISE_H

#ifdef __cplusplus
extern "C" {
#endif

/** A place on the face of a calorimeter, in mm. */
typedef struct {
  float x, y;
} Point;

/** Energy that a shower left at one place. */
typedef struct {
  Point place;
  float energy; /**< in GeV */
} Hit;

/** Ranks hits by their distance from a centre, and adds up their energy from the inside out.
 * Distances that differ only by a float's rounding may be ranked either way.
 * @param n the number of hits, which may be 0
 * @param hits n hits in device memory, which must stay as they are
 * @param centre where distances are measured from
 * @param edge a point on the rim of a circle around @p centre
 * @param order n ints in device memory, for the hits' indices, nearest first. Of hits that are
 * equally far, the one with the lower index comes first
 * @param enclosed n floats in device memory: enclosed[k] is to be the energy of the hits order[0]
 * to order[k]
 * @return the energy of all hits within the circle, or on its rim */
float shower_profile(int n, const Hit *hits, Point centre, Point edge, int *order, float *enclosed);

#ifdef __cplusplus
}
#endif

#endif
