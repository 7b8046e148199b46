/** @file
 * The parts of cuda::std that are the host library's own: types and traits, which need no code.
 * Each header of libcu++ includes no more than NVIDIA's does, so that what nvcc refuses fails here.
 */
#ifndef EMULATOR_INCLUDE_STD_TRAITS_H
#define EMULATOR_INCLUDE_STD_TRAITS_H
#pragma GCC system_header

#include <cstddef>
#include <cstdint>
#include <cuda_runtime.h>
#include <type_traits>
#include <utility>

// NVIDIA's headers bring these with them.
#include <cassert>
#include <cstring>

#define __EMULATOR_API __host__ __device__ EMULATOR_WRAPPER
#define __EMULATOR_PURE __EMULATOR_API constexpr

namespace cuda {
namespace std {

#define __EMULATOR_TEST(name) using ::std::is_##name, ::std::is_##name##_v;
#define __EMULATOR_CHANGE(name) using ::std::name, ::std::name##_t;
#define __EMULATOR_WIDTH(bits) using ::std::int##bits##_t, ::std::uint##bits##_t;
// clang-format off
__EMULATOR_TEST(same) __EMULATOR_TEST(void) __EMULATOR_TEST(integral) __EMULATOR_TEST(floating_point)
__EMULATOR_TEST(arithmetic) __EMULATOR_TEST(signed) __EMULATOR_TEST(unsigned) __EMULATOR_TEST(pointer)
__EMULATOR_TEST(reference) __EMULATOR_TEST(const) __EMULATOR_TEST(enum) __EMULATOR_TEST(class)
__EMULATOR_TEST(base_of) __EMULATOR_TEST(convertible) __EMULATOR_TEST(trivially_copyable)
__EMULATOR_CHANGE(enable_if) __EMULATOR_CHANGE(conditional) __EMULATOR_CHANGE(decay)
__EMULATOR_CHANGE(remove_cv) __EMULATOR_CHANGE(remove_const) __EMULATOR_CHANGE(remove_reference)
__EMULATOR_CHANGE(remove_pointer) __EMULATOR_CHANGE(make_signed) __EMULATOR_CHANGE(make_unsigned)
__EMULATOR_CHANGE(common_type) __EMULATOR_CHANGE(underlying_type)
__EMULATOR_WIDTH(8) __EMULATOR_WIDTH(16) __EMULATOR_WIDTH(32) __EMULATOR_WIDTH(64) __EMULATOR_WIDTH(ptr)
using ::std::integral_constant, ::std::bool_constant, ::std::true_type, ::std::false_type;
using ::std::size_t, ::std::ptrdiff_t, ::std::declval, ::std::move, ::std::forward;
// clang-format on

} // namespace std
} // namespace cuda

#endif
