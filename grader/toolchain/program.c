#include "grader/toolchain/program.h"

#include "grader/support/course.h"
#include "grader/support/process.h"
#include "grader/support/sandbox.h"
#include "grader/support/source.h"
#include "grader/toolchain/baseline.h"
#include "grader/toolchain/build_findings.h"
#include "grader/toolchain/compile.h"
#include "grader/toolchain/emulator/joined_sources.h"
#include "grader/toolchain/libraries.h"
#include "grader/toolchain/tools.h"

#include <string.h>

static Status compile_source(Build *build, SourceFile *file) {
  if (!source_read(file->path, &file->text, &build->built->problem)) return STATUS_FAULT;
  if (file->is_users && build->toolchain->compile_users)
    return build->toolchain->compile_users(build, file);
  file->precompiled = !file->is_users;
  Status status = compile_file(build, file, NULL);
  if (status == STATUS_OK || !file->precompiled) return status;
  // A damaged cache must stop nobody.
  file->precompiled = false;
  *build->built = (Built){0};
  return compile_file(build, file, NULL);
}

static Status compile(Build *build, const char *source, bool is_users) {
  SourceFile file = {source, .is_users = is_users};
  Status status = compile_source(build, &file);
  if (status == STATUS_OK) ADD_ARGUMENTS(&build->objects, build->built->path.text);
  if (status == STATUS_FAILED) build_findings_name_removed(build->built, build->findings);
  source_file_free(&file);
  return status;
}

Status build_listing(const Entry *entry, const char *answer, const Target *target,
                     const Arguments *flags, Built *built) {
  Build build = {toolchain_for(entry->exercise->toolchain, target), target, NULL, entry,
                 .built = built};
  SourceFile file = {answer, .is_users = true, .as_listing = true};
  arguments_append(&file.flags, flags);
  Status status = compile_source(&build, &file);
  source_file_free(&file);
  return status;
}

static Status link_objects(Build *build) {
  Recipe recipe = {0};
  Arguments names = {0};
  for (size_t i = 0; i < build->objects.count; i++) {
    const char *name = path_name(build->objects.items[i]);
    // The program will look for a shared library under the name that it was linked by.
    if (strstr(name, ".so"))
      ADD_ARGUMENTS(&names, name);
    else
      arguments_add(&names, "part%zu.%s", i, ends_with(name, ".a") ? "a" : "o");
    recipe_input(&recipe, names.items[i], build->objects.items[i]);
    recipe.confined |= sandbox_holds(build->objects.items[i]);
  }
  build->toolchain->link(&recipe, &names, build->target);
  if (build->options)
    arguments_append(&recipe.commands[recipe.command_count - 1], &build->options->link_flags);
  if (build->options && build->options->nvcc) libraries_link(build, &recipe);
  arguments_free(&names);
  return compile_recipe(build, &recipe, LINKED_PROGRAM, true, NULL);
}

// `symbols` has a line "NAME TYPE …" for each global symbol, and a newline before the first.
static bool symbols_are_allowed(const char *symbols, const Entry *entry, Problem *problem) {
  static const char *const internal[] = {"\ndrive_", "\nrunner_", "\nemulator_"};
  const Exercise *exercise = entry->exercise;
  for (size_t i = 0; i < LENGTH(exercise->entry_points) && exercise->entry_points[i]; i++)
    if (!strstr(symbols, path_of("\n%s T", exercise->entry_points[i]).text))
      return fail(problem,
                  "the file does not define %s as %s.h declares it: include \"%s.h\", and keep the "
                  "function's name and parameters as they are there",
                  exercise->entry_points[i], entry->name, entry->name);
  for (size_t i = 0; i < LENGTH(internal); i++) {
    const char *found = strstr(symbols, internal[i]);
    if (found)
      return fail(problem, "the file uses %.*s, which belongs to the grader",
                  (int)strcspn(found + 1, " "), found + 1);
  }
  return true;
}

static Status inspect_answer(Build *build) {
  Arguments command = {0};
  // With no target named, nm first loads every compiler's plug-in, and all of LLVM with them.
  ADD_ARGUMENTS(&command, "nm", "--target=default", "--portability", "--extern-only",
                build->built->path.text);
  Text symbols = {0};
  text_add(&symbols, "\n", 1);
  Problem *problem = &build->built->problem;
  Status status =
      run_tool(&command, NULL, &symbols, problem) == STATUS_OK ? STATUS_OK : STATUS_FAULT;
  if (status == STATUS_OK && !symbols_are_allowed(symbols.data, build->entry, problem))
    status = STATUS_FAILED;
  text_free(&symbols);
  arguments_free(&command);
  return status;
}

static Status build_sources(Build build) {
  const ProgramSources *sources = build.options;
  *build.built = (Built){0};
  Status status = STATUS_OK;
  bool are_joined = build.toolchain == &emulator_toolchain && joined_sources_compile(&build);
  for (size_t i = 0; i < sources->sources.count && status == STATUS_OK; i++) {
    const char *path = sources->sources.items[i];
    Language language = nvcc_language_of(sources->nvcc, path);
    if (language == LANGUAGE_COMPILED)
      status = libraries_add_compiled(&build, path);
    else if (language != LANGUAGE_CUDA || !are_joined)
      status = compile(&build, path, true);
  }
  if (status == STATUS_OK) status = link_objects(&build);
  arguments_free(&build.objects);
  return status;
}

