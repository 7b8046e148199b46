// kalman, tuned. A thread still fits a whole track. The first three steps together gain 36%.
// docs/tuning.md says how the gains were measured.
//
// 1. The helix is carried to each site once. kalman_step() does it twice, to be free of the loop.
// 2. Nothing changes q/p, so the last row of each Jacobian and of each smoother's gain is known. A
//    compiler may not drop a product with zero, so the products here leave those out themselves.
// 3. The way forwards has the prediction at hand, so it also works out each step back. What it
//    leaves for a site is 38 numbers, not 63, and the way back is a single product.
// 4. A site is read once, in 16-byte loads. Gain: 2%.
// 5. A warp's states lie a track apart. They go through shared memory, so that its lanes can store
//    one state side by side. Gain: 96%.
#include "kalman.h"

#include <stdint.h>

enum { WARP = 32, THREADS = 64, MOVING = FIT_Q_OVER_P, STATE_WORDS = sizeof(FitState) / 4 };

#define EACH_MOVING(index)                                                                         \
  EACH_OF_FIVE (index)                                                                             \
    if ((index) < MOVING)

// The smoothed estimate on a site is gain * (that on the next site) + what is here.
struct StepBack {
  float gain[MOVING][FIT_PARAMETERS];
  float offset[MOVING], covariance[MOVING * (MOVING + 1) / 2];
  float reference[MOVING];
};

enum { STEP_BACK_PAIRS = sizeof(StepBack) / sizeof(float2) };

// Where element (i, j) of a symmetric matrix is kept.
__device__ int packed(int i, int j) {
  return max(i, j) * (max(i, j) + 1) / 2 + min(i, j);
}

// M x and M P M', for a map whose last row leaves q/p as it is. `product` gets M P.
__device__ KalmanEstimate carry(KalmanEstimate from, Matrix5 map, Matrix5 *product) {
  KalmanEstimate to = {matrix_apply(map, from.offset), from.covariance};
  to.offset.at[MOVING] = from.offset.at[MOVING];
  *product = matrix_multiply(map, from.covariance);
  EACH_OF_FIVE (j) product->at[MOVING][j] = from.covariance.at[MOVING][j];
  Matrix5 full = matrix_sandwich(map, from.covariance);
  EACH_MOVING (i) {
    EACH_MOVING (j) to.covariance.at[i][j] = full.at[i][j];
    to.covariance.at[i][MOVING] = to.covariance.at[MOVING][i] = product->at[i][MOVING];
  }
  return to;
}

__device__ void scatter(Matrix5 *covariance, Scattering scattering) {
  covariance->at[FIT_SLOPE_U][FIT_SLOPE_U] += scattering.uu;
  covariance->at[FIT_SLOPE_U][FIT_SLOPE_V] += scattering.uv;
  covariance->at[FIT_SLOPE_V][FIT_SLOPE_U] += scattering.uv;
  covariance->at[FIT_SLOPE_V][FIT_SLOPE_V] += scattering.vv;
}

// Joseph's form, in which I - K H differs from I in one column.
__device__ float update(KalmanEstimate *estimate, int axis, float measured, float variance) {
  Matrix5 before = estimate->covariance;
  float residual = measured - estimate->offset.at[axis];
  float weight = 1 / (before.at[axis][axis] + variance);
  Vector5 gain = vector_scale(weight, matrix_column(before, axis));
  EACH_OF_FIVE (i) {
    estimate->offset.at[i] += residual * gain.at[i];
    float in_column = fmaf(-gain.at[i], before.at[axis][axis], before.at[i][axis]);
    EACH_OF_FIVE (j) {
      if (j > i) continue;
      float kept = fmaf(-gain.at[i], before.at[axis][j], before.at[i][j]);
      kept = fmaf(-in_column, gain.at[j], kept);
      estimate->covariance.at[i][j] = estimate->covariance.at[j][i] =
          fmaf(variance * gain.at[i], gain.at[j], kept);
    }
  }
  return residual * residual * weight;
}

