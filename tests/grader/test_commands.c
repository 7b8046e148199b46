// The command line: usage, reports, the cache and hints.
#include "tests/support/command.h"

#include <glob.h>
#include <string.h>
#include <unistd.h>

Test(commands, wrong_usage_names_its_cause_and_exits_2) {
  static const struct {
    const char *words[7], *says;
  } uses[] = {
      {{"chek"}, "no command 'chek'. Did you mean check?"},
      {{"--verison"}, "Did you mean --version?"},
      {{"xylophone"}, "--help names them all"},
      {{"check", "--backend", "emu"}, "Did you mean emulator?"},
      {{"check", "--backend", "cpu"}, "Did you mean emulator?"},
      {{"check", "--solutions=yes"}, "--solutions takes no value"},
      {{"hint", "Stencil"}, "Did you mean stencil?"},
      {{"hint", "week01"}, "not a week"},
      {{"watch", "saxpy", "soa"}, "begins at one exercise"},
      {{"doctor", "who"}, "takes no argument"},
      {{"init"}, "needs one folder"},
      {{"init", "README.md"}, "is a file"},
      {{"init", "."}, "part of the course itself"},
      {{"init", "week01/mine"}, "part of the course itself"},
      {{"check", "saxpi"}, "no exercise called 'saxpi'. Did you mean saxpy?"},
      {{"check", "week1"}, "Did you mean week01?"},
      {{"check", "week01", "--file", "README.md"}, "not a week"},
      {{"check", "solutions/week01/saxpy.cu"}, "--file FILE"},
      {{"check", "--sead", "1"}, "no option --sead. Did you mean --seed?"},
      {{"check", "--seed", "-1"}, "whole number"},
      {{"check", "--seed"}, "needs a value"},
      {{"check", "--backend", "cpu"}, "auto, gpu or emulator"},
      {{"check", "--file", "README.md"}, "needs one exercise"},
      {{"check", "saxpy", "--file", "absent.cu"}, "cannot read absent.cu"},
      {{"check", "saxpy", "--file", "docs"}, "it is a folder"},
      {{"check", "saxpy", "--file", "build/librunner.a"}, "not a text file"},
      {{"check", "saxpy", "--file", "README.md", "--solutions"}, "cannot be used together"},
      {{"check", "saxpy", "--json", "absent/report.json"}, "cannot write absent/report.json"},
      {{"run", "--json", "week01/saxpy/saxpy.cu"}, "would overwrite a source file"},
      {{"run"}, "needs a file"},
      {{"run", "absent.cu"}, "cannot read absent.cu"},
      {{"hint", "saxpy", "99"}, "has hints 1 to 4"},
  };
  for (size_t i = 0; i < LENGTH(uses); i++) {
    Result result = gpucourse(NULL, uses[i].words);
    assert_status(result, 2);
    assert_says(result.output, uses[i].says);
  }
}

Test(commands, a_pass_on_the_emulator_leaves_speed_unmeasured) {
  Result result = gpucourse(
      NULL, WORDS("check", "week01/saxpy/", "--solutions", "--backend=emulator", "--seed=7"));
  assert_status(result, 0);
  assert_says(result.output, "saxpy  PASS  7/7   (emulator; speed needs a GPU)");
  cr_expect_eq(number_at(result.report, "format"), 1);
  cr_expect_eq(number_at(result.report, "seed"), 7);
  cr_expect_str_eq(string_at(result.report, "backend"), "emulator");
  cr_expect(json_is_false(value_at(result.report, "complete")));
  cr_expect_str_eq(string_at(result.report, "exercises.0.parts.speed.status"), "not-measured");
  cr_expect_eq(number_at(result.report, "exercises.0.max_points"), 7);
}

Test(commands, the_tuned_record_passes_its_own_check) {
  Result result = gpucourse(NULL, WORDS("check", "saxpy", "--tuned", "--backend=emulator"));
  assert_status(result, 0);
  assert_says(string_at(result.report, "exercises.0.source"), "saxpy_tuned.cu");
}

Test(commands, a_seed_repeats_its_report_and_another_does_not) {
  const char *const seeds[] = {"5", "5", "6"};
  const char *evidence[LENGTH(seeds)];
  for (size_t i = 0; i < LENGTH(seeds); i++)
    evidence[i] = string_at(
        gpucourse(NULL, WORDS("check", "saxpy", "--backend", "emulator", "--seed", seeds[i]))
            .report,
        "exercises.0.parts.correctness.evidence");
  cr_expect_str_eq(evidence[0], evidence[1]);
  cr_expect_str_neq(evidence[0], evidence[2]);
}

