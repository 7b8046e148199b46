/** @file
 * Draws the events for the checks of the finder's stages, and declares them as buffers.
 */
#ifndef WEEK04_CHECKING_FINDER_CASE_H
#define WEEK04_CHECKING_FINDER_CASE_H

#include "common/tracking/event_build.h"
#include "common/tracking/finder_cpu.h"
#include "common/tracking/simulation.h"
#include "week04/checking/queues.h"

/** A Case's variant. Its sizes are the particles, the noise hits of a layer, and a Room. */
typedef enum {
  SCENE_PIXELS,
  SCENE_JET,   /**< tracks so close that they branch, where phi wraps around */
  SCENE_HOLES, /**< six layers with hits missing, and cells that skip a layer */
  SCENE_GAP,   /**< the same, with one layer empty */
  SCENE_DEEP,  /**< all 16 layers */
  SCENE_TWINS, /**< every hit twice, so that every run of neighbours has an even length */
  SCENE_PILE_UP,
  /** 200 collisions, of which only as many degrees of phi are kept as the first size says. The work
   * is proportional to that, as it is not to the number of collisions. */
  SCENE_WEDGE,
  SCENE_BUNDLE, /**< very many cells from few hits: the first size is a layer's hits */
  SCENE_FAN,    /**< one hit from which as many cells go on as the first size says */
  SCENE_SIEVE,  /**< the same after a single cell, of which only two in three are neighbours */
  SCENE_CHAINS, /**< chains of every length on 16 layers; the sizes are min_hits, and the layers
                   that a cell may skip */
  SCENE_LEAPS,  /**< cells that may skip two layers */
  SCENE_FLAT,   /**< the sizes are the layers, 0 to 2, and the rays; nothing is cut */
  SCENE_LATE,   /**< the first size is how many hits make no cell, before those that do */
  SCENE_COUNT
} Scene;

/** An event in the judge's memory, and its cuts. */
typedef struct {
  Event event;
  Cuts cuts;
} FinderCase;

/** What to simulate for a case, and the cuts that suit it. */
static inline SimulationSetup scene_setup(const Case *shape, Cuts *cuts) {
  bool holes = shape->variant == SCENE_HOLES || shape->variant == SCENE_GAP;
  SimulationSetup setup = holes ? setup_forty_pions() : setup_pixel_barrel();
  *cuts = holes ? cuts_trigger_improved() : cuts_pixel_barrel();
  setup.signal.count = shape->size[0];
  setup.noise_hits = shape->size[1];
  if (holes) setup.missing_share = 0.15;
  if (shape->variant == SCENE_HOLES) cuts->min_hits = 3 + shape->size[0] % 3;
  // Only the field's size matters.
  if (shape->variant == SCENE_JET) cuts->field_tesla = -cuts->field_tesla;
  if (shape->variant == SCENE_GAP) setup.layers[2].half_length = 0;
  if (shape->variant == SCENE_PILE_UP) setup.pile_up_collisions = shape->size[0];
  if (shape->variant == SCENE_WEDGE) setup.signal.count = setup.pile_up_collisions = 200;
  if (shape->variant == SCENE_JET)
    setup.signal = (ParticleGun){shape->size[0], {2, 20}, {0.5, 0.6}, {3.11, 3.17}, 0};
  if (shape->variant == SCENE_DEEP) {
    double radii[MAX_LAYERS];
    for (int layer = 0; layer < MAX_LAYERS; layer++) radii[layer] = 40 + 30 * layer;
    setup_layers(&setup, (SimulatedLayer){0, 2000, {0.01, 0.01}, 0.001, {0, 0}}, radii, MAX_LAYERS);
    cuts->max_d0_outer = 20;
  }
  return setup;
}

/** Builds an event in @p block, which has room for event_bytes() of its hits. */
static inline Event simulated_event(Trial *trial, const SimulatedEvent *simulated, int layer_count,
                                    void *block) {
  SpacePoint *points = trial_scratch(trial, (simulated->hit_count + 1) * sizeof *points);
  for (int i = 0; i < simulated->hit_count; i++) {
    const SimulatedHit *hit = &simulated->hits[i];
    points[i] = (SpacePoint){hit->at[0], hit->at[1], hit->at[2], hit->layer};
  }
  Event event;
  if (!event_build(points, simulated->hit_count, layer_count, block, &event)) abort();
  return event;
}

