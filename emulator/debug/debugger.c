#include "emulator/debug/debugger.h"

#include "emulator/checks/checks.h"
#include "emulator/debug/annotations.h"
#include "emulator/debug/arrays.h"
#include "emulator/debug/breakpoints.h"
#include "emulator/debug/commands.h"
#include "emulator/debug/provenance.h"
#include "emulator/debug/views.h"
#include "emulator/execute/findings.h"
#include "emulator/execute/observer.h"
#include "emulator/memory/printf_buffer.h"
#include "emulator/trace/report.h"

#include <signal.h>
#include <stdlib.h>

static Goal goal;
static PendingFinding *const *unseen_finding; // the end of the running launch's list
static volatile sig_atomic_t is_interrupted;
static int exit_status;
static bool takes_commands; // or else it only adds to the findings

bool debugger_is_on(void) {
  static int is_on = -1;
  if (is_on < 0) is_on = getenv(TRACE_DEBUG_VARIABLE) != NULL;
  return is_on;
}

void debugger_add_module(DeviceModule *module, const char *ptx) {
  metadata_read(module, ptx);
}

void debugger_add_array(const void *start, size_t bytes, const char *name, const char *type) {
  arrays_add(start, bytes, name, type);
}

void debugger_see_copy(uint64_t to, uint64_t from, uint64_t bytes) {
  if (takes_commands) provenance_copy(to, from, bytes);
}

static void note_interrupt(int number) {
  (void)number;
  is_interrupted = true;
}

/** Ctrl-C stops the next line of a kernel. A second one ends a program that launches none. */
static void take_commands(Stage stage, Thread thread) {
  signal(SIGINT, SIG_IGN);
  goal = commands_take(stage, thread);
  is_interrupted = false;
  sigaction(
      SIGINT,
      &(struct sigaction){.sa_handler = note_interrupt, .sa_flags = SA_RESETHAND | SA_RESTART},
      NULL);
}

static void stop_at(Thread thread) {
  output_flush();
  if (thread.warp) view_position(thread);
  view_displays(scope_of(thread));
  take_commands(STAGE_STOPPED, thread);
}

static bool is_worth_a_stop(const TraceFinding *finding) {
  return finding->kind < KIND_LEAK || finding->kind == KIND_UNSUPPORTED;
}

static uint64_t linear(const uint32_t index[3], const uint32_t shape[3]) {
  return index[0] + shape[0] * (index[1] + (uint64_t)shape[1] * index[2]);
}

static Thread thread_of(const Launch *launch, const TraceAccess *access) {
  if (access->actor != ACTOR_THREAD) return (Thread){0};
  return thread_in(threads_block(linear(access->block, launch->request->grid)),
                   (uint32_t)linear(access->thread, launch->request->block));
}

/** A finding is complete only once its instruction is, so the debugger looks just before the next.
 * Of an undefined value, the user is the thread that is still there. */
static void stop_at_findings(const Launch *launch) {
  while (*unseen_finding) {
    annotations_name(*unseen_finding);
    const TraceFinding *finding = &(*unseen_finding)->record;
    unseen_finding = &(*unseen_finding)->next;
    if (!takes_commands || !is_worth_a_stop(finding)) continue;
    bool is_use =
        finding->kind == KIND_UNINITIALISED_READ || finding->kind == KIND_DIVISION_BY_ZERO;
    Thread thread = thread_of(launch, is_use ? &finding->other : &finding->access);
    if (!thread.warp) thread = thread_of(launch, &finding->access);
    emulator_record(TRACE_FINDING, finding, sizeof *finding);
    console_send(DEBUG_FINDING, 1, 0, "");
    console_say(thread.warp ? "Stopped: " : "Stopped, but that thread has ended.\n");
    stop_at(thread);
  }
}

static void stop_at_host_finding(const TraceFinding *finding) {
  if (finding->access.actor == ACTOR_THREAD || !is_worth_a_stop(finding)) return;
  console_send(DEBUG_FINDING, 0, 0, "");
  console_say("Stopped in host code, where only device memory can be printed.\n");
  take_commands(STAGE_STOPPED, (Thread){0});
}

/** The lane of the goal's thread, if it is among @p lanes. */
static Lanes goal_lanes(const Warp *warp, Lanes lanes) {
  bool has_thread = goal.until >= UNTIL_LINE && goal.until <= UNTIL_INSTRUCTION;
  return has_thread && warp->block->number == goal.block &&
                 goal.thread - warp->first_thread < WARP_SIZE
             ? lanes & 1u << goal.thread % WARP_SIZE
             : 0;
}

/** While one thread is being stepped, the others pass their breakpoints. */
static void arrive(Warp *warp, Frame *frame, Lanes lanes, Lanes entering) {
  Lanes own = goal_lanes(warp, lanes);
  Thread thread =
      breakpoints_at_line(warp, frame, lanes, goal.until <= UNTIL_ANY_LINE ? lanes : own, entering);
  if (!thread.warp && own && goal.until == UNTIL_LINE && frame->depth <= goal.depth) {
    Thread stepped = {warp, first_lane(own), frame};
    if (!goal.place || breakpoints_is_at(goal.place, stepped, entering & own)) thread = stepped;
  }
  if (!thread.warp && (goal.until == UNTIL_ANY_LINE || is_interrupted))
    thread = (Thread){warp, first_lane(lanes), frame};
  if (thread.warp) stop_at(thread);
}

