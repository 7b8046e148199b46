#include "emulator/execute/services.h"

#include "emulator/execute/children.h"
#include "emulator/execute/device_heap.h"
#include "emulator/execute/findings.h"
#include "emulator/execute/objects.h"
#include "emulator/execute/observer.h"
#include "emulator/execute/print.h"
#include "emulator/execute/undefined.h"
#include "emulator/memory/texture.h"

#include <stdio.h>
#include <string.h>

const Row *service_argument(const Service *call, int index) {
  return source_row(call->warp->launch->code, call->frame, call->instruction->sources[index]);
}

TraceAccess service_caller(const Service *call) {
  const Warp *warp = call->warp;
  return findings_thread(warp->launch, warp->block->number, warp->first_thread + call->lane,
                         call->instruction);
}

const char *service_string(const Service *call, uint64_t address) {
  if (!address) return "(null)";
  MemoryObject *object =
      object_for_lane(call->warp, call->frame, call->instruction, call->lane, address, 1);
  if (!object) return "";
  uint64_t offset = address - object->address;
  const char *text = (const char *)object->bytes + call->lane * object->lane_stride + offset;
  if (memchr(text, 0, object->size - offset)) return text;
  object_for_lane(call->warp, call->frame, call->instruction, call->lane,
                  object->address + object->size, 1);
  return "";
}

static uint64_t fail_assertion(const Service *call) {
  Lanes lane = call->lane;
  TraceAccess who = service_caller(call);
  fprintf(stderr, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
          service_string(call, service_argument(call, 1)->u64[lane]),
          service_argument(call, 2)->u32[lane],
          service_string(call, service_argument(call, 3)->u64[lane]), who.block[0], who.block[1],
          who.block[2], who.thread[0], who.thread[1], who.thread[2],
          service_string(call, service_argument(call, 0)->u64[lane]));
  return 0;
}

/** If the optimiser has kept the access, that has been reported already, and with its object. */
static uint64_t report_overrun(const Service *call) {
  if (findings_on_line(call->warp->launch, KIND_OUT_OF_BOUNDS, call->instruction)) return 0;
  findings_add(call->warp, call->lane, call->instruction, KIND_OUT_OF_BOUNDS,
               CAUSE_FIXED_INDEX_OUTSIDE, NULL)
      ->access.action = service_argument(call, 0)->u32[call->lane] ? ACTION_WRITE : ACTION_READ;
  return 0;
}

void service_execute(Warp *warp, Frame *frame, const Instruction *instruction, Lanes lanes) {
  static uint64_t (*const SERVICES[])(const Service *) = {
      [SERVICE_PRINTF] = print_formatted,      [SERVICE_ASSERT] = fail_assertion,
      [SERVICE_MALLOC] = device_heap_allocate, [SERVICE_FREE] = device_heap_release,
      [SERVICE_LAUNCH] = children_add,         [SERVICE_OVERRUN] = report_overrun};
  warp->launch->has_side_effects = true;
  undefined_use(warp, frame, instruction, instruction->sources[0], lanes);
  FOR_LANES(lanes)
  row_set(&frame->rows[instruction->results[0]], instruction->layout, lane,
          SERVICES[instruction->variant](&(Service){warp, frame, instruction, lane}));
  undefined_clear(frame, instruction->results[0], lanes);
  if (instruction->variant == SERVICE_ASSERT) findings_abort(warp->launch, DEVICE_ASSERT);
}

/** A GPU gives some value for a fetch that does not suit its texture, and goes on. */
static void report_fetch(const Service *call, uint64_t handle, const TextureFetch *fetch,
                         FetchResult result) {
  Warp *warp = call->warp;
  if (result >= FETCH_NO_TEXTURE) {
    if (!findings_on_line(warp->launch, KIND_USE_AFTER_FREE, call->instruction))
      findings_add(warp, call->lane, call->instruction, KIND_USE_AFTER_FREE, CAUSE_DEAD_TEXTURE,
                   NULL)
          ->numbers[0] = (int64_t)handle;
    if (result == FETCH_WILD_HANDLE) findings_abort(warp->launch, DEVICE_ILLEGAL_ADDRESS);
    return;
  }
  if (findings_on_line(warp->launch, KIND_BAD_TEXTURE, call->instruction)) return;
  KernelCause cause = result == FETCH_WRONG_SHAPE ? CAUSE_FETCH_SHAPE : CAUSE_FETCH_TYPE;
  TraceFinding *record =
      findings_add(warp, call->lane, call->instruction, KIND_BAD_TEXTURE, cause, NULL);
  record->numbers[0] = fetch->dimensions;
  record->numbers[1] = fetch->texture_dimensions;
  record->numbers[2] = fetch->channel_letter == 'f';
}

void service_fetch_texture(Warp *warp, Frame *frame, const Instruction *instruction, Lanes lanes) {
  for (int i = 0; i <= texture_coordinates(instruction->variant); i++)
    undefined_use(warp, frame, instruction, instruction->sources[i], lanes);
  uint32_t texel_bytes = 0;
  FOR_LANES(lanes) {
    Service call = {warp, frame, instruction, lane};
    uint64_t handle = service_argument(&call, 0)->u64[lane];
    TextureFetch fetch = {.channel_letter = instruction->type.letter};
    fetch.dimensions = instruction->source_type.letter == 'f' ? instruction->variant : 0;
    fetch.index = service_argument(&call, 1)->s32[lane];
    for (int i = 0; i < 3; i++) fetch.coordinates[i] = service_argument(&call, 1 + i)->f32[lane];
    FetchResult result = texture_fetch(handle, &fetch);
    if (result != FETCH_DONE) report_fetch(&call, handle, &fetch, result);
    for (int i = 0; i < 4; i++) frame->rows[instruction->results[i]].u32[lane] = fetch.channels[i];
    warp->accesses[lane]++;
    texel_bytes = fetch.texel_bytes;
  }
  if (warp->launch->is_followed)
    warp->launch->request->profiler->lanes_fetch(warp, instruction, lanes, texel_bytes);
  for (int i = 0; i < 4; i++) undefined_clear(frame, instruction->results[i], lanes);
  counts_of(warp, instruction)->texture_fetches += lane_count(lanes);
}