Test(commands, an_edit_to_an_included_header_is_never_hidden_by_the_cache) {
  Path program =
      scratch_file("program.cu", "#include \"status.h\"\nint main() { return STATUS; }\n");
  for (int round = 0; round < 3; round++) {
    scratch_file("status.h", round % 2 ? "#define STATUS 5\n" : "#define STATUS 0\n");
    Result result = gpucourse(NULL, WORDS("run", program.text, "--backend", "emulator"));
    assert_status(result, round % 2);
    cr_expect_eq(number_at(result.report, "exit_code"), round % 2 * 5);
  }
}

Test(commands, damaged_precompiled_headers_fail_nobody) {
  Path place = path_of("GPUCOURSE_WORKSPACE=%s", scratch_folder());
  for (int round = 0; round < 2; round++) {
    Path source = path_of("__global__ void k() {}\nint main() { k<<<1, %d>>>(); }\n", round + 1);
    Path program = scratch_file("program.cu", source.text);
    assert_status(gpucourse(WORDS(place.text), WORDS("run", program.text, "--backend", "emulator")),
                  0);
    glob_t found = {0};
    glob(path_of("%s/build/cache/*/*.pch", scratch_folder()).text, 0, NULL, &found);
    cr_assert_eq(found.gl_pathc, 2);
    for (size_t i = 0; i < found.gl_pathc; i++) cr_assert_eq(truncate(found.gl_pathv[i], 1000), 0);
    globfree(&found);
  }
  assert_status(
      gpucourse(WORDS(place.text), WORDS("check", "saxpy", "--solutions", "--backend", "emulator")),
      0);
}

Test(commands, a_define_that_changes_the_headers_is_heeded) {
  Path program = scratch_file(
      "program.cu", "#include <assert.h>\n"
                    "__global__ void k() { assert(N == 2); }\n"
                    "int main() { k<<<1, 1>>>(); return cudaDeviceSynchronize() != 0; }\n");
  assert_status(gpucourse(NULL, WORDS("run", program.text, "--backend", "emulator", "-DN=2")), 0);
  assert_status(gpucourse(NULL, WORDS("run", program.text, "--backend", "emulator", "-DN=1")), 1);
  assert_status(
      gpucourse(NULL, WORDS("run", program.text, "--backend", "emulator", "-DN=1", "-DNDEBUG")), 0);
}

Test(commands, run_passes_on_defines_folders_and_arguments) {
  scratch_file("some headers/greeting.h", "#define GREETING \"hello\"\n");
  Path program =
      scratch_file("program.cu", "#include <greeting.h>\n#include <stdio.h>\n"
                                 "int main(int, char **words) {\n"
                                 "  printf(\"%s %d %s\\n\", GREETING, N, words[1]);\n}\n");
  Result result =
      gpucourse(NULL, WORDS("run", program.text, "--backend", "emulator", "-DN=3", "-I",
                            path_of("%s/some headers", scratch_folder()).text, "--", "--x $y"));
  assert_status(result, 0);
  assert_says(result.output, "hello 3 --x $y\n");
}

Test(commands, every_exercise_is_listed_and_has_hints_and_test_answers) {
  Result list = gpucourse(NULL, WORDS("list"));
  assert_status(list, 0);
  glob_t checks;
  cr_assert_eq(glob("week*/*/check.c", 0, NULL, &checks), 0);
  for (size_t i = 0; i < checks.gl_pathc; i++) {
    Path folder = path_folder(checks.gl_pathv[i]);
    const char *name = path_name(folder.text);
    assert_says(list.output, path_of("\n  %s ", name).text);
    Result hint = gpucourse(NULL, WORDS("hint", name, "3"));
    assert_status(hint, 0);
    assert_says(hint.output, "Hint 3");
    assert_says(contents_of(path_of("tests/answers/%s/skeleton.txt", name).text), "// expect: f");
    Path answers = path_of("tests/answers/%s", name);
    assert_status(run_command(NULL, WORDS("grep", "-rqx", "// expect: passes", answers.text)), 0);
  }
  globfree(&checks);
}

Test(commands, a_failure_shows_the_compilers_warnings_from_the_cache_too) {
  Path answer =
      scratch_file("saxpy.cu", "#include \"saxpy.h\"\n"
                               "void saxpy(int n, float, const float *, float *) { n == 0; }\n");
  for (int round = 0; round < 2; round++)
    assert_says(
        gpucourse(NULL, WORDS("check", "saxpy", "--backend", "emulator", "--file", answer.text))
            .output,
        "saxpy.cu:2: equality comparison result unused");
}

Test(commands, the_next_step_can_be_typed_in_the_exercises_folder) {
  Result result = run_command(NULL, WORDS("make", "-s", "-C", "week01/saxpy", "hint"));
  assert_status(result, 0);
  assert_says(result.output, " ../../gpucourse hint saxpy 2");
}
