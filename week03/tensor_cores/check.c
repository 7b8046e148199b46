#include "grader/check.h"

#include <math.h>
#include <string.h>

enum { QUARTERS, LONG_FEATURES, LONG_WEIGHTS, LONG_BIASES, TINY, VAST };

// The sizes are jets, inputs and neurons. An odd number of fragments leaves any warp's or block's
// share of them partial.
static const Case cases[] = {
    {.size = {0, 16, 16}},
    {.size = {16, 16, 16}},
    {.size = {16, 48, 16}},
    {.size = {16, 32, 16},
     .variant = LONG_FEATURES,
     .note = "features with all of a half's digits"},
    {.size = {16, 32, 16}, .variant = LONG_WEIGHTS, .note = "weights with all of a half's digits"},
    {.size = {16, 16, 16}, .variant = LONG_BIASES, .note = "biases with many digits"},
    {.size = {16, 16, 16}, .variant = TINY, .note = "products too small for a half"},
    {.size = {16, 16, 16}, .variant = VAST, .note = "products too large for a half"},
    {.size = {64, 64, 64}},
    {.size = {48, 80, 32}},
    {.size = {32, 16, 80}},
    {.size = {144, 48, 272}},
    {.size = {304, 112, 176}},
    // Many tiles one way and several the other, for answers that renumber their blocks.
    {.size = {1040, 16, 144}},
    {.size = {144, 16, 1040}},
    // 32 rows of halves, and then 16, just fill 48 KiB.
    {.size = {16, 768, 16}},
    {.size = {16, 1536, 16}},
    // Long enough to be shared among blocks, and never evenly.
    {.size = {16, 2064, 16}},
    {.size = {16, 4096, 16}},
    {.size = {16, 16, 4096}},
    {.size = {16, 32, 48}},
    {.size = {256, 128, 256}, .use = CASE_TECHNIQUE},
    {.size = {262144, 16, 48}, .use = CASE_LARGE},
    {.size = {4112, 1040, 1552}, .use = CASE_LARGE},
    {.size = {32768, 1024, 1024}, .use = CASE_TIMED},
    {.size = {4096, 4096, 4096}, .use = CASE_BENCH},
    {.size = {262144, 16, 4096}, .use = CASE_SAMPLED},
    {.size = {262144, 4096, 16}, .use = CASE_SAMPLED},
};

enum { SIDE = 16, HALF_SIGN = 0x8000 };

// Moving the exponent's bias from 15 to 127 by a product also gets the subnormal numbers right.
static float half_value(uint16_t bits) {
  uint32_t wide = (uint32_t)(bits & HALF_SIGN) << 16 | (uint32_t)(bits & ~HALF_SIGN) << 13;
  float value;
  memcpy(&value, &wide, sizeof value);
  return value * 0x1p112F;
}

// For a value that a half holds exactly.
static uint16_t half_bits(float value) {
  uint32_t wide;
  value *= 0x1p-112F;
  memcpy(&wide, &value, sizeof wide);
  return (uint16_t)((wide >> 16 & HALF_SIGN) | (wide >> 13 & 0x7fff));
}

// Every value is a whole number of units, and every total stays below 2^22 of the products' unit.
// It is then exact in any order, even on tensor cores, which cut their sums and do not round them.
typedef struct {
  int bits; // the value is odd and takes all of these, or is 0; if negative, any but 0 that fits
  float unit;
} Range;

// For the features, the weights and the biases.
static const Range ranges[][3] = {
    [QUARTERS] = {{-4, 0.25F}, {-4, 0.25F}, {-7, 0.0625F}},
    [LONG_FEATURES] = {{11, 0x1p-10F}, {3, 0.25F}, {13, 0x1p-12F}},
    [LONG_WEIGHTS] = {{3, 0.25F}, {11, 0x1p-10F}, {13, 0x1p-12F}},
    [LONG_BIASES] = {{2, 1}, {2, 1}, {20, 0x1p-14F}},
    [TINY] = {{5, 0x1p-24F}, {5, 0x1p-24F}, {9, 0x1p-48F}},
    [VAST] = {{8, 0x1p8F}, {8, 0x1p8F}, {15, 0x1p16F}},
};

enum { INPUT_STEPS = 4, OUTPUT_STEPS = INPUT_STEPS * INPUT_STEPS };

static float draw_value(Random *random, Range range, size_t i) {
  if (range.bits < 0) return (float)random_nonzero(random, 1 << -range.bits) * range.unit;
  return i % 7 == 3 ? 0 : (float)random_odd(random, range.bits) * range.unit;
}

