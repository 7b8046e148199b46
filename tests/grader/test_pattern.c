#include "grader/judge/trial/pattern.h"
#include "grader/runner/protocol.h"
#include "tests/support/command.h"

#include <string.h>

enum { COUNT = 1000 };

typedef bool Chooser(size_t index);

static Expected squares(void *context, size_t index) {
  (void)context;
  return (Expected){(double)(index * index), 0};
}

static Description described(Chooser *is_wrong, int wrong_value, size_t columns) {
  static int got[COUNT];
  for (size_t i = 0; i < COUNT; i++) got[i] = is_wrong(i) ? wrong_value : (int)(i * i);
  Buffer buffer = {"out", BUFFER_OUTPUT, TYPE_INT, .count = COUNT, .columns = columns};
  return describe_wrong_values(&(Comparison){&buffer, got, NULL, squares, NULL});
}

static bool last_block(size_t i) {
  return i >= 768;
}
static bool after_first_block(size_t i) {
  return i >= 256;
}
static bool both_ends(size_t i) {
  return i < 3 || i >= COUNT - 3;
}
static bool halo(size_t i) {
  return i > 3 && (i % 128 < 3 || i % 128 >= 125);
}
static bool partial_tiles(size_t i) {
  return i / 40 >= 16 || i % 40 >= 32;
}
static bool frame(size_t i) {
  return i < 40 || i >= COUNT - 40 || i % 40 == 0 || i % 40 == 39;
}
static bool few_near_an_edge(size_t i) {
  return i == 50 || i == 101 || i == 322;
}
static bool one(size_t i) {
  return i == 500;
}
static bool every_seventh(size_t i) {
  return i % 7 == 5;
}

Test(pattern, wrong_values_are_described_by_their_pattern) {
  static const struct {
    Chooser *is_wrong;
    int value;
    size_t columns;
    const char *message;
  } patterns[] = {
      {last_block, POISON_WORD, 0,
       "only the last 232 of the 1,000 values of out were never written (1000 mod 256 = 232)"},
      {after_first_block, -1, 0, "only the first 256 of the 1,000 values of out are right"},
      {both_ends, -1, 0, "only the first 3 and the last 3 of the 1,000 values of out are wrong"},
      {halo, -1, 0, "all within 3 of a multiple of 128"},
      {partial_tiles, POISON_WORD, 40, "only its top left corner of 16 by 32 is right"},
      {frame, -1, 40, "all in a border 1 wide"},
      {few_near_an_edge, -1, 40, "3 of the 1,000 values of out are wrong, from"},
      {one, -1, 0, "only out[500] is wrong: it is -1; it should be 250000"},
      {every_seventh, -1, 0, "143 of the 1,000 values of out are wrong, from out[5] to out[999]"},
  };
  for (size_t i = 0; i < LENGTH(patterns); i++) {
    Description description =
        described(patterns[i].is_wrong, patterns[i].value, patterns[i].columns);
    assert_says(description.message, patterns[i].message);
    assert_says(description.table, "<-- wrong");
  }
}

Test(pattern, the_map_marks_just_the_wrong_cells) {
  CellMap map = described(partial_tiles, POISON_WORD, 40).cells;
  cr_assert(map.is_matrix && map.rows == 25 && map.columns == 40);
  for (size_t i = 0; i < COUNT; i++)
    cr_assert_eq(map.cells[i / 40][i % 40], partial_tiles(i) ? CELL_UNTOUCHED : CELL_RIGHT);
  map = described(one, -1, 0).cells;
  cr_assert(!map.is_matrix && map.row_length == 32);
  for (size_t i = 0; i < COUNT; i++)
    cr_assert_eq(map.cells[i / 32][i % 32], one(i) ? CELL_WRONG : CELL_RIGHT);
}

Test(pattern, a_map_of_any_size_fits_and_loses_no_wrong_value) {
  static const size_t shapes[][2] = {{1, 0}, {4097, 0}, {1 << 28, 0}, {129, 1}, {3 << 20, 1 << 20}};
  for (size_t i = 0; i < LENGTH(shapes); i++) {
    CellMap map;
    cell_map_start(&map, &(Buffer){"out", .count = shapes[i][0], .columns = shapes[i][1]});
    cr_assert(map.rows <= CELL_MAP_SIDE && map.columns <= CELL_MAP_SIDE);
    cell_map_mark(&map, map.count - 1, CELL_WRONG);
    cell_map_mark(&map, map.count - 1, CELL_UNTOUCHED);
    cr_expect(memchr(map.cells[map.rows - 1], CELL_WRONG, map.columns));
  }
}

Test(pattern, a_shift_is_named) {
  static int got[COUNT];
  for (int i = 0; i < COUNT; i++) got[i] = (i + 3) * (i + 3);
  Buffer buffer = {"out", BUFFER_OUTPUT, TYPE_INT, .count = COUNT};
  Description description = describe_wrong_values(&(Comparison){&buffer, got, NULL, squares, NULL});
  assert_says(description.message, "out[i] holds what belongs in out[i + 3]");
}

Test(pattern, nan_fits_no_finite_tolerance) {
  cr_expect_not(value_fits(NAN, (Expected){1, 1e30}));
  cr_expect_not(value_fits(INFINITY, (Expected){1, 1e30}));
  cr_expect(value_fits(-INFINITY, (Expected){-INFINITY, 0}));
  cr_expect(value_fits(NAN, (Expected){0, INFINITY}));
}
