/** @file
 * Where host code's accesses arrive. None of the sanitizers' own libraries is used.
 *
 * - clang's coverage tracing puts a call before each load and store. ThreadSanitizer's hooks
 *   would leave out arrays on the stack.
 * - -fsanitize=thread adds the atomics, keeps struct copies as calls, and stops the optimiser
 *   from loading what the source does not.
 * - The linker's --wrap sends the C library's calls here.
 */
#include "emulator/debug/debugger.h"
#include "emulator/memory/garbage.h"
#include "emulator/memory/sampling.h"
#include "emulator/runtime/call.h"
#include "emulator/runtime/host/downloads.h"
#include "emulator/runtime/host/frees.h"
#include "emulator/runtime/host/host_access.h"
#include "emulator/runtime/host/host_bounds.h"
#include "emulator/runtime/host/host_heap.h"
#include "emulator/runtime/streams/operation.h"
#include "emulator/runtime/streams/timing.h"
#include "emulator/trace/report.h"

#include <stdio.h>
#include <stdlib.h>

#define CALLER __builtin_return_address(0)

enum { TIMED_COPY_BYTES = 16 << 10 };

// The grader's link puts these around the emulator's own variables.
extern char __emulator_start[] __attribute__((weak)), __emulator_end[] __attribute__((weak));

// A second key makes the grader disbelieve the whole run.
__attribute__((cold)) static void see_tampering(void) {
  if (in_emulator) return;
  const bool was_in_emulator = runtime_lock();
  emulator_record(TRACE_KEY, NULL, 0);
  runtime_unlock(was_in_emulator);
}

static inline void see(const void *address, size_t bytes, TraceAction action, const char *function,
                       const void *caller) {
  if ((uintptr_t)address < (uintptr_t)__emulator_end &&
      (uintptr_t)address + bytes > (uintptr_t)__emulator_start)
    see_tampering();
  if (host_access_matters(address, bytes, action))
    host_access_judge(address, bytes, action, function, caller);
}

__attribute__((cold)) static void see_garbage(const void *address, size_t bytes,
                                              const void *caller) {
  const bool was_in_emulator = runtime_lock();
  downloads_judge_garbage(address, bytes, caller);
  runtime_unlock(was_in_emulator);
}

__attribute__((noinline)) static void see_load(const void *address, size_t bytes,
                                               const void *caller) {
  see(address, bytes, ACTION_READ, NULL, caller);
  if (garbage_at(address)) see_garbage(address, bytes, caller);
}

__attribute__((noinline)) static void see_store(const void *address, size_t bytes,
                                                const void *caller) {
  see(address, bytes, ACTION_WRITE, NULL, caller);
}

void __tsan_init(void) {}

#define ACCESS_HOOKS(bytes)                                                                        \
  void __sanitizer_cov_load##bytes(const void *address) {                                          \
    if (!host_access_is_plain(address) || garbage_at(address)) see_load(address, bytes, CALLER);   \
  }                                                                                                \
  void __sanitizer_cov_store##bytes(const void *address) {                                         \
    if (!host_access_is_plain(address)) see_store(address, bytes, CALLER);                         \
  }

ACCESS_HOOKS(1)
ACCESS_HOOKS(2)
ACCESS_HOOKS(4)
ACCESS_HOOKS(8)
ACCESS_HOOKS(16)

// The hook of an atomic operation has to carry it out. Each is sequentially consistent, whatever
// order the program passes after these arguments.

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names. */
#define ATOMIC_UPDATE(bits, name, builtin)                                                         \
  uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t *address, uint##bits##_t value) {     \
    see(address, bits / 8, ACTION_ATOMIC, NULL, CALLER);                                           \
    return builtin(address, value, __ATOMIC_SEQ_CST);                                              \
  }
