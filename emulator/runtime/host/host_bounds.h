/** @file
 * Overruns of host code's own memory, which would otherwise land in padding and go unseen.
 *
 * A block from malloc gets spare bytes behind it, which are looked at when it is freed. An index
 * into an array of fixed length is checked by the compiler, whose hook is here too.
 */
#ifndef EMULATOR_RUNTIME_HOST_HOST_BOUNDS_H
#define EMULATOR_RUNTIME_HOST_HOST_BOUNDS_H

#include <stddef.h>

/** How much to ask of the heap for a block of @p bytes. */
size_t host_bounds_padded(size_t bytes);

/** Marks what lies behind the first @p bytes of a padded block, and returns the block. */
void *host_bounds_guard(void *block, size_t bytes);

/** Reports a changed mark behind a block that is about to be released. Any block of the heap may
 * be passed, guarded or not. @param noted what host_heap_forget() gave */
void host_bounds_check(void *block, size_t noted, const char *function, const void *caller);

#endif
