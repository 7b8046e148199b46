#include "grader/check.h"

#include <math.h>
#include <stdlib.h>

enum { RADIUS = 2, SIZE = 2 * RADIUS + 1, WEIGHTS = SIZE * SIZE };

// On fewer pixels, one mistake's output may equal another's by chance.
enum { TELLING_PIXELS = 60 };

enum { PLAIN, LONG_PIXELS, LONG_WEIGHTS, LONG_BIAS, NO_WEIGHT, TINY, VAST, LAST_WEIGHT_OTHER };

// The sizes are width and height.
static const Case cases[] = {
    {.size = {0, 0}},
    {.size = {0, 3}},
    {.size = {3, 0}},
    {.size = {0, 1}},
    {.size = {1, 0}},
    {.size = {1, 1}},
    {.size = {3, 2}},
    {.size = {4, 5}},
    {.size = {1, 40}},
    {.size = {40, 1}},
    {.size = {11, 7}},
    {.size = {32, 32}},
    {.size = {33, 17}},
    {.size = {19, 70}},
    // With blocks of up to 32 x 32, the last ones hold one column and one row, and some are inside.
    {.size = {65, 65}},
    {.size = {21, 13}, .variant = LAST_WEIGHT_OTHER},
    {.size = {21, 13, 1}, .variant = LAST_WEIGHT_OTHER, .note = "only one weight has changed"},
    {.size = {0, 13, 2}, .variant = LAST_WEIGHT_OTHER},
    {.size = {21, 13, 2},
     .variant = LAST_WEIGHT_OTHER,
     .note = "the weights of the last call, whose image was empty"},
    {.size = {21, 13}, .variant = LONG_PIXELS, .note = "pixels of both signs and many digits"},
    {.size = {21, 13}, .variant = LONG_WEIGHTS, .note = "weights of many digits"},
    {.size = {21, 13}, .variant = LONG_BIAS, .note = "a bias of many digits"},
    {.size = {21, 13}, .variant = NO_WEIGHT, .note = "all weights are 0"},
    {.size = {21, 13}, .variant = TINY, .note = "tiny pixels, and no bias"},
    {.size = {21, 13}, .variant = VAST, .note = "vast pixels"},
    {.size = {1031, 3}},
    {.size = {2, 1031}},
    {.size = {251, 131}, .use = CASE_TECHNIQUE},
    // More than 1,024 blocks of 256 threads, so that <<<block, grid>>> is refused.
    {.size = {17, 8193}},
    {.size = {16384, 1}},
    {.size = {1, 16384}},
    {.size = {16384, 67}, .use = CASE_LARGE},
    {.size = {131, 16384}, .use = CASE_LARGE},
    {.size = {4096, 4096}, .use = CASE_TIMED},
    {.size = {16384, 16384}, .use = CASE_SAMPLED},
};

// Weights that nearly cancel make about half of the sums negative, whatever the seed.
static void draw_weights(Random *random, float *weights) {
  weights[0] = random_nonzero(random, 1) / 4.0F;
  for (int i = 1; i < WEIGHTS; i += 2) {
    weights[i] = random_int(random, 1, 16) / 4.0F;
    weights[i + 1] = -weights[i];
  }
  for (int i = WEIGHTS - 1; i > 0; i--) {
    int other = random_int(random, 0, i);
    float weight = weights[i];
    weights[i] = weights[other];
    weights[other] = weight;
  }
}

// Pixels are odd multiples of their unit, or 0, and weights of a quarter. Counted in quarters of
// that unit, a product takes at most 19 bits and the bias 21, so every sum is exact in a float.
static const struct {
  int pixel_bits, weight_bits;
  float unit, bias;
} ranges[] = {
    [LONG_PIXELS] = {17, 2, 0x1p-12F, -2.25F},
    [LONG_WEIGHTS] = {2, 17, 0x1p-12F, 1.75F},
    [LONG_BIAS] = {10, 4, 0x1p-18F, 0x1921fbp-20F},
    [NO_WEIGHT] = {10, 0, 1, 3.25F},
    [TINY] = {10, 4, 0x1p-120F, 0},
    [VAST] = {10, 4, 0x1p100F, -0x5p108F},
};

