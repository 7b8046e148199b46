#include "emulator/memory/garbage.h"

#include "emulator/memory/pages.h"

enum { WORD_BYTES = sizeof(uint32_t), SETTLED_BYTES = 256 };

static bool is_marked(const Allocation *allocation, uint64_t offset) {
  return allocation->undefined[offset / 8] >> (offset % 8) & 1;
}

static void mark_one(Allocation *allocation, uint64_t offset, bool unwritten) {
  uint8_t *bits = &allocation->undefined[offset / 8];
  *bits = (uint8_t)((*bits & ~(1U << offset % 8)) | (unsigned)unwritten << offset % 8);
}

void garbage_fill(Allocation *allocation) {
  const uint32_t word = GARBAGE_WORD;
  const uint64_t bytes = allocation->object.bytes;
  // The last word may reach into the slack that follows the contents.
  for (uint64_t offset = 0; offset < bytes; offset += WORD_BYTES)
    memcpy(allocation->bytes + offset, &word, WORD_BYTES);
  garbage_mark(allocation, 0, bytes, true);
}

void garbage_mark(Allocation *allocation, uint64_t offset, uint64_t bytes, bool unwritten) {
  if (!allocation->undefined) return;
  uint64_t end = offset + bytes;
  while (offset < end && offset % 8) mark_one(allocation, offset++, unwritten);
  while (offset < end && end % 8) mark_one(allocation, --end, unwritten);
  memset(allocation->undefined + offset / 8, unwritten ? 0xff : 0, (end - offset) / 8);
}

bool garbage_any(const Allocation *allocation, uint64_t offset, uint64_t bytes) {
  if (!allocation->undefined) return false;
  uint64_t end = offset + bytes;
  while (offset < end && offset % 8)
    if (is_marked(allocation, offset++)) return true;
  while (offset < end && end % 8)
    if (is_marked(allocation, --end)) return true;
  for (; offset < end; offset += 8)
    if (allocation->undefined[offset / 8]) return true;
  return false;
}

void garbage_copy(Allocation *to, uint64_t to_offset, const Allocation *from, uint64_t from_offset,
                  uint64_t bytes) {
  if (!to->undefined) return;
  if (!from || !garbage_any(from, from_offset, bytes)) {
    garbage_mark(to, to_offset, bytes, false);
    return;
  }
  uint64_t done = 0;
  if (to_offset % 8 == 0 && from_offset % 8 == 0) {
    memmove(to->undefined + to_offset / 8, from->undefined + from_offset / 8, bytes / 8);
    done = bytes / 8 * 8;
  }
  for (; done < bytes; done++) mark_one(to, to_offset + done, is_marked(from, from_offset + done));
}

/** The quick test for SETTLED_BYTES: none of them is marked, or all still hold garbage. */
static bool is_settled(const Allocation *allocation, uint64_t offset) {
  uint32_t marks = 0, differences = 0, word;
  for (size_t i = 0; i < SETTLED_BYTES / 8; i++) marks |= allocation->undefined[offset / 8 + i];
  if (!marks) return true;
  for (size_t i = 0; i < SETTLED_BYTES; i += WORD_BYTES) {
    memcpy(&word, allocation->bytes + offset + i, WORD_BYTES);
    differences |= word ^ GARBAGE_WORD;
  }
  return !differences;
}

void allocation_settle(Allocation *allocation, uint64_t offset, uint64_t bytes) {
  const uint32_t space = allocation->object.space;
  if (!allocation->undefined || allocation->has_gaps ||
      (space != SPACE_PINNED && space != SPACE_MANAGED))
    return;
  Pages *pages = region_of(allocation)->pages;
  // Who asks about a few bytes will soon ask about their neighbours.
  const uint64_t step = SETTLED_BYTES, last = (offset + bytes + step - 1) / step * step;
  const uint64_t end = last < allocation->object.bytes ? last : allocation->object.bytes;
  for (uint64_t at = offset / step * step; at < end; at += WORD_BYTES) {
    while (at % step == 0 && at + step < end && is_settled(allocation, at)) at += step;
    uint8_t *bits = &allocation->undefined[at / 8];
    const unsigned word_bits = 0xfU << at % 8;
    if (!(*bits & word_bits) || garbage_at(allocation->bytes + at)) continue;
    // A word that is partly marked has been written in part, and in plain sight.
    if (pages && (*bits & word_bits) == word_bits) pages_note_filled(pages, at);
    *bits &= (uint8_t)~word_bits;
  }
}