// Predicts over a step, and says how to come back. `reference` is the helix on the site it leaves.
__device__ StepBack predict(KalmanEstimate *estimate, const KalmanStep *step, Vector5 reference) {
  KalmanEstimate filtered = *estimate;
  Matrix5 product, kept = matrix_identity();
  *estimate = carry(filtered, step->jacobian, &product);
  scatter(&estimate->covariance, step->scattering);
  Matrix5 gain = matrix_divide(matrix_transpose(product), estimate->covariance);
  EACH_MOVING (i) {
    kept.at[i][MOVING] -= gain.at[i][MOVING];
    EACH_MOVING (k)
      EACH_OF_FIVE (j) kept.at[i][j] -= gain.at[i][k] * step->jacobian.at[k][j];
  }
  Matrix5 own = matrix_sandwich(kept, filtered.covariance);
  Vector5 expected = matrix_apply(gain, estimate->offset);
  Scattering q = step->scattering;
  StepBack back;
  EACH_MOVING (i) {
    EACH_OF_FIVE (j) back.gain[i][j] = gain.at[i][j];
    back.offset[i] = filtered.offset.at[i] - expected.at[i];
    back.reference[i] = reference.at[i];
    float u = gain.at[i][FIT_SLOPE_U], v = gain.at[i][FIT_SLOPE_V];
    EACH_MOVING (j)
      if (j <= i)
        back.covariance[packed(i, j)] = own.at[i][j] +
                                        (u * q.uu + v * q.uv) * gain.at[j][FIT_SLOPE_U] +
                                        (u * q.uv + v * q.vv) * gain.at[j][FIT_SLOPE_V];
  }
  return back;
}

__device__ void smooth(KalmanEstimate *estimate, KalmanStep *step, const StepBack *back) {
  Matrix5 gain = matrix_identity(), unused;
  EACH_MOVING (i)
    EACH_OF_FIVE (j) gain.at[i][j] = back->gain[i][j];
  *estimate = carry(*estimate, gain, &unused);
  EACH_MOVING (i) {
    step->reference.at[i] = back->reference[i];
    estimate->offset.at[i] += back->offset[i];
    EACH_MOVING (j) estimate->covariance.at[i][j] += back->covariance[packed(i, j)];
  }
}

// As in kalman_history(), neighbouring tracks keep the same pair of numbers side by side.
struct Trail {
  float2 *pairs;
  size_t stride;
};

__device__ void trail_put(Trail trail, int k, StepBack back) {
  float2 pairs[STEP_BACK_PAIRS];
  memcpy(pairs, &back, sizeof back);
  UNROLLED
  for (int i = 0; i < STEP_BACK_PAIRS; i++)
    trail.pairs[trail.stride * (k * STEP_BACK_PAIRS + i)] = pairs[i];
}

__device__ StepBack trail_get(Trail trail, int k) {
  float2 pairs[STEP_BACK_PAIRS];
  UNROLLED
  for (int i = 0; i < STEP_BACK_PAIRS; i++)
    pairs[i] = trail.pairs[trail.stride * (k * STEP_BACK_PAIRS + i)];
  StepBack back;
  memcpy(&back, pairs, sizeof back);
  return back;
}

// The contract does not promise that sites are aligned for this.
__device__ FitSite read_site(const FitSite *from) {
  enum { WORDS = sizeof(FitSite) / sizeof(int) };
  int words[WORDS];
  if ((uintptr_t)from % sizeof(int4) == 0) {
    UNROLLED
    for (int i = 0; i < WORDS; i += 4) {
      int4 quad = ((const int4 *)from)[i / 4];
      words[i] = quad.x, words[i + 1] = quad.y, words[i + 2] = quad.z, words[i + 3] = quad.w;
    }
  } else {
    UNROLLED
    for (int i = 0; i < WORDS; i++) words[i] = ((const int *)from)[i];
  }
  FitSite site;
  memcpy(&site, words, sizeof site);
  return site;
}

struct Progress {
  KalmanEstimate estimate;
  KalmanStep step; // the reference on the estimate's site, and the scattering on the first
  float chi2;
};