/** Declares the cuts. An event's hits cannot move between timed repeats, so a timed case has many
 * slightly narrower cuts, which do. The first is used, and a stored result is then wrong. */
static inline void declare_cuts(Trial *trial, Cuts cuts) {
  enum { WORDS = sizeof cuts / sizeof(int) };
  size_t count = trial_case(trial)->use == CASE_TIMED ? 1024 : 1;
  Cuts *choices =
      trial_buffer(trial, (Buffer){"cuts", BUFFER_INPUT, TYPE_INT, .count = count * WORDS,
                                   .record = WORDS, .place = ON_HOST});
  choices[0] = cuts;
  for (size_t i = 1; i < count; i++)
    choices[i] = cuts_widened(cuts, random_real(trial_random(trial), 0.97, 1));
}

/** Declares an event and its cuts as inputs. */
static inline void declare_event(Trial *trial, FinderCase in) {
  static const char *const names[] = {"event.x",   "event.y",   "event.z",    "event.r",
                                      "event.phi", "event.eta", "event.layer"};
  size_t count = in.event.hit_count;
  trial_set_int(trial, "hits", in.event.hit_count);
  trial_set_int(trial, "layers", in.event.layer_count);
  for (size_t i = 0; i < sizeof names / sizeof names[0]; i++)
    declare_copy(trial, names[i], ON_DEVICE, in.event.x ? in.event.x + i * count : NULL,
                 count * sizeof(float));
  Event *header = declare_copy(trial, "event", ON_HOST, &in.event, sizeof in.event);
  memset(&header->x, 0, sizeof *header - offsetof(Event, x));
  declare_cuts(trial, in.cuts);
}

/** Declares an event for a case of CASE_SHAPES, whose hits hold nothing. */
static inline void declare_empty_event(Trial *trial, int hits) {
  Event event = {hits, 3, {0, hits - 2, hits - 1, hits}, {40, 80, 120}, .x = NULL};
  declare_event(trial, (FinderCase){event, cuts_pixel_barrel()});
}

/** Declares an event in which any two hits of the first two layers make a cell, and a twentieth of
 * those go on to a last hit. */
static inline FinderCase draw_bundle(Trial *trial, int width) {
  int count = 2 * width + 1;
  SpacePoint *points = trial_scratch(trial, count * sizeof *points);
  for (int i = 0; i < count; i++) {
    int layer = i / width;
    double r = 40 * (layer + 1), phi = layer == 2 ? 0.1475 : 0.05 * (i % width) / width;
    points[i] =
        (SpacePoint){r * cos(phi), r * sin(phi), random_real(trial_random(trial), 1, 9), layer};
  }
  FinderCase in = {.cuts = cuts_open()};
  in.cuts.max_cell_dphi = 0.1F;
  if (!event_build(points, count, 3, trial_scratch(trial, event_bytes(count)), &in.event)) abort();
  declare_event(trial, in);
  return in;
}

/** Hits along straight rays from the beam. Any two of one ray make a cell, if their layers allow
 * it, and those of two rays never do. No value lies near a cut. */
typedef struct {
  SpacePoint *points;
  int count, rays;
} RayScene;

/** Adds a ray with hits[l] hits on layer l. The first lies where phi wraps around. */
static inline void add_ray(Trial *trial, RayScene *scene, const int hits[MAX_LAYERS]) {
  double middle = HALF_TURN + 0.25 * scene->rays++;
  for (int layer = 0; layer < MAX_LAYERS; layer++)
    for (int k = 0; k < hits[layer]; k++) {
      // As in a real layer, the radii differ.
      double r = 40 * (layer + 1) + k / 32.0;
      double phi = middle + (k % 2 ? 1 : -1) * random_real(trial_random(trial), 0.001, 0.01);
      scene->points[scene->count++] = (SpacePoint){r * cos(phi), r * sin(phi), -0.3 * r, layer};
    }
}

