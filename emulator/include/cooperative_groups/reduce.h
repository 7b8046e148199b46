/** @file
 * The reduction over a tile or a coalesced group.
 */
#ifndef EMULATOR_INCLUDE_COOPERATIVE_GROUPS_REDUCE_H
#define EMULATOR_INCLUDE_COOPERATIVE_GROUPS_REDUCE_H
#pragma clang system_header

#include <emulator/group_collectives.h>

namespace cooperative_groups {

/** A tile within a warp combines its values in CUDA's order, so that floats round alike. */
template <unsigned Size, class Parent, class Type, class Operator>
__EMULATOR_INLINE std::enable_if_t<Size <= 32, Type>
reduce(const thread_block_tile<Size, Parent> &tile, Type value, Operator combine) {
#pragma unroll
  for (unsigned bit = Size / 2; bit; bit /= 2) value = combine(value, tile.shfl_xor(value, bit));
  return value;
}

template <class Group, class Type, class Operator>
__EMULATOR_INLINE Type reduce(const Group &group, Type value, Operator combine) {
  return group.shfl(details::scan(group, value, combine), group.size() - 1);
}

template <class Group, class Atomic, class Type, class Operator>
__EMULATOR_INLINE void reduce_update_async(const Group &group, Atomic &&cell, Type value,
                                           Operator combine) {
  static_assert(std::is_same_v<typename std::decay_t<Atomic>::value_type, Type>,
                "the value must have the atomic's type");
  value = reduce(group, value, combine);
  if (group.thread_rank() == 0) details::update(cell, value, combine);
}

template <class Group, class Place, class Type, class Operator>
__EMULATOR_INLINE void reduce_store_async(const Group &group, Place &&place, Type value,
                                          Operator combine) {
  value = reduce(group, value, combine);
  if (group.thread_rank() != 0) return;
  if constexpr (std::is_pointer_v<std::decay_t<Place>>)
    *place = value;
  else
    place.store(value, cuda::memory_order_relaxed);
}

} // namespace cooperative_groups

#endif
