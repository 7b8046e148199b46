#include "emulator/runtime/host/host_bounds.h"

#include "emulator/runtime/call.h"
#include "emulator/trace/report.h"

#include <malloc.h>
#include <string.h>

enum { GUARD_BYTES = 48, GUARD_MARK = 0xa7 };

/** The heap rounds a size up by less than this. */
enum { HEAP_GRAIN = 32 };

/** The end of a guarded block. It lies in the block itself, because libraries allocate and free
 * unseen, and so no table could be kept true. */
typedef struct {
  uint64_t bytes, seal;
} Trailer;

static uint64_t seal_of(const void *block, uint64_t bytes) {
  return ((uintptr_t)block + bytes) * UINT64_C(0x9e3779b97f4a7c15);
}

static Trailer *trailer_of(void *block) {
  return (Trailer *)((char *)block + malloc_usable_size(block) / 8 * 8) - 1;
}

size_t host_bounds_padded(size_t bytes) {
  const size_t padded = bytes + GUARD_BYTES + sizeof(Trailer) + 8;
  return padded < bytes ? SIZE_MAX : padded;
}

void *host_bounds_guard(void *block, size_t bytes) {
  if (!block) return NULL;
  __builtin_memset((char *)block + bytes, GUARD_MARK, GUARD_BYTES);
  *trailer_of(block) = (Trailer){bytes, seal_of(block, bytes)};
  return block;
}

static void report(TraceFinding finding, const char *function, const void *caller) {
  const bool was_in_emulator = runtime_lock();
  finding.kind = KIND_OUT_OF_BOUNDS;
  finding.access =
      site_access(site_here(function, caller), function ? ACTOR_CALL : ACTOR_HOST, ACTION_NONE);
  emulator_report(&finding);
  runtime_unlock(was_in_emulator);
}

/** The bytes of a guarded block, which then is so no more; SIZE_MAX for any other block. */
static size_t unseal(void *block, size_t noted) {
  const size_t usable = malloc_usable_size(block);
  // The heap gives 0 if the header of the next block has been overwritten.
  if (usable < host_bounds_padded(0)) return usable ? SIZE_MAX : noted;
  Trailer *trailer = trailer_of(block);
  // A long overrun wipes the trailer too. A note is believed if the block is still of its size.
  if (trailer->seal != seal_of(block, trailer->bytes))
    return noted < usable && usable - host_bounds_padded(noted) < HEAP_GRAIN ? noted : SIZE_MAX;
  trailer->seal = 0;
  return trailer->bytes;
}

void host_bounds_check(void *block, size_t noted, const char *function, const void *caller) {
  const size_t bytes = block ? unseal(block, noted) : SIZE_MAX;
  if (bytes == SIZE_MAX) return;
  const unsigned char *guard = (unsigned char *)block + bytes;
  size_t intact = 0;
  while (intact < GUARD_BYTES && guard[intact] == GUARD_MARK) intact++;
  if (intact < GUARD_BYTES)
    report((TraceFinding){.cause = CAUSE_HOST_BLOCK_OVERRUN, .bytes = bytes}, function, caller);
}

/** What -fsanitize=array-bounds says of a type. An integer's `info` is twice the logarithm of its
 * bits, plus 1 if it is signed. */
typedef struct {
  uint16_t kind, info;
  char name[];
} CheckedType;

/** And of a subscript. */
typedef struct {
  const char *file;
  uint32_t line, column;
  const CheckedType *array, *index;
} Subscript;

void __ubsan_handle_out_of_bounds(const Subscript *subscript, uint64_t index) {
  const unsigned bits = 1U << subscript->index->info / 2, spare = bits < 64 ? 64 - bits : 0;
  TraceFinding finding = {.cause = CAUSE_HOST_INDEX_OUTSIDE, .numbers = {(int64_t)index}};
  if (subscript->index->info & 1) finding.numbers[0] = (int64_t)(index << spare) >> spare;
  set_name(finding.detail, subscript->array->name);
  report(finding, NULL, __builtin_return_address(0));
}
