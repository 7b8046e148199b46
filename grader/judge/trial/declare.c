// The functions of check.h with which a check declares its arguments and reads them back.
#include "grader/judge/trial/trial.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SAMPLED_INPUT_BYTES = 4 << 20 };

/** For an estimate, a long input is cut to so many records, which are then repeated. They fill
 * whole pages. */
enum { PATTERN_RECORDS = 65536, LEAST_REPEATED_BYTES = 8 << 20 };

static const size_t element_sizes[] = {
    [TYPE_BYTE] = 1,
    [TYPE_INT] = sizeof(int),
    [TYPE_UNSIGNED] = sizeof(unsigned),
    [TYPE_FLOAT] = sizeof(float),
    [TYPE_DOUBLE] = sizeof(double),
    [TYPE_HALF] = sizeof(uint16_t),
};

static void insist(bool condition, const char *name, const char *complaint) {
  if (!condition) exit(complain("a check.c is at fault: '%s' %s", name, complaint));
}

void *trial_buffer(Trial *trial, Buffer buffer) {
  size_t index = trial->layout.buffer_count++, record = buffer.record ? buffer.record : 1;
  insist(index < MAX_BUFFERS, buffer.name, "is one buffer too many");
  insist(strlen(buffer.name) < NAME_BYTES, buffer.name, "is too long a name");
  insist(buffer.count % record == 0, buffer.name, "is not a whole number of records");
  insist(buffer.type != TYPE_HALF || buffer.role == BUFFER_INPUT, buffer.name,
         "is half, but no input");
  BufferLayout *layout = &trial->layout.buffers[index];
  *layout = (BufferLayout){
      .role = buffer.role, .place = buffer.place, .type = buffer.type, .whole = buffer.whole};
  SET_TEXT(layout->name, "%s", buffer.name);
  layout->element_bytes = element_sizes[buffer.type];
  layout->bytes = buffer.count * layout->element_bytes;
  layout->record_bytes = buffer.fixed ? 0 : record * layout->element_bytes;
  JudgeBuffer *held = &trial->held[index];
  held->declared = buffer;
  held->declared.name = layout->name;
  bool is_held = !case_is_sampled(trial->shape) || layout->bytes <= MAX_SAMPLED_INPUT_BYTES;
  if (is_held && (buffer.role == BUFFER_INPUT || buffer.role == BUFFER_UPDATED))
    held->input = allocate(layout->bytes);
  size_t period = PATTERN_RECORDS * layout->record_bytes;
  if (trial->layout.mode == MODE_ESTIMATED && held->input && layout->bytes >= 2 * period &&
      layout->bytes >= LEAST_REPEATED_BYTES)
    layout->period = period;
  return held->input;
}

int trial_records_used(const Trial *trial, const char *name) {
  size_t index = trial_buffer_index(trial, name);
  const Buffer *buffer = &trial->held[index].declared;
  if (trial->layout.buffers[index].period) return PATTERN_RECORDS;
  return (int)(buffer->count / (buffer->record ? buffer->record : 1));
}

static void set_scalar(Trial *trial, const char *name, double value, bool is_integer) {
  insist(trial->layout.scalar_count < MAX_SCALARS, name, "is one argument too many");
  insist(strlen(name) < NAME_BYTES, name, "is too long a name");
  Scalar *scalar = &trial->layout.scalars[trial->layout.scalar_count++];
  *scalar = (Scalar){.value = value, .is_integer = is_integer};
  SET_TEXT(scalar->name, "%s", name);
}

void trial_set_int(Trial *trial, const char *name, int value) {
  set_scalar(trial, name, value, true);
}

void trial_set_real(Trial *trial, const char *name, double value) {
  set_scalar(trial, name, value, false);
}

void trial_set_traffic(Trial *trial, double bytes) {
  trial->traffic = bytes;
}

void trial_set_operations(Trial *trial, double operations) {
  trial->operations = operations;
}

void trial_set_items(Trial *trial, double count, const char *unit) {
  trial->items = count;
  trial->unit = unit;
}

double trial_real(const Trial *trial, const char *name) {
  size_t i = 0;
  while (i < trial->layout.scalar_count && strcmp(trial->layout.scalars[i].name, name) != 0) i++;
  insist(i < trial->layout.scalar_count, name, "is not an argument that it declared");
  return trial->layout.scalars[i].value;
}

int trial_int(const Trial *trial, const char *name) {
  return (int)trial_real(trial, name);
}

size_t trial_buffer_index(const Trial *trial, const char *name) {
  size_t i = 0;
  while (i < trial->layout.buffer_count && strcmp(trial->layout.buffers[i].name, name) != 0) i++;
  insist(i < trial->layout.buffer_count, name, "is not a buffer that it declared");
  return i;
}

const void *trial_input(const Trial *trial, const char *name) {
  const void *input = trial->held[trial_buffer_index(trial, name)].input;
  insist(input != NULL, name, "is not an input");
  return input;
}

void *trial_keep_truth(Trial *trial, size_t bytes) {
  insist(!trial->truth, "trial_keep_truth", "is called twice for one case");
  return trial->truth = allocate(bytes);
}

const void *trial_truth(const Trial *trial) {
  return trial->truth;
}

void trial_set_figure(Trial *trial, const char *name, double value) {
  insist(trial->quality.count < MAX_FIGURES, name, "is one figure too many");
  Figure *figure = &trial->quality.figures[trial->quality.count++];
  SET_TEXT(figure->name, "%s", name);
  figure->value = value;
}

Random *trial_random(Trial *trial) {
  return &trial->random;
}

const Case *trial_case(const Trial *trial) {
  return trial->shape;
}

void *trial_scratch(Trial *trial, size_t bytes) {
  trial->scratch = resize(trial->scratch, (trial->scratch_count + 1) * sizeof(void *));
  return trial->scratch[trial->scratch_count++] = allocate(bytes);
}
