/** @file
 * The greatest common divisor, for working out strides.
 */
#ifndef EMULATOR_MEMORY_DIVISOR_H
#define EMULATOR_MEMORY_DIVISOR_H

#include <stdint.h>

/** If one of the two is 0, it is the other. */
static inline uint64_t common_divisor(uint64_t a, uint64_t b) {
  return b ? common_divisor(b, a % b) : a;
}

#endif
