#include "grader/check.h"
#include "sort.h"

// What the keys are.
enum { RANDOM, FEW, EQUAL, FALLING, EXTREMES, RISING, LAST_IS_LOWER };

// The sizes are n and key_bits. Equal keys come early, since the other orders of threads are tried
// on the smallest cases.
static const Case cases[] = {
    {.size = {0, 8}},
    {.size = {1, 8}},
    {.size = {31, 3}},
    {.size = {300, 4}},
    {.size = {2500, 1}},
    {.size = {33, 8}},
    {.size = {1024, 8}},
    {.size = {257, 9}},
    {.size = {1025, 16}},
    {.size = {500, 17}},
    {.size = {501, 24}, .variant = FALLING, .note = "the keys fall"},
    {.size = {502, 25}},
    {.size = {503, 31}, .variant = FEW, .note = "few different keys"},
    {.size = {1000, 32}},
    {.size = {1101, 32}, .variant = EXTREMES, .note = "the least and the greatest keys"},
    // The other widths of a key.
    {.size = {42, 2}},
    {.size = {45, 5}},
    {.size = {46, 6}},
    {.size = {47, 7}},
    {.size = {50, 10}},
    {.size = {53, 13}},
    {.size = {54, 14}},
    {.size = {58, 18}},
    {.size = {59, 19}},
    {.size = {60, 20}},
    {.size = {61, 21}},
    {.size = {62, 22}},
    {.size = {63, 23}},
    {.size = {66, 26}},
    {.size = {67, 27}},
    {.size = {68, 28}},
    {.size = {69, 29}},
    {.size = {70, 30}},
    {.size = {4096, 12}},
    {.size = {5003, 15}, .variant = FEW, .note = "few different keys"},
    // An answer that skips work on sorted keys, or on equal digits, must look at every key. The one
    // fall in the second case lies between two tiles of any usual size.
    {.size = {504, 12}, .variant = RISING, .note = "the keys are in order already"},
    {.size = {4097, 8}, .variant = LAST_IS_LOWER, .note = "only the last key differs"},
    {.size = {20011, 32}, .use = CASE_TECHNIQUE},
    {.size = {3001, 4}, .variant = EQUAL, .note = "all keys are equal"},
    {.size = {300, 11}, .note = "after a call with more hits"},
    {.size = {270001, 4}, .use = CASE_LONG, .variant = EQUAL, .note = "all keys are equal"},
    {.size = {5000011, 20}, .use = CASE_LARGE},
    {.size = {3000017, 32}, .use = CASE_LARGE, .variant = FEW, .note = "few different keys"},
    {.size = {1 << 24, 32}, .use = CASE_TIMED},
    {.size = {(1 << 24) - 65535, 4}, .use = CASE_SAMPLED},
};

// An id tells the judge which hit it is, so no reference sort is needed. The factors are each
// other's inverses modulo 2^32, and scramble the ids so that an answer can learn nothing from them.
static int id_of(int index) {
  return (int)((index + 1U) * 0x9e3779b1U);
}

static unsigned index_of(int id) {
  return (unsigned)id * 0x0e8b2f51U - 1;
}

static void fill_keys(Random *random, const Case *shape, unsigned *keys) {
  int n = shape->size[0];
  unsigned greatest = UINT32_MAX >> (32 - shape->size[1]), few[7];
  for (int k = 0; k < 7; k++) few[k] = random_bits(random) & greatest;
  const unsigned extremes[] = {0, 1, greatest / 2, greatest / 2 + 1, greatest - 1, greatest};
  for (int i = 0; i < n; i++) {
    unsigned bits = (unsigned)random_bits(random);
    keys[i] = shape->variant == RANDOM          ? bits & greatest
              : shape->variant == FEW           ? few[bits % 7]
              : shape->variant == EQUAL         ? greatest
              : shape->variant == FALLING       ? greatest - greatest / n * i
              : shape->variant == RISING        ? greatest / n * i
              : shape->variant == LAST_IS_LOWER ? greatest >> (i == n - 1)
                                                : extremes[bits % 6];
  }
}

