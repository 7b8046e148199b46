/** @file
 * The parts of memory that a launch touches, with digests and copies of what they hold.
 */
#ifndef EMULATOR_MEMO_SPANS_H
#define EMULATOR_MEMO_SPANS_H

#include "emulator/memory/allocation.h"

/** All of one allocation from the first touched byte to the last, in whole bytes of its marks. */
typedef struct {
  uint64_t address, size; /**< of the allocation, which may have been freed since */
  uint64_t start, end;
  uint64_t digest; /**< of its bytes and their marks, before the launch */
  uint8_t *after;  /**< its bytes and then their marks; NULL if the launch changed none */
} Span;

/** NULL if it has been freed. */
Allocation *span_allocation(const Span *span);

/** Makes a span hold some more bytes. @return whether it had to grow */
bool span_widen(Span *span, uint64_t offset, uint64_t bytes);

/** Stands for what a live span holds now. */
uint64_t span_digest(const Span *span);

/** Keeps a copy in Span::after. */
void span_keep(Span *span);

/** Puts some of the kept bytes back. Those between may be a host thread's, and are left alone. */
void span_restore_bytes(const Span *span, uint64_t offset, uint64_t bytes);

/** Puts all kept marks back. */
void span_restore_marks(const Span *span);

#endif
