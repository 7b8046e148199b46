/** @file
 * The sizes of the program's recent malloc and new blocks, so that a copy which overruns one is a
 * finding and not a corrupt heap.
 */
#ifndef EMULATOR_RUNTIME_HOST_HOST_HEAP_H
#define EMULATOR_RUNTIME_HOST_HOST_HEAP_H

#include <stddef.h>
#include <stdint.h>

/** Notes a new block, and returns it.
 * @param caller the code that asked for it; NULL where a library may free it unseen */
void *host_heap_note(void *block, size_t bytes, const void *caller);

/** Notes that a block is gone.
 * @return the bytes that host code asked of malloc for it; SIZE_MAX if that is not known */
size_t host_heap_forget(const void *block);

/** Reports each call that has left many blocks behind. */
void host_heap_report_leaks(void);

/** The size of the block that starts at @p address, or what is left there of an array from
 * emulator_bound_host_array(); 0 if that is not known. */
uint64_t host_heap_block_bytes(uint64_t address);

#endif
