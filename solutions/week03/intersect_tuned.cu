// intersect, tuned. The plain solution tests every triangle, and a ray misses nearly all of them.
// The gains are for the TrackML detector, with the download. docs/tuning.md says how the gains were
// measured.
//
// 1. Each few triangles in a row get a box, and so do each 32 of those boxes. A ray that misses a
//    box skips all that is in it. This is right for any order of the triangles, and it pays when
//    neighbours in the list are neighbours in space, as a detector's modules are. A warp takes a
//    ray, and a lane each of a box's members, so a warp never diverges on its way down. Gain: 11
//    times.
// 2. A small box holds 8 triangles and not 32, and so fits them closely. To keep all its lanes
//    busy, a warp notes the boxes that it meets, and tests the triangles of four at a time. Gain:
//    22%.
// 3. The box of a ring of modules is mostly empty. So each box knows how near its triangles come to
//    the z axis, and a ray that stays nearer than that passes through its hole. Gain: 46%.
// 4. A warp collects its crossings, and asks the one counter for room once. Gain: 10%.
#include "intersect.h"

// The watertight test of one triangle is the plain solution's.
#define intersect plain_intersect
#include "../../solutions/week03/intersect.cu"
#undef intersect

// In triangles. A larger mesh is searched a part at a time.
enum { WARP = 32, SMALL_BOX = 8, LARGE_BOX = WARP * SMALL_BOX, PART = 1 << 18 };
enum { WARPS = 4, BOXES_AT_ONCE = WARP / SMALL_BOX };
static const unsigned ALL_LANES = 0xffffffff;

// Boxes are widened by this share of their coordinates and of the ray's origin. That is far more
// than any test can round, so only the triangle's own test decides a close call.
static const float MARGIN = 1e-5F;

struct Box {
  float low[3], high[3];
  float hole; // no triangle comes nearer to the z axis
};

// A box for each lane.
struct Boxes {
  float low[3][WARP], high[3][WARP], hole[WARP];
};

// Calls take turns with these, since all go to the default stream.
__device__ Boxes small_boxes[PART / LARGE_BOX], large_boxes[PART / LARGE_BOX / WARP];

__device__ void put_box(Boxes *boxes, int i, Box box) {
#pragma unroll
  for (int axis = 0; axis < 3; axis++) {
    boxes[i / WARP].low[axis][i % WARP] = box.low[axis];
    boxes[i / WARP].high[axis][i % WARP] = box.high[axis];
  }
  boxes[i / WARP].hole[i % WARP] = box.hole;
}

__device__ Box get_box(const Boxes *boxes, int lane) {
  return {{boxes->low[0][lane], boxes->low[1][lane], boxes->low[2][lane]},
          {boxes->high[0][lane], boxes->high[1][lane], boxes->high[2][lane]},
          boxes->hole[lane]};
}

// The box around those of each group of `lanes` lanes.
__device__ Box group_box(Box box, int lanes) {
  for (int step = lanes / 2; step > 0; step /= 2) {
    box.hole = fminf(box.hole, __shfl_xor_sync(ALL_LANES, box.hole, step));
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
      box.low[axis] = fminf(box.low[axis], __shfl_xor_sync(ALL_LANES, box.low[axis], step));
      box.high[axis] = fmaxf(box.high[axis], __shfl_xor_sync(ALL_LANES, box.high[axis], step));
    }
  }
  return box;
}

__device__ float margin_of(const float at[3]) {
  return MARGIN * fmaxf(fabsf(at[0]), fmaxf(fabsf(at[1]), fabsf(at[2])));
}

