// Holds the tuned intersect against the plain one where the check's cases do not reach: a mesh of
// several parts, and rays that graze corners, come from far away or run along an axis.
#include "../../common/random.h"
#include "../../solutions/week03/intersect_tuned.cu" // NOLINT(bugprone-suspicious-include)

#include <algorithm>
#include <vector>

template <class T> static T *managed(size_t count) {
  T *array;
  CUDA_CHECK(cudaMallocManaged(&array, count * sizeof(T)));
  return array;
}

// Small triangles along a spiral, so that neighbours in the list make tight boxes with holes.
static Triangle draw_triangle(int i, Random *random) {
  double centre[3] = {100 * cos(i / 40.0), 100 * sin(i / 40.0), i / 500.0};
  Triangle triangle = {{}, i};
  for (auto &corner : triangle.corner)
    for (int axis = 0; axis < 3; axis++)
      corner[axis] = (float)(centre[axis] + random_real(random, -1, 1));
  return triangle;
}

// Kinds 0 to 2 run along that axis.
static Ray draw_ray(const float at[3], int kind, Random *random) {
  double reach = pow(10, random_real(random, 0, 5)), way[3], length = 0;
  for (int axis = 0; axis < 3; axis++) {
    way[axis] = kind < 3 ? axis == kind : random_real(random, -1, 1);
    length = hypot(length, way[axis]);
  }
  Ray ray;
  for (int axis = 0; axis < 3; axis++) {
    ray.direction[axis] = (float)(way[axis] / length);
    ray.origin[axis] = (float)(at[axis] - reach * ray.direction[axis]);
  }
  return ray;
}

static bool agree(int triangle_count, int ray_count, Random *random) {
  enum { ROOM = 100000 };
  std::vector<Triangle> triangles(triangle_count);
  for (int i = 0; i < triangle_count; i++) triangles[i] = draw_triangle(i, random);
  float *corners = managed<float>(9 * triangles.size());
  int *modules = managed<int>(triangles.size());
  mesh_fill(triangles.data(), triangle_count, corners, modules);
  Ray *rays = managed<Ray>(ray_count);
  for (int i = 0; i < ray_count; i++) {
    const Triangle &aim = triangles[i % 2 ? triangle_count - i : i];
    // The first two go through the middle of the first triangle and of the last.
    float middle[3] = {0, 0, 0};
    for (int k = 0; k < 9; k++) middle[k % 3] += aim.corner[k / 3][k % 3] / 3;
    rays[i] = draw_ray(i < 2 ? middle : aim.corner[i % 3], (i + 2) % 8, random);
  }
  CrossingScratch scratch = {managed<Crossing>(ROOM), managed<int>(1)};
  std::vector<std::pair<int, int>> pairs[2];
  for (int tuned = 0; tuned < 2; tuned++) {
    static Crossing found[ROOM];
    int count = (tuned ? intersect : plain_intersect)(
        rays, ray_count, {corners, modules, triangle_count}, scratch, found, ROOM);
    for (int i = 0; i < count; i++) pairs[tuned].push_back({found[i].ray, found[i].module});
    std::sort(pairs[tuned].begin(), pairs[tuned].end());
  }
  for (void *array :
       std::initializer_list<void *>{corners, modules, rays, scratch.list, scratch.count})
    CUDA_CHECK(cudaFree(array));
  printf("%zu crossings, and %zu when tuned\n", pairs[0].size(), pairs[1].size());
  return !pairs[0].empty() && pairs[0] == pairs[1];
}

int main() {
  Random random = {1};
  return !(agree(700, 600, &random) && agree(PART + 300, 2, &random));
}
