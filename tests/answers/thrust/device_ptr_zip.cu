// expect: passes
// No execution policy anywhere, since device_ptr says where the arrays are. tabulate makes
// the keys and the energies, one stable sort moves indices and energies together through a
// zip_iterator, the scan is in place, and inner_product gives the result before the sort.
#include "thrust.h"

#include <thrust/device_ptr.h>
#include <thrust/device_vector.h>
#include <thrust/functional.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <thrust/tuple.h>

namespace {
__host__ __device__ inline double squared(Point a, Point b) {
  double dx = (double)a.x - b.x, dy = (double)a.y - b.y;
  return dx * dx + dy * dy;
}

struct IfInside {
  Point centre, edge;
  __host__ __device__ float operator()(double key, float energy) const {
    return key <= squared(edge, centre) ? energy : 0.0f;
  }
};
} // namespace

float shower_profile(int n, const Hit *hits, Point centre, Point edge, int *order,
                     float *enclosed) {
  if (n == 0) return 0;
  thrust::device_ptr<int> index(order);
  thrust::device_ptr<float> energy(enclosed);
  thrust::device_vector<double> keys(n);
  thrust::tabulate(keys.begin(), keys.end(),
                   [=] __host__ __device__(int i) { return squared(hits[i].place, centre); });
  thrust::tabulate(energy, energy + n, [=] __host__ __device__(int i) { return hits[i].energy; });
  thrust::sequence(index, index + n);
  float result = thrust::inner_product(keys.begin(), keys.end(), energy, 0.0f,
                                       thrust::plus<float>(), IfInside{centre, edge});
  thrust::stable_sort_by_key(keys.begin(), keys.end(),
                             thrust::make_zip_iterator(thrust::make_tuple(index, energy)));
  thrust::inclusive_scan(energy, energy + n, energy);
  return result;
}
