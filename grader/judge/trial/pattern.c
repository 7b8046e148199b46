#include "grader/judge/trial/pattern.h"

#include <stdlib.h>
#include <string.h>

enum { SHOWN_VALUES = 6, SMALLEST_BLOCK = 32, LARGEST_BLOCK = 1024, LARGEST_SHIFT = 8 };

typedef struct {
  const Comparison *comparison;
  const char *name;
  size_t count;
  bool *is_wrong;
  size_t wrong, untouched, not_numbers;
  size_t first, last; // of the wrong ones
} Survey;

typedef bool Pattern(const Survey *survey, Description *description);

static double got_at(const Comparison *comparison, size_t index) {
  return element_at(comparison->got, comparison->buffer->type, index);
}

static Expected expected_at(const Comparison *comparison, size_t index) {
  return comparison->reference(comparison->context, index);
}

static bool untouched(const Comparison *comparison, size_t index) {
  ElementType type = comparison->buffer->type;
  if (comparison->before)
    return got_at(comparison, index) == element_at(comparison->before, type, index);
  size_t word = type == TYPE_BYTE ? index / 4 : type == TYPE_DOUBLE ? 2 * index : index;
  bool whole_word = type != TYPE_BYTE || 4 * word + 4 <= comparison->buffer->count;
  return whole_word && never_written((const uint32_t *)comparison->got + word);
}

static Survey take_survey(const Comparison *comparison) {
  Survey survey = {
      comparison, comparison->buffer->name, comparison->buffer->count, NULL, 0, 0, 0, 0, 0};
  survey.is_wrong = allocate(survey.count);
  for (size_t i = 0; i < survey.count; i++) {
    if (value_fits(got_at(comparison, i), expected_at(comparison, i))) continue;
    survey.is_wrong[i] = true;
    if (survey.wrong++ == 0) survey.first = i;
    survey.last = i;
    survey.untouched += untouched(comparison, i);
    survey.not_numbers += isnan(got_at(comparison, i)) != 0;
  }
  return survey;
}

static const char *verdict(const Survey *survey) {
  bool one = survey->wrong == 1;
  if (survey->untouched == survey->wrong && survey->comparison->before)
    return one ? "was never changed" : "were never changed";
  if (survey->untouched == survey->wrong) return one ? "was never written" : "were never written";
  if (survey->not_numbers == survey->wrong) return one ? "is NaN" : "are NaN";
  return one ? "is wrong" : "are wrong";
}

static Digits shown(const Comparison *comparison, double value) {
  Digits digits;
  ElementType type = comparison->buffer->type;
  SET_TEXT(digits.text, type == TYPE_FLOAT ? "%.8g" : "%.12g", value);
  if (isnan(value)) SET_TEXT(digits.text, "NaN");
  return digits;
}

static Digits position(const Comparison *comparison, size_t index) {
  Digits digits;
  size_t columns = comparison->buffer->columns;
  if (columns)
    SET_TEXT(digits.text, "[%zu][%zu]", index / columns, index % columns);
  else
    SET_TEXT(digits.text, "[%zu]", index);
  return digits;
}

static bool single_value(const Survey *survey, Description *description) {
  if (survey->wrong != 1) return false;
  const Comparison *comparison = survey->comparison;
  SET_TEXT(description->message, "%s%s%s ", survey->count > 1 ? "only " : "", survey->name,
           position(comparison, survey->first).text);
  if (survey->untouched)
    ADD_TEXT(description->message, "%s", verdict(survey));
  else
    ADD_TEXT(description->message, "is %s%s", survey->count > 1 ? "wrong: it is " : "",
             shown(comparison, got_at(comparison, survey->first)).text);
  ADD_TEXT(description->message, "; it should be %s",
           shown(comparison, expected_at(comparison, survey->first).value).text);
  return true;
}