static void take_mark(Warp *warp, Frame *frame, const Instruction *mark, Lanes lanes) {
  const Node *node = threads_node_of(frame, mark);
  if (!node) return;
  if (mark->variant == MARK_LINE) {
    Lanes entering = 0;
    FOR_LANES(lanes) entering |= (Lanes)!frame->notes->lines[lane] << lane;
    Lanes arrived = threads_mark_line(frame, node, lanes);
    if (arrived) arrive(warp, frame, arrived, entering);
    Thread staying =
        breakpoints_within_line(warp, frame, goal.until == UNTIL_BREAKPOINT ? lanes & ~arrived : 0);
    if (staying.warp) stop_at(staying);
    return;
  }
  LocalVariable before = frame->notes->variables[node->slot];
  threads_mark_variable(warp, frame, mark, lanes);
  if (mark->variant != MARK_VALUE) return;
  Thread thread = breakpoints_after_mark(warp, frame, node, &before, lanes);
  if (thread.warp) stop_at(thread);
}

static void say_result(Thread thread) {
  const Node *function = thread.frame->notes->function;
  CallValue result = thread.frame->function->signature.result;
  if (!function || function->type->kind == TYPE_VOID || function->type->kind == TYPE_REFERENCE)
    return;
  console_say("%s returns ", function->name);
  value_print(thread,
              result.bytes
                  ? value_at(function->type, thread.frame->local.address + result.offset)
                  : value_of_bits(function->type, row_get(&thread.frame->rows[result.slot],
                                                          (int)result.layout, thread.lane)),
              false);
  console_say("\n");
}

/** The goal's thread is about to execute an instruction. */
static void follow_goal(Thread thread, const Instruction *instruction) {
  if (goal.until == UNTIL_INSTRUCTION) stop_at(thread_in(thread.warp->block, goal.thread));
  if (!goal_lanes(thread.warp, 1u << thread.lane)) return;
  if (instruction->kind == DO_EXIT || (instruction->kind == DO_RETURN && !thread.frame->caller)) {
    console_say("That thread (%s) has ended.\n", thread_name(thread).text);
    goal.until = UNTIL_ANY_LINE;
  } else if (instruction->kind == DO_RETURN && thread.frame->depth == goal.depth) {
    goal.depth--;
    if (goal.until != UNTIL_RETURN) return;
    say_result(thread);
    goal.until = UNTIL_INSTRUCTION;
  }
}

static void begin_instruction(Warp *warp, Frame *frame, const Instruction *instruction,
                              Lanes lanes) {
  if (index_of(warp->launch, instruction) == frame->function->first) {
    threads_enter(warp, frame);
    annotations_enter((Thread){warp, first_lane(lanes), frame});
    if (takes_commands) provenance_enter(frame, warp->launch->code, lanes);
  }
  stop_at_findings(warp->launch);
  Lanes own = goal_lanes(warp, lanes);
  if (own) follow_goal((Thread){warp, first_lane(own), frame}, instruction);
  if (instruction->kind == DO_MARK)
    take_mark(warp, frame, instruction, lanes);
  else if (takes_commands)
    provenance_instruction(warp, frame, instruction, lanes);
}

static void begin_launch(Launch *launch) {
  CHECKS.launch_begins(launch);
  threads_begin_launch(launch);
  unseen_finding = &launch->findings;
}

static void stop_launch(Launch *launch) {
  stop_at_findings(launch);
  // A wider race may have taken the place of the one that was first seen.
  for (PendingFinding *finding = launch->findings; finding; finding = finding->next)
    annotations_name(finding);
  running_launch = NULL;
  if (goal.until != UNTIL_BREAKPOINT) {
    console_say("Launch %u, of %s, has ended.\n", past_launch_count,
                launch->request->kernel->info.name);
    stop_at((Thread){0});
  }
  CHECKS.launch_stops(launch);
}

static void run_block(Launch *launch, Block *block, bool is_new) {
  CHECKS.block_runs(launch, block, is_new);
  threads_visit(block);
}

static void begin_access(const Access *access, const Pattern *pattern) {
  CHECKS.access_begins(access, pattern);
  if (access->instruction->kind == DO_LOAD)
    provenance_load(access);
  else
    breakpoints_before_write(access);
}

static void store_lanes(const Access *access, Lanes lanes) {
  CHECKS.lanes_store(access, lanes);
  provenance_store(access, lanes);
}

static void end_write(const Access *access) {
  CHECKS.write_ends(access);
  Thread thread = breakpoints_after_write(access);
  if (thread.warp) stop_at(thread);
}

const Observer *debugger_observer(void) {
  static Observer observer;
  observer = CHECKS;
  observer.launch_begins = begin_launch;
  observer.launch_stops = stop_launch;
  observer.block_runs = run_block;
  observer.access_is_described = annotations_place;
  observer.instruction_begins = begin_instruction;
  if (!takes_commands) return &observer;
  observer.access_begins = begin_access;
  observer.lanes_store = store_lanes;
  observer.lane_updated = provenance_update;
  observer.write_ends = end_write;
  return &observer;
}

static void note_exit(int status, void *context) {
  (void)context;
  exit_status = status;
}

void debugger_begin(void) {
  const char *setting = getenv(TRACE_DEBUG_VARIABLE);
  takes_commands = setting && *setting == '1';
  if (!takes_commands) return;
  allocations_keep_freed();
  emulator_listen(stop_at_host_finding);
  on_exit(note_exit, NULL);
  take_commands(STAGE_NOT_STARTED, (Thread){0});
}

void debugger_end(void) {
  if (!takes_commands) return;
  console_send(DEBUG_EXITS, (uint32_t)exit_status, 0, "");
  take_commands(STAGE_ENDED, (Thread){0});
}
