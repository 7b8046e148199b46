// Grades every exercise's solutions, its skeleton and the answers in tests/answers/EXERCISE/, on
// the emulator and on a GPU if there is one, and holds each report against the answer's claims.
// docs/writing-exercises.md describes the files. Speed is left to bench/grading.sh, since tests
// share the GPU.
#include "tests/support/command.h"
#include "tests/support/verdict.h"

#include <criterion/parameterized.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>

#define EXPECT "// expect: "

typedef struct {
  char exercise[64], name[96];
  char path[200]; // a solution, or the file that opens with the answer's claims
  bool on_gpu;
} Answer;

// The solutions have no opening lines, so their claims stand here.
static const struct {
  const char *name, *suffix, *claims;
} solutions[] = {{"solution", "", EXPECT "passes\n"},
                 {"tuned", "_tuned", EXPECT "passes\n"},
                 {"naive_solution", "_naive", EXPECT "slow\n"}};

// Criterion hands the parameters to other processes, so they cannot lie on the heap.
static Answer answers[4096];
static size_t answer_count;

// An exercise's answers fall into the tenths 0 to 9, and ANSWERS=012 takes three of those. The
// solutions and the skeleton are in tenth 0.
static bool is_in_share(const Answer *answer, size_t position) {
  const char *share = getenv("ANSWERS");
  size_t tenth = strcmp(answer->name, "skeleton") == 0 ? 0 : position % 10;
  return !share || strchr(share, '0' + (int)tenth);
}

// Adds the files that match a pattern. Without a name, each goes by its file's.
static void add_answers(Answer answer, const char *name, Path pattern) {
  glob_t found = {0};
  glob(pattern.text, 0, NULL, &found);
  for (size_t i = 0; i < found.gl_pathc; i++) {
    const char *own = name ? name : path_name(found.gl_pathv[i]);
    SET_TEXT(answer.name, "%.*s", (int)strcspn(own, "."), own);
    SET_TEXT(answer.path, "%s", found.gl_pathv[i]);
    if (!is_chosen(path_of("%s/%s", answer.exercise, answer.name).text) || !is_in_share(&answer, i))
      continue;
    if (answer_count == LENGTH(answers)) abort();
    answers[answer_count++] = answer;
  }
  globfree(&found);
}

static struct criterion_test_params list_answers(bool on_gpu) {
  answer_count = 0;
  glob_t checks = {0};
  glob("week*/*/check.c", 0, NULL, &checks);
  for (size_t i = 0; i < checks.gl_pathc; i++) {
    Path folder = path_folder(checks.gl_pathv[i]);
    Answer answer = {.on_gpu = on_gpu};
    SET_TEXT(answer.exercise, "%s", path_name(folder.text));
    for (size_t k = 0; k < LENGTH(solutions); k++)
      add_answers(answer, solutions[k].name,
                  path_of("solutions/%s%s.c*", folder.text, solutions[k].suffix));
    add_answers(answer, NULL, path_of("tests/answers/%s/*", answer.exercise));
  }
  globfree(&checks);
  return cr_make_param_array(Answer, answers, answer_count);
}

static const char *claims_of(const Answer *answer) {
  for (size_t k = 0; k < LENGTH(solutions); k++)
    if (strcmp(answer->name, solutions[k].name) == 0) return solutions[k].claims;
  return contents_of(answer->path);
}

// The option with which `check` grades the answer. The skeleton needs none.
static const char *const *option_for(const Answer *answer) {
  static const char *words[3];
  if (strcmp(answer->name, "solution") == 0) {
    words[0] = "--solutions";
  } else if (strcmp(answer->name, "tuned") == 0) {
    words[0] = "--tuned";
  } else if (strcmp(answer->name, "skeleton") != 0) {
    words[0] = "--file";
    words[1] = answer->path;
    if (ends_with(answer->path, ".diff"))
      words[1] = test_answer(path_of("%s/%s", answer->exercise, answer->name).text);
  }
  return words;
}

static void check_answer(const Answer *answer) {
  const char *const *option = option_for(answer);
  Result result = gpucourse(
      NULL, WORDS("check", answer->exercise, "--backend", answer->on_gpu ? "gpu" : "emulator",
                  "--seed", getenv("SEED") ? getenv("SEED") : "1", option[0], option[1]));
  if (getenv("SHOW")) fprintf(stderr, "%s:\n%s\n", answer->path, result.output);
  if (strcmp(answer->name, "skeleton") == 0 && !answer->on_gpu)
    cr_expect_eq(strcmp(string_at(result.report, "exercises.0.parts.correctness.status"), "pass") ==
                     0,
                 strstr(result.output, "The skeleton passes these parts") != NULL,
                 "%s: skeleton_is_correct is wrong:\n%s", answer->exercise, result.output);
  const char *line = claims_of(answer);
  cr_assert(starts_with(line, EXPECT), "%s expects nothing", answer->path);
  bool is_built = string_at(result.report, "exercises.0.ran_on")[0], must_build = true;
  for (; starts_with(line, EXPECT); line += strcspn(line, "\n") + 1) {
    Path claim =
        path_of("%.*s", (int)(strcspn(line, "\n") - strlen(EXPECT)), line + strlen(EXPECT));
    if (!verdict_applies(claim.text, answer->on_gpu)) continue;
    must_build = must_build && verdict_needs_a_run(claim.text);
    cr_expect(verdict_holds(result, claim.text), "%s: not so: %s\n%s", answer->path, claim.text,
              result.output);
  }
  cr_expect(is_built || !must_build, "%s did not run:\n%s", answer->path, result.output);
}

ParameterizedTestParameters(answers, on_the_emulator) {
  return list_answers(false);
}

ParameterizedTest(Answer *answer, answers, on_the_emulator) {
  check_answer(answer);
}

ParameterizedTestParameters(gpu, answers) {
  bool on_gpu = has_gpu();
  struct criterion_test_params parameters = list_answers(on_gpu);
  // One skipped test says it as well as a hundred.
  if (parameters.length > 1 && !on_gpu) parameters.length = 1;
  return parameters;
}

ParameterizedTest(Answer *answer, gpu, answers) {
  if (!answer->on_gpu) cr_skip_test("there is no GPU");
  // Much managed memory at once can hang a card, so those answers take turns.
  if (strcmp(answer->exercise, "unified") == 0) flock(open("week03/unified", O_RDONLY), LOCK_EX);
  check_answer(answer);
}
