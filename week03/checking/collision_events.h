/** @file
 * Draws the tracks of one event, for the check of `vertices`.
 */
#ifndef CHECKING_COLLISION_EVENTS_H
#define CHECKING_COLLISION_EVENTS_H

#include "common/random.h"
#include "week03/vertices/vertices.h"

#include <stdbool.h>

/** The kinds of event. */
typedef enum {
  ONE_COLLISION, /**< all tracks are precise, and linked to each other */
  APART,         /**< several such collisions, far from each other */
  CHAINS,        /**< rows of tracks whose gaps are the largest that links, or just too large */
  SMALL_GROUPS,  /**< groups of 1 to 4 tracks */
  BRIDGES,       /**< the same, with imprecise tracks among them and between them */
  PILE_UP,       /**< collisions anywhere, and tracks of all kinds */
  CROWDED,       /**< a vertex for each MIN_TRACKS tracks */
  FAR_ENDS,      /**< vertices at both ends of the range of z0, and across 0 */
  AT_LIMITS,     /**< two vertices, each wholly within one gap of an end of that range */
  LONG_CHAIN,    /**< one vertex from end to end */
  SOME_EMPTY,    /**< PILE_UP, with the first, the last and many other events empty */
  LOPSIDED,      /**< PILE_UP, with all tracks in a few neighbouring events */
} EventKind;

enum { STEPS_PER_MM = 4096, GAP = (int)(MAX_GAP_MM * STEPS_PER_MM) };
enum { LAST_STEP = (int)MAX_Z_MM * STEPS_PER_MM - 1 };

/** A track, with its z0 in steps. */
typedef struct {
  int z;
  float error;
} Track;

// `before` is the z of the track before, and `origin` is where the event's pattern starts.
static inline Track next_in_pattern(Random *random, EventKind kind, int i, int origin, int before) {
  static const int group_of[] = {0, 0, 0, 1, 2, 2, 3, 3, 3, 3};
  Track track = {origin + random_int(random, 0, GAP / 2), (float)random_real(random, 0.02, 0.45)};
  int group = i / 10 * 4 + group_of[i % 10];
  switch (kind) {
  case APART: track.z += i / 5 * 9000; break;
  case CHAINS:
    track.z = before + (i % 6 == 0 ? GAP + 1 : i % 2 ? GAP : random_int(random, 0, GAP));
    break;
  case SMALL_GROUPS: track.z += group * 5000; break;
  case BRIDGES:
    // Each track is linked to the next only. Those that are not precise cut the row into groups.
    track.z = before + random_int(random, GAP / 2 + 1, GAP);
    if (i % 12 == 3 || i % 12 == 6) track.error = i % 2 ? nextafterf(MAX_ERROR_MM, 1) : 10;
    if (i % 12 == 1) track.error = MAX_ERROR_MM;
    if (i % 12 == 9) track = (Track){before, 2};
    break;
  case CROWDED: track.z += i / MIN_TRACKS * (GAP * 3 / 2 + 1) - origin - LAST_STEP; break;
  case FAR_ENDS:
    track.z = (i % 3 - 1) * (LAST_STEP - i / 3 * 700) + (i % 3 == 1) * (i - 7) * 200;
    break;
  case AT_LIMITS: track.z = (i % 2 * 2 - 1) * (LAST_STEP - i); break;
  case LONG_CHAIN: track.z = i * GAP - LAST_STEP; break;
  default: break;
  }
  if (kind == FAR_ENDS && i < 3) track.error = 0.01F;
  return track;
}

// Near enough to a normal distribution of width 1, and far quicker to draw.
static inline double roughly_normal(uint64_t bits) {
  return ((double)((bits & 1023) + (bits >> 10 & 1023) + (bits >> 20 & 1023)) - 1534.5) / 512;
}

// A collision has 28 tracks on average. One track in 16 is imprecise, and one in 32 is a stray.
static inline Track next_in_pile_up(Random *random, int i, int *collision) {
  uint64_t bits = random_bits(random);
  if (i == 0 || bits % 28 == 0)
    *collision = (int)(35 * STEPS_PER_MM * roughly_normal(random_bits(random)));
  float error = (0.02F + (float)(bits >> 8 & 1023) / 8000) * ((bits >> 18) % 16 ? 1 : 26);
  double spread = (bits >> 22) % 32 ? error : 5;
  return (Track){*collision + (int)(spread * STEPS_PER_MM * roughly_normal(bits >> 30)), error};
}

/** How many tracks an event has, if the usual number is @p usual. */
static inline int draw_track_count(Random *random, EventKind kind, int event, int events,
                                   int usual) {
  if (kind == SOME_EMPTY && (event % 8 != 3 || event == events - 1)) return 0;
  if (kind == LOPSIDED) return event * 32 / events == 16 ? usual : 0;
  if (usual == MAX_EVENT_TRACKS || kind == LONG_CHAIN || kind == FAR_ENDS) return usual;
  if (kind == PILE_UP || kind == SOME_EMPTY) return random_int(random, usual / 5, usual * 9 / 5);
  return usual + event % 3 * (kind == APART ? 5 : kind == CHAINS ? 6 : kind == CROWDED ? 3 : 1);
}

/** Draws an event's tracks, in a shuffled order. */
static inline void draw_event(Random *random, EventKind kind, int count, float *z0, float *errors) {
  int origin = random_int(random, -20 * STEPS_PER_MM, STEPS_PER_MM), collision = 0;
  Track track = {.z = origin};
  for (int i = 0; i < count; i++) {
    track = kind == PILE_UP || kind == SOME_EMPTY || kind == LOPSIDED
                ? next_in_pile_up(random, i, &collision)
                : next_in_pattern(random, kind, i, origin, track.z);
    int other = random_int(random, 0, i);
    z0[i] = z0[other], errors[i] = errors[other];
    z0[other] = (float)track.z / STEPS_PER_MM, errors[other] = track.error;
  }
}

#endif
