/** @file
 * Thrust's pair and tuple, which are those of cuda::std.
 */
#ifndef EMULATOR_THRUST_TUPLE_H
#define EMULATOR_THRUST_TUPLE_H

#include <cuda/std/tuple>

/** For both sides. clang minds what such a template calls only on a side that uses it. */
#define THRUST_BOTH __host__ __device__

namespace thrust {

using ::cuda::std::get, ::cuda::std::swap, ::cuda::std::tie;
using ::cuda::std::make_pair, ::cuda::std::make_tuple, ::cuda::std::pair, ::cuda::std::tuple;
using ::cuda::std::tuple_element, ::cuda::std::tuple_size;

} // namespace thrust

#endif