#define ATOMIC_HOOKS(bits)                                                                         \
  ATOMIC_UPDATE(bits, store, __atomic_exchange_n)                                                  \
  ATOMIC_UPDATE(bits, exchange, __atomic_exchange_n)                                               \
  ATOMIC_UPDATE(bits, fetch_add, __atomic_fetch_add)                                               \
  ATOMIC_UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                               \
  ATOMIC_UPDATE(bits, fetch_and, __atomic_fetch_and)                                               \
  ATOMIC_UPDATE(bits, fetch_or, __atomic_fetch_or)                                                 \
  ATOMIC_UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                               \
  ATOMIC_UPDATE(bits, fetch_nand, __atomic_fetch_nand)                                             \
  uint##bits##_t __tsan_atomic##bits##_load(const uint##bits##_t *address) {                       \
    return __atomic_load_n(address, __ATOMIC_SEQ_CST);                                             \
  }                                                                                                \
  uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(                                       \
      uint##bits##_t *address, uint##bits##_t expected, uint##bits##_t value) {                    \
    see(address, bits / 8, ACTION_ATOMIC, NULL, CALLER);                                           \
    return __sync_val_compare_and_swap(address, expected, value);                                  \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

ATOMIC_HOOKS(8)
ATOMIC_HOOKS(16)
ATOMIC_HOOKS(32)
ATOMIC_HOOKS(64)

void __tsan_atomic_thread_fence(void) {
  atomic_thread_fence(memory_order_seq_cst);
}

void __tsan_atomic_signal_fence(void) {}

// With --wrap=NAME, the program's NAME means __wrap_NAME, and __real_NAME means the library's.

#define REAL(name) extern __typeof__(name) __real_##name
REAL(memmove);
REAL(memset);
REAL(memcmp);
REAL(fread);
REAL(fwrite);
REAL(malloc);
REAL(calloc);
REAL(realloc);
REAL(free);
REAL(getdelim);

// Other runs leave it out, since technique rules count only what CUDA is asked to do.
__attribute__((cold)) static void time_copy(size_t bytes, const void *caller) {
  const bool was_in_emulator = runtime_lock();
  Operation operation = operation_create(OPERATION_HOST_COPY, site_here("memcpy", caller));
  operation.record.bytes = bytes;
  operation_on_host(&operation, timing_on_host(&operation.record));
  runtime_unlock(was_in_emulator);
}

static inline void *move(void *to, const void *from, size_t bytes, const void *caller) {
  // The compiler turns loops and struct copies into these calls too, so a finding names none.
  see(from, bytes, ACTION_READ, NULL, caller);
  see(to, bytes, ACTION_WRITE, NULL, caller);
  if (!in_emulator && debugger_is_on()) {
    const bool was_in_emulator = runtime_lock();
    debugger_see_copy((uintptr_t)to, (uintptr_t)from, bytes);
    runtime_unlock(was_in_emulator);
  }
  if (bytes >= TIMED_COPY_BYTES && !in_emulator && sampling_is_for_time()) time_copy(bytes, caller);
  return __real_memmove(to, from, bytes);
}

void *__wrap_memcpy(void *to, const void *from, size_t bytes) {
  return move(to, from, bytes, CALLER);
}

void *__wrap_memset(void *to, int value, size_t bytes) {
  see(to, bytes, ACTION_WRITE, NULL, CALLER);
  return __real_memset(to, value, bytes);
}

int __wrap_memcmp(const void *left, const void *right, size_t bytes) {
  see(left, bytes, ACTION_READ, "memcmp", CALLER);
  see(right, bytes, ACTION_READ, "memcmp", CALLER);
  const int order = __real_memcmp(left, right, bytes);
  if (order == 0 || in_emulator) return order;
  // The first bytes that differ decide, so those are the ones that the program uses.
  const char *a = left, *b = right;
  while (*a == *b) a++, b++;
  if (garbage_at(a) || garbage_at(b)) see_garbage(garbage_at(a) ? a : b, 1, CALLER);
  return order;
}

#define ALIAS(name, original) extern __typeof__(original)(name) __attribute__((alias(#original)))
ALIAS(__wrap_memmove, __wrap_memcpy);
ALIAS(__wrap_bcmp, __wrap_memcmp);
ALIAS(__tsan_memcpy, __wrap_memcpy);
ALIAS(__tsan_memmove, __wrap_memcpy);
ALIAS(__tsan_memset, __wrap_memset);

size_t __wrap_fread(void *to, size_t item_bytes, size_t count, FILE *file) {
  see(to, count != 0, ACTION_WRITE, "fread", CALLER); // it may not come back from a device pointer
  count = __real_fread(to, item_bytes, count, file);
  see(to, item_bytes * count, ACTION_WRITE, "fread", CALLER);
  return count;
}

size_t __wrap_fwrite(const void *from, size_t item_bytes, size_t count, FILE *file) {
  see(from, item_bytes * count, ACTION_READ, "fwrite", CALLER);
  return __real_fwrite(from, item_bytes, count, file);
}

static size_t padded(size_t bytes) {
  return in_emulator ? bytes : host_bounds_padded(bytes);
}

static void *guarded(void *block, size_t bytes, const void *caller) {
  return in_emulator ? block : host_heap_note(host_bounds_guard(block, bytes), bytes, caller);
}

/** Whether a block may go back to the heap: CUDA's memory may not. */
static bool releasing(void *block, bool may_be_guarded, const char *function, const void *caller) {
  if (in_emulator) return true;
  const size_t noted = host_heap_forget(block);
  downloads_forget(block);
  const bool watched = (uintptr_t)block >= watch_start && (uintptr_t)block < watch_end;
  if (watched && !host_may_free(block, function, caller)) return false;
  if (may_be_guarded) host_bounds_check(block, noted, function, caller);
  return true;
}

void *__wrap_malloc(size_t bytes) {
  return guarded(__real_malloc(padded(bytes)), bytes, CALLER);
}

void *__wrap_calloc(size_t count, size_t bytes) {
  if (__builtin_mul_overflow(count, bytes, &bytes)) bytes = SIZE_MAX;
  return guarded(__real_calloc(1, padded(bytes)), bytes, CALLER);
}

void *__wrap_realloc(void *block, size_t bytes) {
  if (!releasing(block, true, "realloc", CALLER)) return NULL;
  // A size of 0 frees the block.
  return bytes ? guarded(__real_realloc(block, padded(bytes)), bytes, CALLER)
               : __real_realloc(block, 0);
}

void __wrap_free(void *block) {
  if (releasing(block, true, "free", CALLER)) __real_free(block);
}

// These grow the caller's block unseen, which may leave it where it is.
ssize_t __wrap_getdelim(char **line, size_t *bytes, int delimiter, FILE *file) {
  if (line && bytes && *bytes) releasing(*line, true, "getline", CALLER);
  return __real_getdelim(line, bytes, delimiter, file);
}

ssize_t __wrap_getline(char **line, size_t *bytes, FILE *file) {
  return __wrap_getdelim(line, bytes, '\n', file);
}

ALIAS(__wrap___getdelim, __wrap_getdelim);

// C++'s operators, by their mangled names: new and new[], then delete and delete[], with and
// without a size.

#define WRAP_NEW(symbol)                                                                           \
  extern void *__real_##symbol(size_t bytes);                                                      \
  void *__wrap_##symbol(size_t bytes) {                                                            \
    void *block = __real_##symbol(bytes);                                                          \
    return in_emulator ? block : host_heap_note(block, bytes, NULL);                               \
  }
#define WRAP_DELETE(symbol, name)                                                                  \
  extern void __real_##symbol(void *block);                                                        \
  void __wrap_##symbol(void *block) {                                                              \
    if (releasing(block, false, name, CALLER)) __real_##symbol(block);                             \
  }                                                                                                \
  ALIAS(__wrap_##symbol##m, __wrap_##symbol);

WRAP_NEW(_Znwm)
WRAP_NEW(_Znam)
WRAP_DELETE(_ZdlPv, "delete")
WRAP_DELETE(_ZdaPv, "delete[]")