/** Adds the rays of a scene from SCENE_FAN on, and sets its cuts. @return its number of layers */
static inline int add_rays(Trial *trial, const Case *shape, RayScene *scene, Cuts *cuts) {
  cuts->max_cell_dphi = shape->variant == SCENE_FLAT ? INFINITY : 0.1F;
  if (shape->variant == SCENE_FAN) {
    add_ray(trial, scene, (int[MAX_LAYERS]){2, 1, shape->size[0]});
    return 3;
  }
  if (shape->variant == SCENE_SIEVE) {
    cuts->max_neighbour_deta = 0.3F;
    add_ray(trial, scene, (int[MAX_LAYERS]){1, 1, shape->size[0]});
    for (int i = 2; i < scene->count; i += 3) scene->points[i].z *= -1;
    return 3;
  }
  if (shape->variant == SCENE_CHAINS) {
    cuts->min_hits = shape->size[0];
    cuts->layer_reach = 1 + shape->size[1];
    add_ray(trial, scene, (int[MAX_LAYERS]){2, 1, 1, 1, 1, 1, 1, 2, 1, 1, 1, 1, 1, 1, 1, 2});
    for (int length = 1; length < MAX_LAYERS; length++) {
      int hits[MAX_LAYERS] = {0}, first = length % 2 ? MAX_LAYERS - length : 0;
      for (int layer = first; layer < first + length; layer++) hits[layer] = 1;
      add_ray(trial, scene, hits);
    }
    return MAX_LAYERS;
  }
  if (shape->variant == SCENE_LEAPS) {
    cuts->layer_reach = 3;
    add_ray(trial, scene, (int[MAX_LAYERS]){1, 2, 1, 1, 0, 1, 2, 1});
    add_ray(trial, scene, (int[MAX_LAYERS]){1, 0, 0, 1, 0, 0, 1, 0});
    add_ray(trial, scene, (int[MAX_LAYERS]){1, 0, 0, 0, 1, 1, 0, 1});
    return 8;
  }
  if (shape->variant == SCENE_FLAT) {
    cuts->layer_reach = 2;
    for (int ray = 0; ray < (shape->size[1] ? shape->size[1] : 20); ray++)
      add_ray(trial, scene, (int[MAX_LAYERS]){shape->size[0] > 0, 2 * (shape->size[0] > 1)});
    return shape->size[0];
  }
  for (; scene->count < shape->size[0]; scene->count++)
    scene->points[scene->count] = (SpacePoint){30, 0, (float)scene->count / 1024, 0};
  add_ray(trial, scene, (int[MAX_LAYERS]){0, 0, 2, 1, 2, 1});
  return 6;
}

/** Declares an event of such rays. */
static inline FinderCase draw_rays(Trial *trial, const Case *shape) {
  enum { MOST_HITS_ON_RAYS = 400 };
  RayScene scene = {
      .points = trial_scratch(trial, (shape->size[0] + MOST_HITS_ON_RAYS) * sizeof(SpacePoint))};
  FinderCase in = {.cuts = cuts_open()};
  int layers = add_rays(trial, shape, &scene, &in.cuts);
  void *block = trial_scratch(trial, event_bytes(scene.count));
  if (!event_build(scene.points, scene.count, layers, block, &in.event)) abort();
  declare_event(trial, in);
  return in;
}

/** Drops the hits that lie beyond so many @p degrees of phi. */
static inline void keep_wedge(SimulatedEvent *simulated, int degrees) {
  int kept = 0;
  for (int i = 0; i < simulated->hit_count; i++) {
    const SimulatedHit *hit = &simulated->hits[i];
    if (fabs(atan2(hit->at[1], hit->at[0])) <= HALF_TURN * degrees / 360)
      simulated->hits[kept++] = *hit;
  }
  simulated->hit_count = kept;
}

/** Simulates a case's event, and declares it. */
static inline FinderCase draw_event(Trial *trial, const Case *shape) {
  if (shape->variant == SCENE_BUNDLE) return draw_bundle(trial, shape->size[0]);
  if (shape->variant > SCENE_BUNDLE) return draw_rays(trial, shape);
  FinderCase in;
  SimulationSetup setup = scene_setup(shape, &in.cuts);
  SimulatedEvent simulated;
  if (simulate_event(&setup, trial_random(trial), &simulated)) abort();
  if (shape->variant == SCENE_WEDGE) keep_wedge(&simulated, shape->size[0]);
  if (shape->variant == SCENE_TWINS) {
    size_t bytes = simulated.hit_count * sizeof *simulated.hits;
    if (!(simulated.hits = realloc(simulated.hits, 2 * bytes))) abort();
    memcpy(simulated.hits + simulated.hit_count, simulated.hits, bytes);
    simulated.hit_count *= 2;
  }
  in.event = simulated_event(trial, &simulated, setup.layer_count,
                             trial_scratch(trial, event_bytes(simulated.hit_count + 1)));
  simulation_free(&simulated);
  declare_event(trial, in);
  return in;
}