static uint16_t *draw_halves(Trial *trial, Buffer buffer, Range range) {
  uint16_t *values = trial_buffer(trial, buffer);
  Random *random = trial_random(trial);
  for (size_t i = 0; i < buffer.count && values; i++)
    values[i] = half_bits(draw_value(random, range, i));
  return values;
}

static bool has_opposite_neurons(const Case *shape) {
  return !case_is_emulated(shape) && !case_is_sampled(shape);
}

static void prepare(Trial *trial, const Case *shape) {
  size_t jets = shape->size[0], inputs = shape->size[1], neurons = shape->size[2];
  const Range *range = ranges[shape->variant];
  trial_set_int(trial, "jets", (int)jets);
  trial_set_int(trial, "inputs", (int)inputs);
  trial_set_int(trial, "neurons", (int)neurons);
  trial_set_items(trial, (double)jets, "jets");
  draw_halves(trial,
              (Buffer){"features", BUFFER_INPUT, TYPE_HALF, .count = jets * inputs,
                       .columns = inputs, .record = inputs, .whole = true},
              range[0]);
  uint16_t *weights =
      draw_halves(trial,
                  (Buffer){"weights", BUFFER_INPUT, TYPE_HALF, .count = neurons * inputs,
                           .columns = inputs, .fixed = true},
                  range[1]);
  float *biases = trial_buffer(
      trial, (Buffer){"biases", BUFFER_INPUT, TYPE_FLOAT, .count = neurons, .fixed = true});
  for (size_t i = 0; i < neurons; i++) biases[i] = draw_value(trial_random(trial), range[2], i);
  trial_buffer(trial, (Buffer){"out", BUFFER_OUTPUT, TYPE_FLOAT, .count = jets * neurons,
                               .columns = neurons, .whole = true});
  for (size_t i = 0; i < neurons / 2 && has_opposite_neurons(shape); i++) {
    size_t opposite = neurons - 1 - i;
    biases[opposite] = -biases[i];
    for (size_t k = 0; k < inputs; k++)
      weights[opposite * inputs + k] = weights[i * inputs + k] ^ HALF_SIGN;
  }
}

// The mistakes whose output can be predicted, in the order in which they are tried.
typedef enum {
  NO_MISTAKE,
  NO_RELU,
  NO_BIAS,
  NO_BIAS_OR_RELU,
  RELU_FIRST,
  BIAS_OF_JET,
  BIAS_OF_FIRST_TILE,
  WEIGHTS_TRANSPOSED,
  FEATURES_TRANSPOSED,
  SUMS_TRANSPOSED,
  TOTALS_TRANSPOSED,
  LEADING_16,
  FIRST_STEP_ALONE,
  LAST_STEP_ALONE,
  HALF_PRECISION,
  MISTAKE_COUNT
} Mistake;

static const char *const causes[MISTAKE_COUNT] = {
    [NO_RELU] = "Negative totals were stored as they are: ReLU makes them 0.",
    [NO_BIAS] = "The biases were not added.",
    [NO_BIAS_OR_RELU] = "These are the bare sums of products, with neither the biases nor ReLU.",
    [RELU_FIRST] = "ReLU came before the bias. It applies to the whole total.",
    [BIAS_OF_JET] =
        "The bias was chosen by the row. It belongs to the neuron, which is the column.",
    [BIAS_OF_FIRST_TILE] = "Every tile got the first 16 biases. The index must count from the "
                           "start of the row, and not from the start of the tile.",
    [WEIGHTS_TRANSPOSED] =
        "Each tile of weights was read transposed. A neuron is a column of "
        "matrix_b, and its weights are neighbours in memory: which layout is "
        "that? If it is right, see that the two factors have not changed places.",
    [FEATURES_TRANSPOSED] =
        "Each tile of features was read transposed. A jet is a row of matrix_a, "
        "and its features are neighbours in memory: which layout is that?",
    [SUMS_TRANSPOSED] = "Each tile of sums is transposed. See the layout that store_matrix_sync is "
                        "given, and that the jets are matrix_a and the neurons matrix_b.",
    [TOTALS_TRANSPOSED] = "Each tile of `out` is transposed, biases and all. See the layout that "
                          "store_matrix_sync is given.",
    [LEADING_16] = "A tile was loaded as if its rows were 16 apart. The leading dimension is the "
                   "length of a row of the whole array.",
    [FIRST_STEP_ALONE] =
        "The sums hold only their first 16 products. One mma_sync goes no further, "
        "so it needs a loop along the inputs.",
    [LAST_STEP_ALONE] = "The sums hold only their last 16 products. Fill the accumulator once, and "
                        "give it to mma_sync both as the result and as what is added.",
    [HALF_PRECISION] =
        "The totals are right to about three digits, as if they had passed through a "
        "16-bit float. The accumulator and the biases must be float, and the factors "
        "half.",
};

