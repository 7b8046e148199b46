/** @file
 * The scans over a tile or a coalesced group.
 */
#ifndef EMULATOR_INCLUDE_COOPERATIVE_GROUPS_SCAN_H
#define EMULATOR_INCLUDE_COOPERATIVE_GROUPS_SCAN_H
#pragma clang system_header

#include <emulator/group_collectives.h>

namespace cooperative_groups {

template <class Group, class Type, class Operator = plus<Type>>
__EMULATOR_INLINE Type inclusive_scan(const Group &group, Type value, Operator combine = {}) {
  return details::scan(group, value, combine);
}

template <class Group, class Type, class Operator = plus<Type>>
__EMULATOR_INLINE Type exclusive_scan(const Group &group, Type value, Operator combine = {}) {
  Type earlier = details::previous(group, details::scan(group, value, combine));
  return group.thread_rank() ? earlier : Type{};
}

namespace details {

/** The last thread combines the group's total into the atomic, and all learn what that held. */
template <class Group, class Atomic, class Type, class Operator>
__EMULATOR_INLINE Type update_by_total(const Group &group, Atomic &cell, Type scanned,
                                       Operator combine) {
  static_assert(std::is_same_v<typename Atomic::value_type, Type>,
                "the value must have the atomic's type");
  const unsigned last = group.size() - 1;
  return group.shfl(group.thread_rank() == last ? update(cell, scanned, combine) : scanned, last);
}

} // namespace details

template <class Group, class Atomic, class Type, class Operator = plus<Type>>
__EMULATOR_INLINE Type inclusive_scan_update(const Group &group, Atomic &&cell, Type value,
                                             Operator combine = {}) {
  value = details::scan(group, value, combine);
  return combine(details::update_by_total(group, cell, value, combine), value);
}

template <class Group, class Atomic, class Type, class Operator = plus<Type>>
__EMULATOR_INLINE Type exclusive_scan_update(const Group &group, Atomic &&cell, Type value,
                                             Operator combine = {}) {
  value = details::scan(group, value, combine);
  const Type earlier = details::previous(group, value);
  const Type old = details::update_by_total(group, cell, value, combine);
  return group.thread_rank() ? combine(old, earlier) : old;
}

} // namespace cooperative_groups

#endif