static void prepare(Trial *trial, const Case *shape) {
  int n = shape->size[0];
  trial_set_int(trial, "n", n);
  trial_set_int(trial, "key_bits", shape->size[1]);
  trial_set_items(trial, n, "hits");
  unsigned *keys = trial_buffer(
      trial, (Buffer){"hits.keys", BUFFER_INPUT, TYPE_UNSIGNED, .count = n, .whole = true});
  int *ids =
      trial_buffer(trial, (Buffer){"hits.ids", BUFFER_INPUT, TYPE_INT, .count = n, .fixed = true});
  if (keys) fill_keys(trial_random(trial), shape, keys);
  for (int i = 0; ids && i < n; i++) ids[i] = id_of(i);
  trial_buffer(trial, (Buffer){"sorted.keys", BUFFER_OUTPUT, TYPE_UNSIGNED, .count = n});
  trial_buffer(trial, (Buffer){"sorted.ids", BUFFER_OUTPUT, TYPE_INT, .count = n});
  trial_buffer(trial, (Buffer){"spare.keys", BUFFER_SCRATCH, TYPE_UNSIGNED, .count = n});
  trial_buffer(trial, (Buffer){"spare.ids", BUFFER_SCRATCH, TYPE_INT, .count = n});
  trial_buffer(trial, (Buffer){"table", BUFFER_SCRATCH, TYPE_INT, .count = sort_table_ints(n)});
}

// Whether some bits of the keys never fall, once the bits of `flip` are inverted.
static bool ascends(const unsigned *keys, int n, unsigned mask, unsigned flip) {
  for (int i = 1; i < n; i++)
    if (((keys[i] ^ flip) & mask) < ((keys[i - 1] ^ flip) & mask)) return false;
  return true;
}

static bool is_untouched(Trial *trial, const char *name) {
  const unsigned *keys = trial_output(trial, name);
  for (int i = 0, n = trial_int(trial, "n"); i < n; i++)
    if (!never_written(&keys[i])) return false;
  return true;
}

static bool result_is_in_spare(Trial *trial) {
  int n = trial_int(trial, "n");
  const unsigned *keys = trial_output(trial, "spare.keys");
  return !never_written(keys) && !never_written(&keys[n - 1]) && ascends(keys, n, ~0U, 0) &&
         (keys[0] < keys[n - 1] || n == 1);
}

static void explain_spare(Trial *trial) {
  if (result_is_in_spare(trial))
    trial_cause(trial,
                "The sorted keys are in spare.keys. The two arrays take turns, so the number "
                "of passes decides which one the first pass must write.");
}

// Whether the first hits of the output are those of a first tile, and no others.
static bool stays_in_tile(Trial *trial, int length) {
  const int *ids = trial_output(trial, "sorted.ids");
  for (int slot = 0; slot < length; slot++)
    if (index_of(ids[slot]) >= (unsigned)length) return false;
  return length % 32 == 0;
}

static void explain_fall(Trial *trial, int slot) {
  int n = trial_int(trial, "n"), bits = trial_int(trial, "key_bits"), low = bits - 1, high = low;
  const unsigned *keys = trial_output(trial, "sorted.keys");
  while (low > 0 && !ascends(keys, n, (1U << low) - 1, 0)) low--;
  while (high > 0 && !ascends(keys, n, ~0U << (bits - high), 0)) high--;
  explain_spare(trial);
  if (trial_case(trial)->variant == LAST_IS_LOWER && trial_is_first_failure(trial))
    trial_cause(trial,
                "Mixed keys were sorted rightly. If you skip work for keys that are in order, "
                "or for a digit that all share, that test must see every key, and compare "
                "across the edges of tiles.");
  else if (bits == 32 && ascends(keys, n, ~0U, 1U << 31))
    trial_cause(trial, "The keys were sorted as signed ints. They are unsigned, so those with the "
                       "top bit set come last.");
  else if (stays_in_tile(trial, slot))
    trial_cause(trial,
                "The first %d hits were sorted only among themselves. The scan must meet the table "
                "in the order of the output: every tile's count of one digit, then the next digit.",
                slot);
  else if (low > 0)
    trial_cause(trial,
                "The keys are in the order of their lowest %d bit%s only. The passes must go from "
                "the lowest digit to the highest, and cover all %d bits.",
                low, low == 1 ? "" : "s", bits);
  else if (high > 0)
    trial_cause(trial,
                "The keys are in the order of their highest %d bit%s only, so the work of earlier "
                "passes was lost. Each pass must read what the one before wrote, and be stable.",
                high, high == 1 ? "" : "s");
  trial_guess(trial,
              "Both kernels of a pass must use the same digit, tiles and layout of the table.");
}