typedef struct {
  const uint16_t *features, *weights;
  const float *biases;
  size_t jets, inputs, neurons;
  Mistake mistake;
} Layer;

// Where element k of a jet or a neuron is read, with or without a mistake.
static size_t place_of(const Layer *layer, size_t line, size_t k, Mistake transposed) {
  size_t in_tile = line % SIDE, first_line = line - in_tile, first_k = k - k % SIDE;
  if (layer->mistake == transposed)
    return (first_line + k % SIDE) * layer->inputs + first_k + in_tile;
  if (layer->mistake == LEADING_16) return first_line * layer->inputs + in_tile * SIDE + k;
  return line * layer->inputs + k;
}

// The tolerance is what rounding to 16 bits could cost.
static Expected sum_of_products(const Layer *layer, size_t jet, size_t neuron) {
  size_t from = layer->mistake == LAST_STEP_ALONE ? layer->inputs - SIDE : 0;
  size_t to = layer->mistake == FIRST_STEP_ALONE ? SIDE : layer->inputs;
  Expected sum = {0, 0};
  for (size_t k = from; k < to; k++) {
    float product = half_value(layer->features[place_of(layer, jet, k, FEATURES_TRANSPOSED)]) *
                    half_value(layer->weights[place_of(layer, neuron, k, WEIGHTS_TRANSPOSED)]);
    sum.value += product;
    sum.tolerance += fabsf(product) * 0x1p-9;
  }
  return sum;
}

static double bias_of(const Layer *layer, size_t jet, size_t neuron) {
  switch (layer->mistake) {
  case NO_BIAS:
  case NO_BIAS_OR_RELU: return 0;
  case BIAS_OF_JET: return layer->biases[jet % layer->neurons];
  case BIAS_OF_FIRST_TILE: return layer->biases[neuron % SIDE];
  case TOTALS_TRANSPOSED: return layer->biases[neuron - neuron % SIDE + jet % SIDE];
  default: return layer->biases[neuron];
  }
}

static Expected output_of(void *context, size_t i) {
  const Layer *layer = context;
  Mistake mistake = layer->mistake;
  size_t jet = i / layer->neurons, neuron = i % layer->neurons;
  bool is_turned = mistake == SUMS_TRANSPOSED || mistake == TOTALS_TRANSPOSED;
  size_t turn = is_turned ? neuron % SIDE - jet % SIDE : 0;
  Expected sum = sum_of_products(layer, jet + turn, neuron - turn);
  double bias = bias_of(layer, jet, neuron), total = sum.value + bias;
  if (mistake == NO_RELU || mistake == NO_BIAS_OR_RELU) return (Expected){total, 0};
  if (mistake == RELU_FIRST) return (Expected){fmax(sum.value, 0) + bias, 0};
  return (Expected){fmax(total, 0),
                    mistake == HALF_PRECISION ? sum.tolerance + fabs(bias) * 0x1p-9 : 0};
}

// The sums are right, and each has the bias of some neuron or none.
static bool has_other_biases(const Layer *layer, const float *out) {
  for (size_t i = 0; i < layer->jets * layer->neurons; i++) {
    double sum = sum_of_products(layer, i / layer->neurons, i % layer->neurons).value;
    size_t neuron = 0;
    while (neuron < layer->neurons && out[i] != fmax(sum + layer->biases[neuron], 0)) neuron++;
    if (neuron == layer->neurons) return false;
  }
  return true;
}

static void name_mistake(Trial *trial, Layer layer) {
  for (layer.mistake = NO_MISTAKE + 1; layer.mistake < MISTAKE_COUNT; layer.mistake++)
    if (output_matches(trial, "out", output_of, &layer))
      trial_cause(trial, "%s", causes[layer.mistake]);
  layer.mistake = NO_MISTAKE;
  if (layer.neurons == SIDE && has_other_biases(&layer, trial_output(trial, "out")))
    trial_cause(trial, "The sums are right, but have other neurons' biases. An index into a "
                       "fragment's x[] does not say which column that element is in.");
  int variant = trial_case(trial)->variant;
  if ((variant == TINY || variant == VAST) && trial_is_first_failure(trial))
    trial_guess(trial, "a half holds sizes from 6e-8 to 65,504 only, so products and sums must be "
                       "floats.");
}

// ReLU is not linear, but relu(x) - relu(-x) is x. So with opposite neurons, Freivalds' test
// applies: a random sum of a jet's totals must equal its features times that sum of the weights.
// It counts in steps and modulo 2^64, where nothing is rounded.
typedef struct {
  Layer layer;
  uint64_t *factors, *mixed_weights, mixed_bias;
} Mixture;