Status build_program(const ProgramSources *sources, const Target *target, Built *built,
                     FindingList *findings) {
  const Toolchain *toolchain = toolchain_for(sources->toolchain, target);
  Target wanted = *target;
  wanted.relocatable = sources->nvcc && sources->nvcc->is_relocatable;
  return build_sources((Build){toolchain, &wanted, sources, NULL, {0}, built, findings});
}

Status build_with(const Toolchain *toolchain, const ProgramSources *sources, const Target *target,
                  Built *built) {
  return build_sources((Build){toolchain, target, sources, NULL, {0}, built, NULL});
}

Status build_answer_object(const Entry *entry, const char *answer, const Target *target,
                           Built *built) {
  *built = (Built){0};
  const Toolchain *toolchain = toolchain_with_gpu(entry->exercise->toolchain);
  Target narrowed = *target;
  if (!target_narrow(&narrowed, entry->exercise, &built->problem) ||
      !toolchain_is_ready(toolchain, target, &built->problem))
    return STATUS_FAULT;
  Build build = {toolchain, &narrowed, NULL, entry, {0}, built, NULL};
  Status status = compile(&build, answer, true);
  arguments_free(&build.objects);
  return status;
}

static Status take_baseline(Build *build, const char *solution) {
  Built *built = build->built;
  if (build->toolchain->runs_on != RUNS_ON_GPU) {
    fail(&built->problem, "this copy of the course lacks %s", course_shown_path(solution).text);
    return STATUS_FAULT;
  }
  if (!baseline_is_available(build->entry, solution, &built->problem)) return STATUS_FAULT;
  built->path = baseline_path(course_root(), build->entry, solution);
  ADD_ARGUMENTS(&build->objects, built->path.text);
  return STATUS_OK;
}

static Status add_answer(Build *build, const char *answer) {
  Status status =
      baseline_stands_for(answer) ? take_baseline(build, answer) : compile(build, answer, true);
  return status == STATUS_OK ? inspect_answer(build) : status;
}

Status build_with_answers(const char *source, const Entry entries[], const Arguments *answers,
                          const ProgramSources *options, const Target *target, Built *built,
                          FindingList *findings) {
  *built = (Built){0};
  Build build = {
      toolchain_for(TOOLCHAIN_CUDA, target), target, options, NULL, {0}, built, findings};
  Status status = compile(&build, source, false);
  for (size_t i = 0; i < answers->count && status == STATUS_OK; i++) {
    build.entry = &entries[i];
    status = add_answer(&build, answers->items[i]);
  }
  if (status == STATUS_OK) status = link_objects(&build);
  arguments_free(&build.objects);
  return status;
}

// With no answer, the driver does the work itself.
static Status build_around(Build build, const char *drive, const char *answer) {
  *build.built = (Built){0};
  Target narrowed = *build.target;
  if (!target_narrow(&narrowed, build.entry->exercise, &build.built->problem) ||
      !toolchain_is_ready(build.toolchain, build.target, &build.built->problem))
    return STATUS_FAULT;
  build.target = &narrowed;
  const char *device = build.toolchain->runner_device;
  // The course's own code goes first: if that does not compile, the learner is not at fault.
  Status status = STATUS_OK;
  if (device)
    status = compile(&build, path_of("%s/grader/runner/%s", course_root(), device).text, false);
  if (status == STATUS_OK) status = compile(&build, drive, false);
  if (status == STATUS_OK && answer) status = add_answer(&build, answer);
  arguments_add(&build.objects, "%s/build/librunner.a", course_root());
  if (status == STATUS_OK) status = link_objects(&build);
  arguments_free(&build.objects);
  return status;
}

Status build_runner(const Entry *entry, const char *answer, const Target *target, Built *built,
                    FindingList *findings) {
  ToolchainRow row = entry->exercise->toolchain;
  Build build = {toolchain_for(row, target), target, NULL, entry, {0}, built, findings};
  return build_around(
      build, entry_course_file(entry, path_of("drive%s", toolchain_ending(row)).text).text, answer);
}

Path build_failure(const Built *built) {
  return built->line
             ? path_of("compile error at %s:%d: %s", built->file, built->line, built->problem.text)
             : path_of("it cannot be built: %s", built->problem.text);
}

Status build_library_runner(const Entry *entry, const char *drive, const Target *target,
                            Built *built) {
  Text source = {0};
  ProgramSources options = {0};
  // nvcc does not tell the loader where its libraries are.
  if (source_read(drive, &source, &built->problem) && strstr(text_string(&source), "<cublas")) {
    Path bin = path_folder(path_resolved(tool_nvcc()).text);
    ADD_ARGUMENTS(&options.link_flags, "-lcublas", "-lcublasLt");
    arguments_add(&options.link_flags, "-Xlinker=-rpath=%s/../lib64:%s/../lib", bin.text, bin.text);
  }
  Status status = build_around((Build){&nvcc_toolchain, target, &options, entry, {0}, built, NULL},
                               drive, NULL);
  arguments_free(&options.link_flags);
  text_free(&source);
  return status;
}
