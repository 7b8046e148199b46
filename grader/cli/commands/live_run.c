#include "grader/cli/commands/live_run.h"

#include "grader/estimate/card_choice.h"
#include "grader/findings/explain.h"
#include "grader/findings/places.h"
#include "grader/report/progress.h"
#include "grader/support/files.h"
#include "grader/support/process.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum { TICK_NS = 250000000 };

/** How long a program that handles the signal itself may take to leave. */
static const double GRACE_SECONDS = 2;

static const int INTERRUPTIONS[] = {SIGINT, SIGTERM};

static volatile sig_atomic_t interruption, program_id;

// The terminal sends Ctrl-C to the program as well.
static void interrupt(int number, siginfo_t *info, void *context) {
  (void)context;
  int saved_errno = errno;
  if (!interruption && program_id && info->si_code != SI_KERNEL) kill(program_id, number);
  interruption = number;
  errno = saved_errno;
}

static void catch_interruptions(void) {
  const struct sigaction action = {.sa_sigaction = interrupt, .sa_flags = SA_SIGINFO | SA_RESTART};
  for (size_t i = 0; i < LENGTH(INTERRUPTIONS); i++) {
    struct sigaction before;
    if (sigaction(INTERRUPTIONS[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
      sigaction(INTERRUPTIONS[i], &action, NULL);
  }
}

static void take_records(void *records, const void *data, size_t bytes) {
  records_feed(records, data, bytes);
}

// Finding places costs a process, so it waits for news. It also changes them, so it gets a copy.
static void show_new_findings(ProgressView *view, const Records *records, const char *program) {
  if (!progress_wants_findings(view, records)) return;
  size_t bytes = records->finding_count * sizeof *records->findings;
  Records findings = {.findings = allocate(bytes), .finding_count = records->finding_count};
  if (bytes) memcpy(findings.findings, records->findings, bytes);
  places_resolve(&findings, program);
  FindingList *list = allocate(sizeof *list);
  explain_records(&findings, list);
  progress_print_findings(view, stderr, list);
  free(findings.findings);
  free(list);
}

static void follow(Process *process, Records *records, bool offers_sampling) {
  ProgressView *view = allocate(sizeof *view);
  view->offers_sampling = offers_sampling;
  int ticks = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
  timerfd_settime(ticks, 0, &(struct itimerspec){{0, TICK_NS}, {0, TICK_NS}}, NULL);
  double began = seconds_now(), undisturbed = began;
  uint64_t count;
  while (process_wait(process, ticks, (Limits){0}) && read(ticks, &count, sizeof count) > 0) {
    if (interruption) {
      if (seconds_now() - undisturbed > GRACE_SECONDS) kill(process->pid, SIGKILL);
      continue;
    }
    undisturbed = seconds_now();
    view->seconds = undisturbed - began;
    show_new_findings(view, records, process->start.arguments->items[0]);
    progress_print(view, stderr, records);
  }
  close(ticks);
  free(view);
}

LiveEnding live_run(const Arguments *command, int sampled_blocks, bool can_sample,
                    Records *records) {
  Arguments settings = {0};
  ADD_ARGUMENTS(&settings, TRACE_LIVE_VARIABLE "=1");
  const ChosenCard *card = card_is_wanted() ? card_chosen(&(Problem){{0}}) : NULL;
  if (card) arguments_add(&settings, TRACE_CARD_VARIABLE "=%s", card->text);
  if (sampled_blocks) arguments_add(&settings, TRACE_PARTIAL_VARIABLE "=%d", sampled_blocks);
  Start start = {.arguments = command,
                 .environment = &settings,
                 .interactive = true,
                 .on_trace = take_records,
                 .context = records};
  LiveEnding ending = {0};
  Process process;
  catch_interruptions();
  if (process_start(&process, start, &ending.death)) {
    program_id = process.pid;
    follow(&process, records, can_sample && !sampled_blocks);
    program_id = 0;
    if (process.ending != ENDED_BY_EXIT && !interruption)
      fail(&ending.death, "the program %s", process_ending(&process).text);
    process_free(&process);
  }
  ending.exit_code = process.ending == ENDED_BY_EXIT ? process.code : 128 + process.code;
  ending.interruption = interruption;
  arguments_free(&settings);
  return ending;
}

void live_run_pass_on(const LiveEnding *ending) {
  if (!ending->interruption) return;
  fflush(NULL);
  signal(ending->interruption, SIG_DFL);
  raise(ending->interruption);
}