static void explain_stranger(Trial *trial, int slot, unsigned key, int id) {
  const unsigned *keys = trial_input(trial, "hits.keys");
  unsigned index = index_of(id), n = trial_int(trial, "n");
  if (never_written(&key)) {
    trial_wrong(trial, "sorted.keys[%d] was never written", slot);
    explain_spare(trial);
    if (is_untouched(trial, "sorted.keys") && is_untouched(trial, "spare.keys"))
      trial_cause(trial,
                  "No key was stored anywhere. Keys that are shorter than a digit still need "
                  "a pass, and hits that fill no tile still need a block.");
    trial_guess(trial, "A slot stays empty if a hit is not moved, if two get the same slot, or if "
                       "the table counts one that does not exist.");
  } else if (never_written(&id)) {
    trial_wrong(trial, "sorted.ids[%d] was never written", slot);
    trial_cause(trial, "The key was stored without its id. Every pass must move both.");
  } else if (index < n) {
    trial_wrong(trial,
                "sorted.ids[%d] is the id of hit %u, whose key is %#x, but the key beside it "
                "is %#x",
                slot, index, keys[index], key);
    trial_guess(trial, "Every pass must move the whole key, and its id from the same place to the "
                       "same slot.");
  } else {
    trial_wrong(trial, "sorted.ids[%d] is %d, which is no hit's id", slot, id);
    trial_guess(trial,
                "An id may be any int, so it must be copied from hits.ids. A thread past the "
                "end has no hit to count or to move.");
  }
}

typedef struct {
  const unsigned *keys;
  unsigned n;
  size_t slot; // the last one read, and what it holds
  unsigned key, index;
} Walk;

static bool read_slot(Trial *trial, Walk *walk, size_t slot) {
  int id = *(const int *)trial_record(trial, "sorted.ids", slot, sizeof id);
  walk->key = *(const unsigned *)trial_record(trial, "sorted.keys", slot, sizeof walk->key);
  walk->index = index_of(id);
  walk->slot = slot;
  if (walk->index < walk->n && walk->keys[walk->index] == walk->key) return true;
  explain_stranger(trial, (int)slot, walk->key, id);
  return false;
}

// If every slot holds a hit that belongs strictly after the one before, all n hits are there.
static void judge_slot(Trial *trial, size_t slot, void *context) {
  Walk *walk = context;
  if (slot > 0 && walk->slot != slot - 1 && !read_slot(trial, walk, slot - 1)) return;
  Walk before = *walk;
  if (!read_slot(trial, walk, slot) || slot == 0 || before.key < walk->key) return;
  if (before.key > walk->key) {
    trial_wrong(trial, "sorted.keys[%zu] is %#x, which is less than the %#x before it", slot,
                walk->key, before.key);
    explain_fall(trial, (int)slot);
  } else if (before.index == walk->index) {
    trial_wrong(trial, "sorted.ids[%zu] is the id of hit %u, and so is the one before it", slot,
                walk->index);
    trial_guess(trial, "A pass cannot write the array that it reads, and must move each hit once.");
  } else if (before.index > walk->index) {
    trial_wrong(trial,
                "sorted.ids[%zu] is the id of hit %u, but hit %u has the same key and was "
                "put before it: the sort is not stable",
                slot, walk->index, before.index);
    trial_cause(trial, "A hit's rank must count the hits with its digit that stand before it. "
                       "Tickets from an atomic come in any order, even within a warp.");
  }
}

static void verify(Trial *trial) {
  Walk walk = {.keys = trial_input(trial, "hits.keys"), .n = trial_int(trial, "n")};
  judge_records(trial, walk.n, judge_slot, &walk);
}

// A pass moves 20 bytes a hit, and up to 20 more for the table. One for each bit makes 640 or more.
static void technique(Trial *trial) {
  int n = trial_int(trial, "n");
  const TraceCounts *counts = &trial_effects(trial)->total.counts;
  require_parallel_work(trial, n * (sizeof(unsigned) + sizeof(int)));
  require_at_most(trial, "bytes of global memory loaded and stored per hit",
                  ratio(counts->global_load.thread_bytes + counts->global_store.thread_bytes, n),
                  500,
                  "Each hit goes through global memory many times. Sort by 4 to 8 bits in a pass, "
                  "and find a hit's rank in registers and shared memory.");
}

const Exercise exercise = {
    .position = 33,
    .title = "a stable radix sort of hits by key",
    .is_further_work = true,
    .entry_points = {"sort_hits"},
    .offers = {"scan_ready.h"},
    .forbids_libraries = true,
    CASES(cases),
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
    .pass_line = 2.4,
};