// The middle of the image is empty, over more than the filter's size.
static void draw_in_range(Random *random, const Case *shape, float *image, float *weights) {
  int width = shape->size[0], height = shape->size[1], bits = ranges[shape->variant].weight_bits;
  for (int i = 0; i < width * height; i++) {
    bool empty = abs(i % width - width / 2) <= RADIUS && abs(i / width - height / 2) <= RADIUS;
    int units = empty ? 0 : random_odd(random, ranges[shape->variant].pixel_bits);
    image[i] = units * ranges[shape->variant].unit;
  }
  for (int i = 0; i < WEIGHTS; i++)
    weights[i] = bits == 0 || i % 9 == 4 ? 0 : random_odd(random, bits) / 4.0F;
}

// The plain cases have eighths and quarters, whose sums are exact too.
static void prepare(Trial *trial, const Case *shape) {
  int width = shape->size[0], height = shape->size[1], pixels = width * height;
  Random *random = trial_random(trial);
  trial_set_int(trial, "width", width);
  trial_set_int(trial, "height", height);
  trial_set_traffic(trial, 2.0 * sizeof(float) * pixels);
  bool plain = shape->variant == PLAIN || shape->variant == LAST_WEIGHT_OTHER;
  trial_set_real(trial, "bias",
                 plain ? random_nonzero(random, 40) / 4.0 : ranges[shape->variant].bias);
  float *image = trial_buffer(
      trial, (Buffer){"image", BUFFER_INPUT, TYPE_FLOAT, .count = pixels, .columns = width});
  float *weights = trial_buffer(
      trial, (Buffer){"weights", BUFFER_INPUT, TYPE_FLOAT, .count = WEIGHTS, .place = ON_HOST});
  trial_buffer(trial, (Buffer){"out", BUFFER_OUTPUT, TYPE_FLOAT, .count = pixels, .columns = width,
                               .whole = true});
  if (!plain) {
    draw_in_range(random, shape, image, weights);
    return;
  }
  for (int i = 0; i < pixels && image; i++) image[i] = random_int(random, 1, 255) / 8.0F;
  draw_weights(random, weights);
  for (int i = 0; i < WEIGHTS && shape->variant == LAST_WEIGHT_OTHER; i++)
    weights[i] = (i % 7 + 1 + (i == WEIGHTS - 1 ? shape->size[2] : 0)) / 4.0F;
}

typedef enum {
  NO_MISTAKE,
  NO_RELU,
  NO_BIAS,
  BIAS_AFTER_RELU,
  NO_WEIGHTS,
  POINTER_SIZE_UPLOADED,
  COUNT_UPLOADED,
  FILTER_TRANSPOSED,
  FILTER_MIRRORED,
  SIDES_SWAPPED,
  EDGES_REPEATED,
  ROWS_JOINED,
  MISTAKE_COUNT
} Mistake;

// The ReLU can hide the few weights of a short upload, so it shares its words with a missing one.
static const char weights_missing[] =
    "The kernel sees 0 for all or most of the weights: they were not uploaded, or not in full. The "
    "copy's size is in bytes, and sizeof a pointer is not that of its array.";

static const char *const causes[MISTAKE_COUNT] = {
    [NO_RELU] = "Negative sums were stored as they are: the ReLU is missing.",
    [NO_BIAS] = "The bias was not added.",
    [BIAS_AFTER_RELU] = "The bias was added after the ReLU. It belongs in the sum.",
    [NO_WEIGHTS] = weights_missing,
    [POINTER_SIZE_UPLOADED] = weights_missing,
    [COUNT_UPLOADED] = weights_missing,
    [FILTER_TRANSPOSED] = "The filter's rows and columns are swapped: dy chooses its row.",
    [FILTER_MIRRORED] = "The filter is mirrored: its first weight is for the pixel up and left.",
    [SIDES_SWAPPED] = "Width and height are swapped: a row is width floats long, so pixel (x, y) "
                      "is at y * width + x.",
    [EDGES_REPEATED] = "Pixels outside the image were replaced by the nearest one inside. They "
                       "count as 0.",
    [ROWS_JOINED] = "At the left and right edges, the filter reached into the neighbouring row. "
                    "Test the column by itself, and not only the index.",
};

typedef struct {
  int width, height;
  double bias;
  const float *image, *weights;
  Mistake mistake;
} Layer;

static int clamped(int value, int count) {
  if (value < 0) return 0;
  return value < count ? value : count - 1;
}