__device__ Box triangle_box(Mesh mesh, int i) {
  float3 a = corner_of(mesh, i, 0), b = corner_of(mesh, i, 1), c = corner_of(mesh, i, 2);
  Box box = {
      {fminf(a.x, fminf(b.x, c.x)), fminf(a.y, fminf(b.y, c.y)), fminf(a.z, fminf(b.z, c.z))},
      {fmaxf(a.x, fmaxf(b.x, c.x)), fmaxf(a.y, fmaxf(b.y, c.y)), fmaxf(a.z, fmaxf(b.z, c.z))},
      0};
  float margin = fmaxf(margin_of(box.low), margin_of(box.high));
#pragma unroll
  for (int axis = 0; axis < 3; axis++) {
    box.low[axis] -= margin;
    box.high[axis] += margin;
  }
  float x = fmaxf(0, fmaxf(box.low[0], -box.high[0])),
        y = fmaxf(0, fmaxf(box.low[1], -box.high[1]));
  box.hole = sqrtf(x * x + y * y);
  return box;
}

// A block makes one large box. Threads past the end repeat the last triangle, which lies in it.
__global__ void __launch_bounds__(LARGE_BOX) boxes_kernel(Mesh mesh, int start, int *count) {
  __shared__ Boxes boxes;
  int i = start + blockIdx.x * LARGE_BOX + threadIdx.x;
  if (i == 0) *count = 0;
  Box box = group_box(triangle_box(mesh, min(i, mesh.count - 1)), SMALL_BOX);
  if (i % SMALL_BOX == 0) put_box(&boxes, threadIdx.x / SMALL_BOX, box);
  __syncthreads();
  if (threadIdx.x >= WARP) return;
  box = get_box(&boxes, threadIdx.x);
  put_box(small_boxes, blockIdx.x * WARP + threadIdx.x, box);
  box = group_box(box, WARP);
  if (threadIdx.x == 0) put_box(large_boxes, blockIdx.x, box);
}

// The ray passes a box's low face after low * inverse + at_low mm, and its high one likewise.
struct Slabs {
  float inverse[3], at_low[3], at_high[3], margin;
};

__device__ Slabs slabs_of(const Ray *ray) {
  Slabs slabs;
  float margin = slabs.margin = margin_of(ray->origin);
#pragma unroll
  for (int axis = 0; axis < 3; axis++) {
    // A ray along a face is tilted by too little to matter, since infinities would give NaN.
    float along = ray->direction[axis];
    slabs.inverse[axis] = 1 / (fabsf(along) > 1e-15F ? along : 1e-15F);
    slabs.at_low[axis] = -(ray->origin[axis] + margin) * slabs.inverse[axis];
    slabs.at_high[axis] = -(ray->origin[axis] - margin) * slabs.inverse[axis];
  }
  return slabs;
}

__device__ float radius_squared(const Ray *ray, float mm) {
  float x = ray->origin[0] + mm * ray->direction[0], y = ray->origin[1] + mm * ray->direction[1];
  return x * x + y * y;
}

// The ray is in the box where it is between all three pairs of faces. It is furthest from the z
// axis at one end of that stretch.
__device__ bool meets(const Ray *ray, const Slabs *slabs, Box box) {
  float enters = 0, leaves = INFINITY;
#pragma unroll
  for (int axis = 0; axis < 3; axis++) {
    float first = fmaf(box.low[axis], slabs->inverse[axis], slabs->at_low[axis]);
    float second = fmaf(box.high[axis], slabs->inverse[axis], slabs->at_high[axis]);
    enters = fmaxf(enters, fminf(first, second));
    leaves = fminf(leaves, fmaxf(first, second));
  }
  float hole = fmaxf(0, box.hole - slabs->margin);
  return enters <= leaves &&
         fmaxf(radius_squared(ray, enters), radius_squared(ray, leaves)) >= hole * hole;
}

// One warp's search. Both lists are in shared memory.
struct Search {
  Ray ray;
  int index;
  int *met, met_count; // the first triangles of small boxes that are still to be tested
  Crossing *crossings; // not in the caller's list yet
  int crossing_count;
};

// How many lanes before this one have their bit set.
__device__ int rank_in(unsigned mask) {
  return __popc(mask & ((1U << threadIdx.x % WARP) - 1));
}

