/** @file
 * What the reductions and scans of cooperative groups share: the operators, one scan, and
 * the update of an atomic.
 */
#ifndef EMULATOR_INCLUDE_GROUP_COLLECTIVES_H
#define EMULATOR_INCLUDE_GROUP_COLLECTIVES_H
#pragma clang system_header

#include <cooperative_groups.h>
#include <cuda/atomic>

namespace cooperative_groups {

#define __EMULATOR_OPERATOR(name, expression)                                                      \
  template <class Type> struct name {                                                              \
    __EMULATOR_INLINE Type operator()(Type a, Type b) const { return expression; }                 \
  };
__EMULATOR_OPERATOR(plus, a + b)
__EMULATOR_OPERATOR(less, b < a ? b : a)
__EMULATOR_OPERATOR(greater, a < b ? b : a)
__EMULATOR_OPERATOR(bit_and, a &b)
__EMULATOR_OPERATOR(bit_or, a | b)
__EMULATOR_OPERATOR(bit_xor, a ^ b)
#undef __EMULATOR_OPERATOR

namespace details {

template <unsigned Size, class Type, class Operator>
__EMULATOR_INLINE Type scan(const warp_group<Size> &group, Type value, Operator combine) {
  for (unsigned step = 1; step < group.size(); step *= 2) {
    Type earlier = group.shfl_up(value, step);
    if (group.thread_rank() >= step) value = combine(earlier, value);
  }
  return value;
}

/** Each warp scans its own values, and then the totals of the tile's warps. */
template <unsigned Size, class Type, class Operator>
__EMULATOR_INLINE Type scan(const wide_tile<Size> &tile, Type value, Operator combine) {
  const warp_group<32> warp(~0u, 0, 1);
  const unsigned warp_rank = tile.thread_rank() / 32;
  value = scan(warp, value, combine);
  Type totals = tile.exchange(value, lane() == 31, lane() % (Size / 32));
  Type earlier = warp.shfl(scan(warp, totals, combine), warp_rank - 1);
  return warp_rank ? combine(earlier, value) : value;
}

/** The value of the thread whose rank is one less. */
template <unsigned Size, class Type>
__EMULATOR_INLINE Type previous(const warp_group<Size> &group, Type value) {
  return group.shfl_up(value, 1);
}
template <unsigned Size, class Type>
__EMULATOR_INLINE Type previous(const wide_tile<Size> &tile, Type value) {
  Type in_warp = shuffle(~0u, value, lane() - 1);
  Type across = tile.exchange(value, lane() == 31, (tile.thread_rank() / 32 - 1) % (Size / 32));
  return lane() ? in_warp : across;
}

/** Combines @p value into a cuda::atomic or an atomic_ref, and returns what that held. */
template <class Atomic, class Type, class Operator>
__EMULATOR_INLINE Type update(Atomic &cell, Type value, Operator combine) {
  if constexpr (std::is_same_v<Operator, plus<Type>>) {
    return cell.fetch_add(value, cuda::memory_order_relaxed);
  } else {
    Type old = cell.load(cuda::memory_order_relaxed);
    while (!cell.compare_exchange_weak(old, combine(old, value), cuda::memory_order_relaxed))
      continue;
    return old;
  }
}

} // namespace details
} // namespace cooperative_groups

#endif
