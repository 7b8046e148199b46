// A launch that is replayed gives the same output, findings and counters as one that is run.
#include "tests/support/command.h"

#include <string.h>

static Result run_with(const char *setting, const char *scenario) {
  return gpucourse(WORDS(setting), WORDS("run", "tests/emulator/kernels/replays.cu", "--backend",
                                         "emulator", "--lines", "--", scenario));
}

/** The lines that the program printed, without the findings that come between them. */
static Path printed(Result result) {
  Path lines = {0};
  assert_says(result.output, "the end\n");
  for (const char *at = result.output; !starts_with(at, "the end"); at += strcspn(at, "\n") + 1)
    if (strcspn(at, "\n") <= strlen("once more"))
      ADD_TEXT(lines.text, "%.*s ", (int)strcspn(at, "\n"), at);
  return lines;
}

static double take_replays(Result result) {
  double count = number_at(result.report, "kernels.0.replayed_launches");
  json_object_del(value_at(result.report, "kernels.0"), "replayed_launches");
  return count;
}

/** @param kind of a finding that the scenario must have, or NULL */
static void compare(const char *scenario, int replays, const char *kind) {
  // Under a budget every launch is run.
  Result run = run_with("GPUCOURSE_INSTRUCTION_BUDGET=1000000000", scenario);
  Result replayed = run_with("GPUCOURSE_CORES=1", scenario);
  cr_expect_eq(take_replays(run), 0, "%s", scenario);
  double count = take_replays(replayed);
  cr_expect_eq(count, replays, "%s: %g launches were replayed", scenario, count);
  cr_expect_str_eq(printed(run).text, printed(replayed).text, "%s", scenario);
  cr_expect(kind ? finding_of(replayed.report, kind) != NULL : replayed.status == 0, "%s:\n%s",
            scenario, replayed.output);
  static const char *const parts[] = {"findings", "kernels"};
  for (size_t i = 0; i < LENGTH(parts); i++)
    cr_expect(json_equal(value_at(run.report, parts[i]), value_at(replayed.report, parts[i])),
              "%s: the %s differ:\n%s\n%s", scenario, parts[i], run.output, replayed.output);
}

Test(replays, stand_for_launches_that_find_the_same_data) {
  compare("same", 6, NULL);
  compare("sums", 6, NULL);
  compare("loses_output", 6, NULL);
  compare("races", 6, "stream-race");
}

Test(replays, end_when_anything_has_changed) {
  compare("changes_input", 4, NULL);
  compare("changes_constant", 4, NULL);
  compare("fetches", 4, NULL);
  compare("moves_on", 3, NULL);
  compare("loses_input", 4, "uninitialised-read");
  compare("frees_texture", 4, "use-after-free");
  compare("accumulates", 0, NULL);
  compare("prints", 0, NULL);
}