static uint64_t in_steps(float value, int steps) {
  return (uint64_t)(int64_t)(value * (float)steps);
}

static Mixture mix_neurons(Trial *trial, Layer layer) {
  Mixture mix = {layer, trial_scratch(trial, layer.neurons / 2 * sizeof(uint64_t)),
                 trial_scratch(trial, layer.inputs * sizeof(uint64_t)), 0};
  for (size_t neuron = 0; neuron < layer.neurons / 2; neuron++) {
    uint64_t factor = mix.factors[neuron] = random_bits(trial_random(trial));
    mix.mixed_bias += factor * in_steps(layer.biases[neuron], OUTPUT_STEPS);
    for (size_t k = 0; k < layer.inputs; k++)
      mix.mixed_weights[k] +=
          factor * in_steps(half_value(layer.weights[neuron * layer.inputs + k]), INPUT_STEPS);
  }
  return mix;
}

static bool jet_fits(const Mixture *mix, size_t jet, const float *out) {
  const Layer *layer = &mix->layer;
  uint64_t rest = mix->mixed_bias;
  for (size_t k = 0; k < layer->inputs; k++)
    rest += mix->mixed_weights[k] *
            in_steps(half_value(layer->features[jet * layer->inputs + k]), INPUT_STEPS);
  for (size_t neuron = 0; neuron < layer->neurons / 2; neuron++) {
    float own = out[neuron], opposite = out[layer->neurons - 1 - neuron];
    float steps = (own - opposite) * OUTPUT_STEPS;
    bool is_rectified = (own >= 0) & (opposite >= 0) & ((own == 0) | (opposite == 0));
    if (!is_rectified || fabsf(steps) > 1 << 24 || steps != (float)(int)steps) return false;
    rest -= mix->factors[neuron] * in_steps(steps, 1);
  }
  return rest == 0;
}

static void judge_jet(Trial *trial, size_t jet, void *context) {
  Mixture *mix = context;
  size_t neurons = mix->layer.neurons;
  const float *out = trial_record(trial, "out", jet, neurons * sizeof(float));
  if (jet_fits(mix, jet, out)) return;
  for (size_t neuron = 0; neuron < neurons; neuron++) {
    double value = output_of(&mix->layer, jet * neurons + neuron).value;
    if (never_written(&out[neuron]))
      trial_wrong(trial, "out[%zu][%zu] was never written", jet, neuron);
    else if (out[neuron] != value)
      trial_wrong(trial, "out[%zu][%zu] is %.9g; it should be %.9g", jet, neuron, out[neuron],
                  value);
  }
}

static void verify(Trial *trial) {
  Layer layer = {trial_input(trial, "features"),
                 trial_input(trial, "weights"),
                 trial_input(trial, "biases"),
                 trial_int(trial, "jets"),
                 trial_int(trial, "inputs"),
                 trial_int(trial, "neurons"),
                 NO_MISTAKE};
  if (has_opposite_neurons(trial_case(trial))) {
    Mixture mix = mix_neurons(trial, layer);
    judge_records(trial, layer.jets, judge_jet, &mix);
  } else if (!expect_values(trial, "out", output_of, &layer)) {
    name_mistake(trial, layer);
  }
}

static void technique(Trial *trial) {
  size_t jets = trial_int(trial, "jets"), inputs = trial_int(trial, "inputs");
  size_t neurons = trial_int(trial, "neurons"), products = jets * inputs * neurons;
  const TraceCounts *counts = &trial_effects(trial)->total.counts;
  require_parallel_work(trial, sizeof(uint16_t) * inputs * (jets + neurons));
  require_at_least(
      trial, "multiply-adds on tensor cores per product",
      ratio(counts->matrix_multiply_adds, products), 0.9,
      "The ordinary arithmetic units made the products. Load tiles into fragments, and "
      "multiply those with mma_sync.");
  require_at_most(
      trial, "bytes read from global memory per product",
      ratio(counts->global_load.thread_bytes, products), 0.2,
      "Each fragment is loaded for one mma_sync, so the tensor cores mostly wait. Give a "
      "warp several accumulators that share their factors.");
}

const Exercise exercise = {
    .position = 37,
    .title = "a dense layer with WMMA, and what half precision costs",
    .is_further_work = true,
    .needs_tensor_cores = true,
    .entry_points = {"dense_layer"},
    CASES(cases),
    .prepare = prepare,
    .verify = verify,
    .technique = technique,
    .pass_line = 1.7,
    .skeleton_is_correct = true,
};
