#include "emulator/runtime/api/transfer.h"

#include "emulator/debug/debugger.h"
#include "emulator/memory/garbage.h"
#include "emulator/memory/pages.h"
#include "emulator/memory/sampling.h"
#include "emulator/runtime/call.h"
#include "emulator/runtime/handles.h"
#include "emulator/runtime/host/downloads.h"
#include "emulator/runtime/host/host_heap.h"
#include "emulator/runtime/streams/stream.h"
#include "emulator/runtime/streams/timing.h"
#include "emulator/speed/caches.h"
#include "emulator/speed/counts.h"
#include "emulator/trace/report.h"

static _Thread_local const Site *in_progress;

const Site *transfer_in_progress(void) {
  return in_progress;
}

TransferCommand linear_transfer(const void *to, const void *from, size_t bytes) {
  return (TransferCommand){.to = {(uintptr_t)to, bytes, bytes, 0},
                           .from = {(uintptr_t)from, bytes, bytes, 0},
                           .extent = {bytes, 1, 1}};
}

static bool is_empty(cudaExtent extent) {
  return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

/** From the first byte of some rows to just past their last; the largest number if it overflows. */
static uint64_t span(Rows rows, cudaExtent extent) {
  uint64_t down, deep, sum;
  const bool overflows = __builtin_mul_overflow(rows.row_pitch, extent.height - 1, &down) ||
                         __builtin_mul_overflow(rows.slice_pitch, extent.depth - 1, &deep) ||
                         __builtin_add_overflow(down, deep, &sum) ||
                         __builtin_add_overflow(sum, extent.width, &sum);
  return overflows ? UINT64_MAX : sum;
}

static TraceSpace space_at(uint64_t address) {
  const Region *region = region_find(address);
  return region ? region->allocation.object.space : SPACE_HOST;
}

static cudaError_t refuse(TraceFinding finding, TraceAction action, const Site *site) {
  finding.access = site_access(site, ACTOR_CALL, action);
  emulator_report(&finding);
  return cudaErrorInvalidValue;
}

static cudaError_t check_host_rows(Rows rows, uint64_t bytes, TraceAction action,
                                   const Site *site) {
  const TraceFinding finding = {KIND_BAD_COPY, CAUSE_CALL_TOO_LONG, .bytes = bytes,
                                .object = {SPACE_HOST, .bytes = rows.room}};
  return rows.room && bytes > rows.room ? refuse(finding, action, site) : cudaSuccess;
}

static cudaError_t refuse_handle(uint64_t address, TraceAction action, const Site *site) {
  const char *kind = handle_kind_name((const void *)(uintptr_t)address);
  if (!kind) return cudaSuccess;
  TraceFinding finding = {.kind = KIND_BAD_COPY, .cause = CAUSE_HANDLE_AS_POINTER};
  set_name(finding.detail, kind);
  return refuse(finding, action, site);
}

cudaError_t check_range(Region **region, uint64_t address, uint64_t bytes, TraceAction action,
                        const Site *site) {
  *region = region_find(address);
  if (!address)
    return refuse((TraceFinding){KIND_BAD_COPY, CAUSE_NULL_IN_CALL, .bytes = bytes}, action, site);
  if (!*region) return refuse_handle(address, action, site);
  const Allocation *allocation = &(*region)->allocation;
  const uint64_t offset = address - allocation->address, size = allocation->object.bytes;
  TraceKind kind = KIND_BAD_COPY;
  RuntimeCause cause = CAUSE_CALL_TOO_LONG;
  if (allocation->freed) {
    kind = KIND_USE_AFTER_FREE;
    cause = CAUSE_FREED_MEMORY_USED;
  } else if ((*region)->allocator == ALLOCATOR_STAND_IN) {
    cause = CAUSE_SYMBOL_AS_POINTER;
  } else if ((*region)->allocator == ALLOCATOR_KERNEL) {
    cause = CAUSE_KERNEL_HEAP_IN_CALL;
  } else if (offset >= size) {
    kind = KIND_OUT_OF_BOUNDS;
    cause = CAUSE_BESIDE_ALLOCATION;
  } else if (bytes <= size - offset) {
    return cudaSuccess;
  }
  return refuse(region_finding(*region, kind, cause, address, bytes), action, site);
}

static bool has_one_row(cudaExtent extent) {
  return extent.height == 1 && extent.depth == 1;
}

/** Whether rows are far enough apart, with a finding if not. One row may have a pitch of 0. */
static bool fits_pitch(Rows rows, cudaExtent extent, TraceAction action) {
  if (extent.width <= rows.row_pitch || (rows.row_pitch == 0 && has_one_row(extent))) return true;
  call_report((TraceFinding){KIND_BAD_COPY, CAUSE_ROW_OVER_PITCH,
                             .numbers = {(int64_t)extent.width, (int64_t)rows.row_pitch}},
              action);
  return false;
}

static cudaError_t check_rows(Region **region, Rows rows, cudaExtent extent, TraceAction action,
                              const Site *site) {
  const cudaError_t error = check_range(region, rows.address, span(rows, extent), action, site);
  return error || *region ? error : check_host_rows(rows, span(rows, extent), action, site);
}

/** One row of one side of a transfer. */
typedef struct {
  Allocation *allocation; /**< NULL for ordinary host memory */
  uint64_t offset;
  uint8_t *bytes;
} CopiedRow;

/** Finds a row, and notes that the operation uses it. */
static CopiedRow use_row(Operation *operation, Region *region, Rows rows, cudaExtent extent,
                         size_t index, TraceAction action) {
  const uint64_t address = rows.address + index % extent.height * rows.row_pitch +
                           index / extent.height * rows.slice_pitch;
  if (!region) return (CopiedRow){.bytes = (uint8_t *)(uintptr_t)address};
  const uint64_t offset = address - region->allocation.address;
  operation_touch(operation, region, offset, extent.width, action, NULL, 0);
  if (region->pages && action == ACTION_WRITE) {
    // The copy itself is the traffic: it fills pages on the side that it names.
    const uint32_t type = operation->record.type;
    TraceOperation ignored = {0};
    pages_touch(region, offset, extent.width,
                type == OPERATION_DOWNLOAD || type == OPERATION_HOST_COPY ? SIDE_HOST : SIDE_DEVICE,
                true, &ignored);
  }
  return (CopiedRow){&region->allocation, offset, region->allocation.bytes + offset};
}

static uint64_t address_of(CopiedRow row) {
  return row.allocation ? row.allocation->address + row.offset : (uintptr_t)row.bytes;
}

/** Copies one row, and says whether some of it had never been written. */
static bool copy_row(CopiedRow to, CopiedRow from, size_t bytes) {
  if (from.allocation) allocation_settle(from.allocation, from.offset, bytes);
  const bool unwritten = from.allocation && garbage_any(from.allocation, from.offset, bytes);
  // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): check_rows() refuses a null pointer.
  memmove(to.bytes, from.bytes, bytes);
  if (debugger_is_on()) debugger_see_copy(address_of(to), address_of(from), bytes);
  if (to.allocation)
    garbage_copy(to.allocation, to.offset, unwritten ? from.allocation : NULL, from.offset, bytes);
  return unwritten;
}

static bool is_skipped(const Command *command, const Region *target) {
  const TransferCommand *transfer = &command->transfer;
  // A kernel's time may depend on its inputs, but nobody looks at large results.
  if (sampling_is_for_time() && command->type != OPERATION_DOWNLOAD) return false;
  const cudaExtent extent = transfer->extent;
  const uint64_t from = transfer->from.address;
  return sampling_is_on() &&
         sampling_skips_transfer(transfer->to.address, from,
                                 extent.width * extent.height * extent.depth,
                                 extent.height * extent.depth > 1, !from && !transfer->value,
                                 from && (!target || region_is_host_visible(target)));
}

// A graph runs its commands long after they were described, so these two check again.

static void run_copy(const Command *command, Operation *operation) {
  const TransferCommand *transfer = &command->transfer;
  const cudaExtent extent = transfer->extent;
  Region *target, *source;
  if (check_rows(&target, transfer->to, extent, ACTION_WRITE, command->site) ||
      check_rows(&source, transfer->from, extent, ACTION_READ, command->site))
    return;
  operation->record.bytes = extent.width * extent.height * extent.depth;
  if (target) caches_note_transfer(&target->allocation, (double)operation->record.bytes);
  if (is_skipped(command, target)) return;
  bool unwritten = false;
  in_progress = command->site;
  for (size_t row = 0; row < extent.height * extent.depth; row++) {
    const CopiedRow from = use_row(operation, source, transfer->from, extent, row, ACTION_READ);
    const CopiedRow to = use_row(operation, target, transfer->to, extent, row, ACTION_WRITE);
    unwritten |= copy_row(to, from, extent.width);
    if (command->type == OPERATION_DOWNLOAD)
      counts_scale_download(address_of(from), to.bytes, extent.width);
  }
  in_progress = NULL;
  if (source && (!target || region_is_host_visible(target)))
    downloads_note(command, source, span(transfer->to, extent), unwritten);
}

static void run_memset(const Command *command, Operation *operation) {
  const TransferCommand *transfer = &command->transfer;
  const cudaExtent extent = transfer->extent;
  Region *target;
  if (check_rows(&target, transfer->to, extent, ACTION_WRITE, command->site) || !target) return;
  operation->record.bytes = extent.width * extent.height * extent.depth;
  caches_note_transfer(&target->allocation, (double)operation->record.bytes);
  if (is_skipped(command, target)) return;
  for (size_t row = 0; row < extent.height * extent.depth; row++) {
    const CopiedRow to = use_row(operation, target, transfer->to, extent, row, ACTION_WRITE);
    if (transfer->value_bytes == 1) memset(to.bytes, (uint8_t)transfer->value, extent.width);
    for (size_t i = 0; transfer->value_bytes > 1 && i < extent.width; i++)
      to.bytes[i] = (uint8_t)(transfer->value >> 8 * (i % transfer->value_bytes));
    garbage_mark(&target->allocation, to.offset, extent.width, false);
  }
}

static bool is_device_only(TraceSpace space) {
  return space == SPACE_GLOBAL || space == SPACE_CONSTANT;
}

/** Pinned and managed memory may stand on either side of a copy. */
static bool suits(TraceSpace space, bool said_to_be_on_device) {
  return said_to_be_on_device ? space != SPACE_HOST : !is_device_only(space);
}

static cudaError_t check_direction(const TransferCommand *transfer, enum cudaMemcpyKind kind) {
  const TraceSpace to = space_at(transfer->to.address), from = space_at(transfer->from.address);
  const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  if (kind == cudaMemcpyDefault || !transfer->to.address || !transfer->from.address ||
      (suits(to, to_device) && suits(from, from_device)))
    return cudaSuccess;
  const cudaError_t error =
      refuse((TraceFinding){KIND_BAD_COPY, CAUSE_WRONG_DIRECTION, .numbers = {kind, from, to}},
             ACTION_NONE, call_site());
  // A GPU sees for itself that a pointer is to its own memory, whatever the direction says.
  return (to_device && to == SPACE_HOST) || (from_device && from == SPACE_HOST) ? error
                                                                                : cudaSuccess;
}

/** Sets a copy's type and space from where its two sides really are. */
static void classify(Command *command, enum cudaMemcpyKind kind) {
  static const TraceOperationType TYPES[2][2] = {{OPERATION_HOST_COPY, OPERATION_UPLOAD},
                                                 {OPERATION_DOWNLOAD, OPERATION_DEVICE_COPY}};
  const TraceSpace to = space_at(command->transfer.to.address),
                   from = space_at(command->transfer.from.address);
  const bool to_host = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyHostToHost;
  const bool from_host = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyHostToHost;
  const bool to_device = is_device_only(to) || (to == SPACE_MANAGED && !to_host);
  const bool from_device = is_device_only(from) || (from == SPACE_MANAGED && !from_host);
  command->type = TYPES[from_device][to_device];
  command->space = from_device ? to : from;
}

cudaError_t describe_copy(Command *command, TransferCommand transfer, enum cudaMemcpyKind kind) {
  if (!transfer.to.room) transfer.to.room = host_heap_block_bytes(transfer.to.address);
  if (!transfer.from.room) transfer.from.room = host_heap_block_bytes(transfer.from.address);
  *command = (Command){cudaGraphNodeTypeMemcpy, .site = call_site(), .transfer = transfer};
  classify(command, kind);
  if (is_empty(transfer.extent)) return cudaSuccess;
  if (kind > cudaMemcpyDefault)
    return call_misuse(MISUSE_DIRECTION, cudaErrorInvalidMemcpyDirection);
  if (!fits_pitch(transfer.to, transfer.extent, ACTION_WRITE) ||
      !fits_pitch(transfer.from, transfer.extent, ACTION_READ))
    return has_one_row(transfer.extent) ? cudaErrorInvalidValue : cudaErrorInvalidPitchValue;
  command->run = run_copy;
  Region *target, *source;
  cudaError_t error = refuse_handle(transfer.to.address, ACTION_WRITE, command->site);
  if (!error) error = refuse_handle(transfer.from.address, ACTION_READ, command->site);
  if (!error) error = check_direction(&transfer, kind);
  if (!error)
    error = check_rows(&target, transfer.to, transfer.extent, ACTION_WRITE, command->site);
  if (!error)
    error = check_rows(&source, transfer.from, transfer.extent, ACTION_READ, command->site);
  if (error) return error;
  const uint64_t to = transfer.to.address, from = transfer.from.address,
                 bytes = transfer.extent.width;
  // CUDA does not refuse this; it just promises nothing about the result.
  if (target && to != from && (to > from ? to - from : from - to) < bytes)
    refuse(region_finding(target, KIND_BAD_COPY, CAUSE_COPY_OVERLAPS, to, bytes), ACTION_WRITE,
           command->site);
  return cudaSuccess;
}

cudaError_t describe_memset(Command *command, TransferCommand transfer) {
  *command = (Command){cudaGraphNodeTypeMemset, OPERATION_MEMSET, space_at(transfer.to.address),
                       .site = call_site(), .transfer = transfer};
  if (is_empty(transfer.extent)) return cudaSuccess;
  command->run = run_memset;
  const cudaError_t error = refuse_handle(transfer.to.address, ACTION_WRITE, command->site);
  if (error) return error;
  if (command->space == SPACE_HOST && transfer.to.address)
    return refuse((TraceFinding){.kind = KIND_BAD_COPY, .cause = CAUSE_MEMSET_OF_HOST},
                  ACTION_WRITE, command->site);
  if (!has_one_row(transfer.extent) && !fits_pitch(transfer.to, transfer.extent, ACTION_WRITE))
    return cudaErrorInvalidValue;
  Region *target;
  return check_rows(&target, transfer.to, transfer.extent, ACTION_WRITE, command->site);
}

cudaError_t describe_memset_node(Command *command, const cudaMemsetParams *fill) {
  if (!fill || (fill->elementSize != 1 && fill->elementSize != 2 && fill->elementSize != 4))
    return cudaErrorInvalidValue;
  return describe_memset(
      command, (TransferCommand){.to = {(uintptr_t)fill->dst, fill->pitch, 0, 0},
                                 .extent = {fill->width * fill->elementSize, fill->height, 1},
                                 .value = fill->value,
                                 .value_bytes = fill->elementSize});
}

/** From "API synchronization behavior" in the reference of CUDA's runtime. */
static Hold hold_for(const Command *command, bool async) {
  const TransferCommand *transfer = &command->transfer;
  const bool to_device = is_device_only(space_at(transfer->to.address));
  if (command->type == OPERATION_MEMSET) return async || to_device ? HOLD_NEVER : HOLD_UNTIL_END;
  const bool pageable = command->space == SPACE_HOST;
  if (command->type == OPERATION_HOST_COPY || (command->type == OPERATION_DOWNLOAD && pageable))
    return HOLD_UNTIL_END;
  if (async)
    return pageable && span(transfer->from, transfer->extent) > STAGED_BYTES ? HOLD_WHILE_STAGING
                                                                             : HOLD_NEVER;
  if (to_device && pageable) return HOLD_UNTIL_START;
  return to_device && is_device_only(space_at(transfer->from.address)) ? HOLD_NEVER
                                                                       : HOLD_UNTIL_END;
}

cudaError_t transfer_submit(Command *command, Queue queue) {
  if (!command->run) return cudaSuccess;
  if (queue.async) command->flags |= OPERATION_ASYNC_CALL;
  return stream_submit(queue.stream, command, hold_for(command, queue.async));
}