__device__ void flush(Search *search, CrossingScratch scratch, int capacity) {
  int lane = threadIdx.x % WARP, first = 0;
  if (lane == 0) first = atomicAdd(scratch.count, search->crossing_count);
  int slot = __shfl_sync(ALL_LANES, first, 0) + lane;
  __syncwarp();
  if (lane < search->crossing_count && slot < capacity)
    scratch.list[slot] = search->crossings[lane];
  __syncwarp();
  search->crossing_count = 0;
}

// Tests the triangles of the boxes that were met last.
__device__ void test_triangles(Search *search, Mesh mesh, CrossingScratch scratch, int capacity) {
  int lane = threadIdx.x % WARP, box = search->met_count - 1 - lane / SMALL_BOX;
  __syncwarp();
  int i = box >= 0 ? search->met[box] + lane % SMALL_BOX : mesh.count;
  __syncwarp();
  search->met_count = max(search->met_count - BOXES_AT_ONCE, 0);
  float distance = i < mesh.count ? distance_to(&search->ray, mesh, i) : 0;
  unsigned crossed = __ballot_sync(ALL_LANES, distance > 0);
  if (search->crossing_count + __popc(crossed) > WARP) flush(search, scratch, capacity);
  int place = search->crossing_count + rank_in(crossed);
  if (distance > 0) search->crossings[place] = {search->index, mesh.modules[i], distance};
  search->crossing_count += __popc(crossed);
}

__global__ void __launch_bounds__(WARPS *WARP)
    rays_kernel(const Ray *rays, int ray_count, Mesh mesh, int start, int large_count,
                CrossingScratch scratch, int capacity) {
  __shared__ int met[WARPS][WARP + BOXES_AT_ONCE];
  __shared__ Crossing crossings[WARPS][WARP];
  int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP, index = blockIdx.x * WARPS + warp;
  if (index >= ray_count) return;
  Search search = {rays[index], index, met[warp], 0, crossings[warp], 0};
  Slabs slabs = slabs_of(&search.ray);

  for (int first = 0; first < large_count; first += WARP) {
    bool is_met = first + lane < large_count &&
                  meets(&search.ray, &slabs, get_box(&large_boxes[first / WARP], lane));
    for (unsigned larges = __ballot_sync(ALL_LANES, is_met); larges; larges &= larges - 1) {
      int large = first + __ffs((int)larges) - 1;
      is_met = meets(&search.ray, &slabs, get_box(&small_boxes[large], lane));
      unsigned smalls = __ballot_sync(ALL_LANES, is_met);
      if (is_met)
        search.met[search.met_count + rank_in(smalls)] =
            start + large * LARGE_BOX + lane * SMALL_BOX;
      search.met_count += __popc(smalls);
      while (search.met_count >= BOXES_AT_ONCE) test_triangles(&search, mesh, scratch, capacity);
    }
  }
  if (search.met_count > 0) test_triangles(&search, mesh, scratch, capacity);
  if (search.crossing_count > 0) flush(&search, scratch, capacity);
}

int intersect(const Ray *rays, int ray_count, Mesh mesh, CrossingScratch scratch, Crossing *found,
              int capacity) {
  if (ray_count == 0 || mesh.count == 0) return 0;
  for (int start = 0; start < mesh.count; start += PART) {
    int large_count = (min(mesh.count - start, (int)PART) - 1) / LARGE_BOX + 1;
    boxes_kernel<<<large_count, LARGE_BOX>>>(mesh, start, scratch.count);
    rays_kernel<<<(ray_count - 1) / WARPS + 1, WARPS * WARP>>>(rays, ray_count, mesh, start,
                                                               large_count, scratch, capacity);
  }
  CUDA_CHECK(cudaGetLastError());
  int count;
  CUDA_CHECK(cudaMemcpy(&count, scratch.count, sizeof count, cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaMemcpy(found, scratch.list, min(count, capacity) * sizeof(Crossing),
                        cudaMemcpyDeviceToHost));
  return count;
}