static bool shifted(const Survey *survey, Description *description) {
  if (survey->count < (size_t)4 * LARGEST_SHIFT || survey->wrong < survey->count / 2) return false;
  for (int shift = -LARGEST_SHIFT; shift <= LARGEST_SHIFT; shift++) {
    size_t end = survey->count < 4096 ? survey->count - LARGEST_SHIFT : 4000, fitting = 0;
    for (size_t i = LARGEST_SHIFT; i < end; i++)
      fitting += survey->is_wrong[i] && value_fits(got_at(survey->comparison, i),
                                                   expected_at(survey->comparison, i + shift));
    if (10 * fitting < 9 * (end - LARGEST_SHIFT)) continue;
    SET_TEXT(description->message,
             "the values are shifted: %s[i] holds what belongs in %s[i %c %d]", survey->name,
             survey->name, shift < 0 ? '-' : '+', abs(shift));
    return true;
  }
  return false;
}

static bool everything(const Survey *survey, Description *description) {
  SET_TEXT(description->message, "all %s values of %s %s", grouped(survey->count).text,
           survey->name, verdict(survey));
  return survey->wrong == survey->count;
}

// What partial tiles, swapped axes and a grid rounded down leave: a right corner and a wrong rest.
static bool right_corner(const Survey *survey, Description *description) {
  size_t columns = survey->comparison->buffer->columns;
  if (columns == 0) return false;
  size_t rows = survey->count / columns, right_rows = 0, right_columns = 0;
  while (right_columns < columns && !survey->is_wrong[right_columns]) right_columns++;
  while (right_rows < rows && !survey->is_wrong[right_rows * columns]) right_rows++;
  for (size_t row = 0; row < right_rows; row++)
    if (memchr(survey->is_wrong + row * columns, true, right_columns)) return false;
  size_t outside = survey->count - right_rows * right_columns;
  if (outside == survey->count || 10 * survey->wrong < 9 * outside) return false;
  // One right cell in the corner is chance, as on the diagonal of a matrix that was not transposed.
  if (right_rows * right_columns == 1 && survey->wrong != outside) return false;
  SET_TEXT(description->message,
           "%s has %zu rows and %zu columns, but only its top left corner of %zu by %zu is "
           "right: %s values beyond it %s",
           survey->name, rows, columns, right_rows, right_columns, grouped(survey->wrong).text,
           verdict(survey));
  if (strstr(verdict(survey), "never"))
    description->cause =
        "No thread stored beyond that corner. Compare the grid with the kernel's indices: each of "
        "grid.x and grid.y must cover the axis that its blockIdx runs along, rounded up.";
  return true;
}

static bool border(const Survey *survey, Description *description) {
  size_t columns = survey->comparison->buffer->columns;
  if (columns == 0) return false;
  size_t rows = survey->count / columns, depth = 0;
  for (size_t i = survey->first; i <= survey->last; i++) {
    size_t row = i / columns, column = i % columns;
    size_t down = row < rows - 1 - row ? row : rows - 1 - row;
    size_t across = column < columns - 1 - column ? column : columns - 1 - column;
    size_t inside = 1 + (down < across ? down : across);
    if (survey->is_wrong[i] && inside > depth) depth = inside;
  }
  SET_TEXT(description->message, "%s of the %s values of %s %s, all in a border %zu wide",
           grouped(survey->wrong).text, grouped(survey->count).text, survey->name, verdict(survey),
           depth);
  if (4 * depth >= rows || 4 * depth >= columns) return false;
  // A few wrong cells may all lie near an edge by chance.
  return 10 * survey->wrong >= survey->count - (rows - 2 * depth) * (columns - 2 * depth);
}

static bool tail(const Survey *survey, Description *description) {
  if (survey->first + survey->wrong != survey->count) return false;
  SET_TEXT(description->message, "only the last %s of the %s values of %s %s",
           grouped(survey->wrong).text, grouped(survey->count).text, survey->name, verdict(survey));
  // Several block sizes may fit. 256 is the commonest, so it is tried first.
  static const size_t blocks[] = {256, 128, 512, 1024, 64, 32};
  for (size_t i = 0; i < LENGTH(blocks); i++) {
    if (survey->count % blocks[i] != survey->wrong) continue;
    ADD_TEXT(description->message, " (%zu mod %zu = %zu)", survey->count, blocks[i], survey->wrong);
    return true;
  }
  if (survey->wrong > survey->first)
    SET_TEXT(description->message, "only the first %s of the %s values of %s %s right: the rest %s",
             grouped(survey->first).text, grouped(survey->count).text, survey->name,
             survey->first == 1 ? "is" : "are", verdict(survey));
  return true;
}

