// libcu++ and the DPX functions, on the host and in a kernel.
#include "expect.h"

#include <cuda/cmath>
#include <cuda/functional>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/cmath>
#include <cuda/std/mdspan>
#include <cuda/std/span>
#include <cuda/std/tuple>

#include <algorithm>
#include <vector>

namespace cs = cuda::std;

// `one` is 1, which the compiler cannot know.
__host__ __device__ void pairs_and_tuples(int one) {
  cs::pair<int, float> low{one, 2.5f}, high = cs::make_pair(one, 3.0f);
  EXPECT(low < high && high >= low && low != high);
  cs::swap(low, high);
  cs::get<0>(low) += cs::exchange(high.first, 7);
  EXPECT(low.first == 2 && low.second == 3 && high.first == 7);
  auto [count, weight, sign] = cs::make_tuple(one, 0.5, '-');
  EXPECT(count == 1 && weight == 0.5 && sign == '-');
  cs::tie(count, cs::ignore) = high;
  EXPECT(count == 7 && cs::apply(cs::multiplies<>(), cs::tuple{count, 3}) == 21);
  int key = one, value = 2, other_key = 3, other_value = 4;
  auto left = cs::tie(key, value), right = cs::tie(other_key, other_value);
  cs::swap(left, right);
  EXPECT(key == 3 && value == 4 && other_key == 1 && other_value == 2);
  EXPECT(cuda::maximum<>()(one, 2.5) == 2.5 && cuda::minimum<int>()(one, -4) == -4);
  EXPECT(cs::min(one, 4) == 1 && cs::max(one, 4) == 4);
}

__host__ __device__ void arrays_and_spans(int one) {
  cs::array cells{one, 2, 3, 4, 5};
  auto other = cells;
  other.at(4)++;
  EXPECT(cells < other && cells != other && other.back() == 6 && cs::get<1>(cells) == 2);
  cs::span all(cells);
  static_assert(decltype(all)::extent == 5 && decltype(all.subspan<2>())::extent == 3);
  for (int &cell : all.subspan(one, 3)) cell *= 10;
  const cs::span<const int> tail = all.last(2);
  EXPECT(tail.front() == 40 && tail[one] == 5 && tail.size_bytes() == 8 && all.first(0).empty());
  auto [x, y] = cs::array{one, 9};
  EXPECT(x == 1 && y == 9);
}

__host__ __device__ void layouts(int one) {
  int cells[24];
  for (int i = 0; i < 24; i++) cells[i] = i;
  const cs::mdspan by_rows(&cells[0], 2, 3, 4 * one);
  EXPECT(by_rows(one, 2, 1) == 21 && by_rows.stride(0) == 12 && by_rows.size() == 24);
  using Shape = cs::extents<int, 2, cs::dynamic_extent, 4>;
  const cs::mdspan<const int, Shape, cs::layout_left> by_columns(cells, 3 * one);
  EXPECT(by_columns(one, 2, 1) == 11 && by_columns.extent(1) == 3 && Shape::rank_dynamic() == 1);
  using Plane = cs::dextents<int, 2>;
  const cs::layout_stride::mapping<Plane> pitched(Plane(3, 2), cs::array{8 * one, 2});
  EXPECT(cs::mdspan(&cells[0], pitched)(2, one) == 18 && pitched.required_span_size() == 19);
}

__host__ __device__ void numbers(unsigned one) {
  const unsigned char byte = 0xb0 * one;
  EXPECT(cs::popcount(byte) == 3 && cs::countr_zero(byte) == 4 && cs::countl_one(byte) == 1);
  EXPECT(cs::countr_zero(one - 1) == 32 && cs::countl_zero(one - 1ULL) == 64);
  EXPECT(cs::bit_width((1ULL << 40) + one) == 41 && cs::has_single_bit(one << 31));
  EXPECT(cs::bit_ceil(one - 1) == 1 && cs::bit_ceil(32 + one) == 64 && cs::bit_floor(byte) == 128);
  EXPECT(cs::rotl(byte, 4) == 0x0b && cs::rotr(one, 1) == 1u << 31 && cs::rotl(one, -32) == 1);
  EXPECT(cs::bit_cast<unsigned>(float(one)) == 0x3f800000);
  EXPECT(cuda::ceil_div(~0u, 256 * one) == 1 << 24 && cuda::ceil_div(one - 1, 3) == 0);
  EXPECT(cuda::round_up(32 + one, 32) == 64 && cuda::round_down(63 * one, 32) == 32);
  EXPECT(cuda::ilog2(1023 * one) == 9);
  static_assert(cs::is_same_v<decltype(cs::sqrt(1.f)), float>);
  EXPECT(cs::sqrt(49 * one) == 7 && cs::fmax(one, 2.5f) == 2.5 && !cs::isnan(1.f * one));
}

__host__ __device__ void extremes(int one) {
  bool is_first = false;
  EXPECT(__vimax3_s32(-one, 3, 2) == 3 && __vimin3_u32(-one, 3, 2) == 2);
  EXPECT(__vimin3_s32_relu(-one, 3, 2) == 0 && __vimax_s32_relu(-4, one) == 1);
  EXPECT(__viaddmax_s32(one, 5, 4) == 6 && __viaddmin_u32(-one, 2, 9) == 1);
  EXPECT(__vibmax_s32(one, 1, &is_first) == 1 && is_first);
  EXPECT(__vibmin_s32(5, one, &is_first) == 1 && !is_first);
}

__host__ __device__ void all_parts(int one) {
  pairs_and_tuples(one);
  arrays_and_spans(one);
  layouts(one);
  numbers(one);
  extremes(one);
}

__global__ void in_a_kernel(int one) {
  all_parts(one);
}

int main() {
  all_parts(1);
  in_a_kernel<<<1, 2>>>(1);
  std::vector<cs::pair<int, int>> pairs = {{2, 0}, {1, 5}, {1, 3}};
  std::sort(pairs.begin(), pairs.end());
  EXPECT(cs::span(pairs).front().second == 3);
  std::vector<cs::tuple<int, int>> tuples = {{1, 3}, {2, 0}};
  std::reverse(tuples.begin(), tuples.end());
  EXPECT(cs::get<0>(tuples[0]) == 2 && cs::get<1>(tuples[1]) == 3);
  return finish();
}