static double pixel_at(const Layer *layer, int x, int y) {
  int column = clamped(x, layer->width), row = clamped(y, layer->height);
  if ((column == x && row == y) || layer->mistake == EDGES_REPEATED)
    return layer->image[row * layer->width + column];
  int index = y * layer->width + x;
  bool in_array = index >= 0 && index < layer->width * layer->height;
  return layer->mistake == ROWS_JOINED && in_array ? layer->image[index] : 0;
}

static double weight_within(const Layer *layer, size_t index, size_t uploaded_bytes) {
  return index < uploaded_bytes / sizeof(float) ? layer->weights[index] : 0;
}

static double weight_at(const Layer *layer, int column, int row) {
  switch (layer->mistake) {
  case NO_WEIGHTS: return 0;
  case POINTER_SIZE_UPLOADED: return weight_within(layer, row * SIZE + column, sizeof(float *));
  case COUNT_UPLOADED: return weight_within(layer, row * SIZE + column, WEIGHTS);
  case FILTER_TRANSPOSED: return layer->weights[column * SIZE + row];
  case FILTER_MIRRORED: return layer->weights[WEIGHTS - 1 - (row * SIZE + column)];
  default: return layer->weights[row * SIZE + column];
  }
}

static Expected output_at(void *context, size_t index) {
  const Layer *layer = context;
  int x = (int)index % layer->width, y = (int)index / layer->width;
  double sum = 0;
  for (int row = 0; row < SIZE; row++)
    for (int column = 0; column < SIZE; column++)
      sum += weight_at(layer, column, row) * pixel_at(layer, x + column - RADIUS, y + row - RADIUS);
  switch (layer->mistake) {
  case NO_RELU: return (Expected){sum + layer->bias, 0};
  case NO_BIAS: return (Expected){fmax(sum, 0), 0};
  case BIAS_AFTER_RELU: return (Expected){fmax(sum, 0) + layer->bias, 0};
  default: return (Expected){fmax(sum + layer->bias, 0), 0};
  }
}

static void name_cause(Trial *trial, const Layer *right) {
  int pixels = right->width * right->height, unwritten = 0;
  const float *out = trial_output(trial, "out");
  for (int i = 0; i < pixels; i++) unwritten += never_written(&out[i]);
  if (unwritten == pixels)
    trial_cause(
        trial,
        "No thread stored to out: no kernel was launched, or no thread gets as far as the store.");
  else if (unwritten > 0)
    trial_cause(trial,
                "Every pixel needs a store, those at the edges and the zeros too. The "
                "grid's x must cover the width and its y the height, both rounded up. And each of "
                "a thread's coordinates takes blockIdx, blockDim and threadIdx of its own axis.");
  for (Mistake mistake = NO_RELU; mistake < MISTAKE_COUNT; mistake++) {
    Layer wrong = *right;
    wrong.mistake = mistake;
    if (mistake == SIDES_SWAPPED) wrong.width = right->height, wrong.height = right->width;
    if (output_matches(trial, "out", output_at, &wrong)) trial_cause(trial, "%s", causes[mistake]);
  }
}

static void verify(Trial *trial) {
  Layer layer = {trial_int(trial, "width"),     trial_int(trial, "height"),
                 trial_real(trial, "bias"),     trial_input(trial, "image"),
                 trial_input(trial, "weights"), NO_MISTAKE};
  if (!expect_values(trial, "out", output_at, &layer) &&
      layer.width * layer.height >= TELLING_PIXELS && trial_case(trial)->variant == PLAIN)
    name_cause(trial, &layer);
}

// The 25 pixels are 100 bytes, and weights from global memory make that 200. Weights that travel
// as kernel arguments are in constant memory too, and pass.
static void technique(Trial *trial) {
  size_t pixels = (size_t)trial_int(trial, "width") * trial_int(trial, "height");
  require_parallel_work(trial, sizeof(float) * pixels);
  require_at_most(trial, "bytes read from global memory per pixel",
                  ratio(trial_effects(trial)->total.counts.global_load.thread_bytes, pixels), 140,
                  "The 25 pixels account for 100. Keep the weights in __constant__ memory, and "
                  "the running sum in a local variable.");
}

const Exercise exercise = {
    .position = 30,
    .title = "a convolution layer: 2-D grids and constant memory",
    .entry_points = {"jet_image"},
    CASES(cases),
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
    .pass_line = 4,
};