static bool ends(const Survey *survey, Description *description) {
  size_t head = 0, foot = 0;
  while (survey->is_wrong[head]) head++;
  while (survey->is_wrong[survey->count - 1 - foot]) foot++;
  SET_TEXT(description->message, "only the first %s", grouped(head).text);
  if (foot) ADD_TEXT(description->message, " and the last %s", grouped(foot).text);
  ADD_TEXT(description->message, " of the %s values of %s %s", grouped(survey->count).text,
           survey->name, verdict(survey));
  return head + foot == survey->wrong && 2 * survey->wrong <= survey->count;
}

static bool block_edges(const Survey *survey, Description *description) {
  for (size_t block = LARGEST_BLOCK; block >= SMALLEST_BLOCK; block /= 2) {
    size_t reach = 0;
    for (size_t i = survey->first; i <= survey->last; i++) {
      size_t after = i % block + 1, before = block - i % block;
      size_t distance = after < before ? after : before;
      // The end of the array is the edge of a block too.
      if (survey->count - i < distance) distance = survey->count - i;
      if (survey->is_wrong[i] && distance > reach) reach = distance;
    }
    if (8 * reach > block || survey->count < block + reach || survey->wrong < 3) continue;
    SET_TEXT(description->message,
             "%s of the %s values of %s %s, all within %zu of a multiple of %zu or of the end",
             grouped(survey->wrong).text, grouped(survey->count).text, survey->name,
             verdict(survey), reach, block);
    return true;
  }
  return false;
}

static bool scattered(const Survey *survey, Description *description) {
  SET_TEXT(description->message, "%s of the %s values of %s %s, from %s%s to %s%s",
           grouped(survey->wrong).text, grouped(survey->count).text, survey->name, verdict(survey),
           survey->name, position(survey->comparison, survey->first).text, survey->name,
           position(survey->comparison, survey->last).text);
  return true;
}

static void draw_table(const Survey *survey, Description *description) {
  const Comparison *comparison = survey->comparison;
  size_t start = survey->first < 2 ? 0 : survey->first - 2;
  SET_TEXT(description->table, "%-22s %16s %16s\n", "", "expected", "got");
  for (size_t i = start; i < start + SHOWN_VALUES && i < survey->count; i++) {
    Digits got = shown(comparison, got_at(comparison, i));
    if (!comparison->before && untouched(comparison, i)) SET_TEXT(got.text, "(not written)");
    char label[80];
    SET_TEXT(label, "%s%s", survey->name, position(comparison, i).text);
    Expected expected = expected_at(comparison, i);
    ADD_TEXT(description->table, "%-22s %16s %16s%s\n", label,
             isinf(expected.tolerance) ? "(any)" : shown(comparison, expected.value).text, got.text,
             survey->is_wrong[i] ? "  <-- wrong" : "");
  }
}

static void map_cells(const Survey *survey, CellMap *map) {
  cell_map_start(map, survey->comparison->buffer);
  for (size_t i = survey->first; i <= survey->last; i++)
    if (survey->is_wrong[i])
      cell_map_mark(map, i, untouched(survey->comparison, i) ? CELL_UNTOUCHED : CELL_WRONG);
}

Description describe_wrong_values(const Comparison *comparison) {
  static Pattern *const patterns[] = {single_value, shifted, everything,  right_corner, border,
                                      tail,         ends,    block_edges, scattered};
  Survey survey = take_survey(comparison);
  Description description = {.first = survey.first,
                             .in_part = survey.wrong > 1 && survey.wrong < survey.count};
  for (size_t i = 0; !patterns[i](&survey, &description); i++) continue;
  if (survey.count > 1) draw_table(&survey, &description);
  map_cells(&survey, &description.cells);
  free(survey.is_wrong);
  return description;
}