/** What declare_event() declared. */
static inline FinderCase declared_event(const Trial *trial) {
  FinderCase in = {*(const Event *)trial_input(trial, "event"),
                   *(const Cuts *)trial_input(trial, "cuts")};
  in.event.x = trial_input(trial, "event.x");
  in.event.y = trial_input(trial, "event.y");
  in.event.z = trial_input(trial, "event.z");
  in.event.r = trial_input(trial, "event.r");
  in.event.phi = trial_input(trial, "event.phi");
  in.event.eta = trial_input(trial, "event.eta");
  in.event.layer = trial_input(trial, "event.layer");
  return in;
}

/** Memory for the CPU's stages, with room for any case. */
static inline FinderMemory reference_memory(Trial *trial, const Event *event) {
  FinderLimits limits = {event->hit_count, 1 << 20, 1 << 20, 1 << 16};
  return finder_memory_in(limits, trial_scratch(trial, finder_bytes(limits)));
}

/** Finds the cells on the CPU, shuffles them, and declares them as an input. What lies past the
 * last is a likely cell, so that a stage that reads it goes wrong.
 * @param room anything after ROOM_EXACT makes it a full queue */
static inline FinderMemory declare_cells(Trial *trial, FinderCase in, Room room) {
  FinderMemory memory = reference_memory(trial, &in.event);
  find_doublets_on_cpu(in.event, in.cuts, memory.cells);
  int count = (int)memory.counts->cells;
  Cell *cells = memory.cells.cells;
  for (int i = count - 1; i > 0; i--) {
    int pick = random_int(trial_random(trial), 0, i);
    Cell kept = cells[i];
    cells[i] = cells[pick];
    cells[pick] = kept;
  }
  memory.cells.capacity = room_for(room, count);
  for (int i = count; count > 0 && i < memory.cells.capacity; i++) cells[i] = cells[i % count];
  memory.counts->cells = count_for(room, count);
  trial_set_int(trial, "cells", count);
  trial_set_real(trial, "cells.capacity", memory.cells.capacity);
  declare_copy(trial, "cells.cells", ON_DEVICE, cells, memory.cells.capacity * sizeof(Cell));
  declare_copy(trial, "cells.count", ON_DEVICE, memory.cells.count, sizeof(QueueCount));
  return memory;
}

/** Nearly the most that a queue may hold. A power of two would hide many an overflow. */
enum { VAST_CAPACITY = MAX_QUEUE_CAPACITY - 65535 };

/** For a case of CASE_SHAPES: declares the largest event, and cells and a graph with that much
 * room.
 */
static inline void declare_largest_graph(Trial *trial, BufferRole graph_role) {
  static const char *const arrays[] = {"graph.first_outer", "graph.outer_count", "graph.has_inner",
                                       "graph.states", "graph.neighbours"};
  declare_empty_event(trial, MAX_EVENT_HITS);
  trial_set_int(trial, "cells.capacity", VAST_CAPACITY);
  declare_copy(trial, "cells.cells", ON_DEVICE, NULL, (size_t)VAST_CAPACITY * sizeof(Cell));
  declare_copy(trial, "cells.count", ON_DEVICE, NULL, sizeof(QueueCount));
  for (size_t i = 0; i < sizeof arrays / sizeof arrays[0]; i++)
    trial_buffer(trial, (Buffer){arrays[i], graph_role, TYPE_INT, .count = VAST_CAPACITY});
  trial_buffer(trial, (Buffer){"graph.count", graph_role, TYPE_INT, .count = 2});
}

/** What declare_cells() declared. */
static inline CellQueue declared_cells(const Trial *trial) {
  return (CellQueue){(Cell *)trial_input(trial, "cells.cells"),
                     (QueueCount *)trial_input(trial, "cells.count"),
                     trial_int(trial, "cells.capacity")};
}

#endif