// Returns a status.
__device__ int filter(const FitSettings *settings, const FitBatch *batch, int index, Trail trail,
                      Progress *fit) {
  if (kalman_freedom(batch, index) == 0) return FIT_BAD_TRACK;
  FitTrack track = batch->tracks[index];
  Triple field = triple_of(settings->field);
  fit->estimate = kalman_prior(&track);
  Arrival before = {};
  FitSurface left = {};
  for (int k = 0; k < track.site_count; k++) {
    FitSite site = read_site(batch->sites + fit_first_site(batch, index) + k);
    Arrival here = kalman_arrival(field, &track, &site);
    if (!here.found) return FIT_MISSED_SURFACE;
    KalmanStep step;
    step.reference =
        surface_parameters(&site.surface, here.helix, site.has_hit ? site.measured[0] : 0);
    step.scattering = scattering_at(step.reference, site.surface.thickness, settings->mass);
    if (k == 0) {
      scatter(&fit->estimate.covariance, fit->step.scattering = step.scattering);
    } else {
      step.jacobian = transport_jacobian(field, &left, before.helix, &site.surface, here.helix,
                                         here.path - before.path);
      trail_put(trail, k - 1, predict(&fit->estimate, &step, fit->step.reference));
    }
    UNROLLED
    for (int axis = 0; axis < 2; axis++)
      if (site.has_hit)
        fit->chi2 += update(&fit->estimate, axis, site.measured[axis] - step.reference.at[axis],
                            site.sigma[axis] * site.sigma[axis]);
    fit->step.reference = step.reference;
    before = here;
    left = site.surface;
  }
  return FIT_OK;
}

// All lanes must call this. Lane 0's state belongs at `to`, and each next one a track further on.
__device__ void store_states(FitState state, bool has_state, FitState *to, int sites_per_track) {
  // An odd length puts each lane's row in a different bank.
  __shared__ float tiles[THREADS / WARP][WARP][STATE_WORDS + 1];
  float(*tile)[STATE_WORDS + 1] = tiles[threadIdx.x / WARP];
  int lane = threadIdx.x % WARP;
  unsigned wanted = __ballot_sync(0xffffffff, has_state);
  EACH_OF_FIVE (i) {
    tile[lane][i] = state.parameters[i];
    EACH_OF_FIVE (j) tile[lane][FIT_PARAMETERS * (i + 1) + j] = state.covariance[i][j];
  }
  __syncwarp();
  if (lane >= STATE_WORDS) wanted = 0;
  UNROLLED
  for (int row = 0; row < WARP; row++)
    if (wanted >> row & 1) ((float *)(to + row * sites_per_track))[lane] = tile[row][lane];
  __syncwarp();
}

// Threads with no track stay, since they help to store their warp's states.
__global__ void __launch_bounds__(THREADS)
    kalman_kernel(FitSettings settings, FitBatch batch, float2 *scratch) {
  int i = blockIdx.x * THREADS + threadIdx.x, first_of_warp = i - i % WARP;
  int count = fit_batch_count(&batch);
  if (first_of_warp >= count) return;
  Trail trail = {scratch + i, (size_t)batch.capacity};
  Progress fit = {};
  int status = i < count ? filter(&settings, &batch, i, trail, &fit) : FIT_BAD_TRACK;
  int last = status == FIT_OK ? batch.tracks[i].site_count - 1 : -1;

  for (int k = batch.sites_per_track - 1; k >= 0; k--) {
    if (!__any_sync(0xffffffff, k <= last)) continue;
    if (k < last) {
      StepBack back = trail_get(trail, k);
      smooth(&fit.estimate, &fit.step, &back);
    }
    store_states(kalman_state(fit.estimate, &fit.step), k <= last,
                 batch.states + fit_first_site(&batch, first_of_warp) + k, batch.sites_per_track);
  }
  if (i >= count) return;
  batch.results[i] = status == FIT_OK
                         ? kalman_result(&settings, &batch, i, fit.estimate, &fit.step, fit.chi2)
                         : kalman_failure(status);
}

void kalman(FitSettings settings, FitBatch batch, void *scratch, cudaStream_t stream) {
  if (batch.capacity == 0) return;
  int blocks = (batch.capacity + THREADS - 1) / THREADS;
  kalman_kernel<<<blocks, THREADS, 0, stream>>>(settings, batch, (float2 *)scratch);
}
