/** @file
 * threadIdx, blockIdx, blockDim, gridDim and warpSize.
 */
#ifndef EMULATOR_INCLUDE_DEVICE_VARIABLES_H
#define EMULATOR_INCLUDE_DEVICE_VARIABLES_H
#pragma clang system_header

#define __EMULATOR_AXIS(special_register, axis)                                                    \
  __declspec(property(get = __emulator_index_##axis)) unsigned axis;                               \
  static __EMULATOR_INLINE unsigned __emulator_index_##axis() {                                    \
    return __nvvm_read_ptx_sreg_##special_register##_##axis();                                     \
  }

/** The object is empty, and each use of a member reads a register. So a copy serves as well. */
#define __EMULATOR_INDEX(name, special_register)                                                   \
  struct __emulator_index_##name {                                                                 \
    __EMULATOR_AXIS(special_register, x)                                                           \
    __EMULATOR_AXIS(special_register, y)                                                           \
    __EMULATOR_AXIS(special_register, z)                                                           \
    __EMULATOR_INLINE operator dim3() const { return dim3(x, y, z); }                              \
    __EMULATOR_INLINE operator uint3() const { return uint3{x, y, z}; }                            \
    void operator&() const = delete;                                                               \
  };                                                                                               \
  extern const __attribute__((device, weak)) __emulator_index_##name name;
__EMULATOR_INDEX(threadIdx, tid)
__EMULATOR_INDEX(blockIdx, ctaid)
__EMULATOR_INDEX(blockDim, ntid)
__EMULATOR_INDEX(gridDim, nctaid)

// warpSize is no constant expression in CUDA, so only the optimiser is told its value.
extern const __device__ int warpSize __asm__("__emulator_warp_size");

#endif
