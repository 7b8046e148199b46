#include "emulator/memo/spans.h"

#include "emulator/trace/report.h"

#include <stdlib.h>
#include <string.h>

/** So many sums run side by side, since each must wait for its own last product. */
enum { STRANDS = 4 };

Allocation *span_allocation(const Span *span) {
  Allocation *allocation = allocation_near(span->address);
  return allocation && !allocation->freed && allocation->address == span->address &&
                 allocation->object.bytes == span->size
             ? allocation
             : NULL;
}

bool span_widen(Span *span, uint64_t offset, uint64_t bytes) {
  if (offset >= span->start && offset + bytes <= span->end) return false;
  const uint64_t start = offset / 8 * 8, end = (offset + bytes + 7) / 8 * 8;
  if (start < span->start || span->start == span->end) span->start = start;
  if (end > span->end) span->end = end < span->size ? end : span->size;
  return true;
}

/** Both halves of a wide product, as in wyhash. The constants keep common values from being 0. */
static inline uint64_t mix(uint64_t hash, uint64_t first, uint64_t second) {
  __extension__ const unsigned __int128 product =
      (unsigned __int128)(first ^ UINT64_C(0x9e3779b97f4a7c15)) *
      (second ^ hash ^ UINT64_C(0xd6e8feb86659fd93));
  return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static uint64_t digest(uint64_t hash, const uint8_t *bytes, uint64_t count) {
  uint64_t strands[STRANDS] = {0}, words[2];
  for (; count >= STRANDS * sizeof words; count -= STRANDS * sizeof words)
    _Pragma("GCC unroll 4") for (int i = 0; i < STRANDS; i++, bytes += sizeof words) {
      memcpy(words, bytes, sizeof words);
      strands[i] = mix(strands[i], words[0], words[1]);
    }
  for (int i = 0; i < STRANDS; i++) hash = mix(hash, strands[i], 0);
  while (count--) hash = mix(hash, *bytes++, 0);
  return hash;
}

static uint64_t byte_count(const Span *span) {
  return span->end - span->start;
}

static uint64_t mark_bytes(const Span *span) {
  return (byte_count(span) + 7) / 8;
}

uint64_t span_digest(const Span *span) {
  const Allocation *allocation = span_allocation(span);
  const uint64_t hash = digest(1, allocation->bytes + span->start, byte_count(span));
  if (!allocation->undefined) return hash;
  return digest(hash, allocation->undefined + span->start / 8, mark_bytes(span));
}

void span_keep(Span *span) {
  const Allocation *allocation = span_allocation(span);
  span->after = emulator_need_memory(malloc(byte_count(span) + mark_bytes(span)));
  memcpy(span->after, allocation->bytes + span->start, byte_count(span));
  if (allocation->undefined)
    memcpy(span->after + byte_count(span), allocation->undefined + span->start / 8,
           mark_bytes(span));
}

void span_restore_bytes(const Span *span, uint64_t offset, uint64_t bytes) {
  if (span->after)
    memcpy(span_allocation(span)->bytes + offset, span->after + offset - span->start, bytes);
}

void span_restore_marks(const Span *span) {
  uint8_t *marks = span_allocation(span)->undefined;
  if (span->after && marks)
    memcpy(marks + span->start / 8, span->after + byte_count(span), mark_bytes(span));
}
