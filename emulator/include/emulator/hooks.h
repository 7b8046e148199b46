/** @file
 * What a test harness can tell the emulator. Guard their use with `#ifdef __CUDA_EMULATOR__`.
 */
#ifndef EMULATOR_HOOKS_H
#define EMULATOR_HOOKS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Names the allocation that holds @p pointer, so that findings can say `in[1000]`. */
void emulator_name_allocation(void *pointer, const char *name, size_t element_bytes);

/** Says where an array in ordinary host memory ends, so that no copy may pass that. Up to 32 are
 * kept, and a size of 0 forgets one. */
void emulator_bound_host_array(const void *start, size_t bytes);

/** Lets the debugger show an array, on the device or on the host, by a name.
 * @param type of its elements, as C calls it */
void emulator_describe_array(const void *start, size_t bytes, const char *name, const char *type);

/** In a sampled run, asks how much of an array is read, or else written. Up to 8 are kept. */
void emulator_expect_whole(const void *start, size_t bytes, size_t element_bytes, const char *name,
                           int is_written);

/** In a sampled run, adds @p amount to a 64-bit count when an atomic first reaches it, as the
 * blocks that are left out may have done. From then on only a kernel's writes give findings. */
void emulator_advance_count(void *count, unsigned long long amount);

/** In a run for its time, fills an array with copies of its first @p period bytes, at no cost. The
 * array and the period must be whole pages. */
void emulator_repeat_array(void *start, size_t period, size_t bytes);

/** In such a run, begins the call whose time is wanted. */
void emulator_begin_timed_call(void);

/** Makes bytes of an allocation count as never written, and leaves their contents alone. */
void emulator_mark_undefined(void *pointer, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
