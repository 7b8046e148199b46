#include "grader/toolchain/compile.h"

#include "grader/support/sandbox.h"
#include "grader/support/source.h"
#include "grader/toolchain/diagnostics.h"
#include "grader/toolchain/dialect/unsupported.h"
#include "grader/toolchain/libraries.h"

static Status explain_failure(Build *build, Status status, Product *product, bool is_users) {
  Built *built = build->built;
  const char *log = text_string(&product->log);
  built->problem = product->problem;
  if (status == STATUS_FAILED && libraries_are_lacking(build, log)) return STATUS_UNSUPPORTED;
  if (status == STATUS_FAILED) status = diagnostics_read(log, built);
  if (status == STATUS_FAILED && !is_users) {
    Problem error = built->problem;
    fail(&built->problem, "the course's own code does not compile here: %s", error.text);
    return STATUS_FAULT;
  }
  bool emulated = build->toolchain->runs_on == RUNS_ON_EMULATOR;
  if (status == STATUS_FAILED && emulated && build->findings &&
      unsupported_in_log(log, build->findings))
    return STATUS_UNSUPPORTED;
  return status;
}

Status compile_recipe(Build *build, Recipe *recipe, const char *wanted, bool is_users, Text *log) {
  Product product = {0};
  Status status = recipe_make(recipe, wanted, &product);
  build->built->path = product.path;
  if (status == STATUS_OK && is_users)
    diagnostics_read_warnings(text_string(&product.log), build->built);
  if (status != STATUS_OK) status = explain_failure(build, status, &product, is_users);
  text_free(log ? log : &product.log);
  if (log) *log = product.log;
  return status;
}

static void add_user_options(const ProgramSources *options, Recipe *recipe, Arguments *flags) {
  arguments_append(flags, &options->compile_flags);
  for (size_t i = 0; i < options->defines.count; i++)
    arguments_add(flags, "-D%s", options->defines.items[i]);
  for (size_t i = 0; i < options->include_folders.count; i++) {
    Path link = path_of("include%zu", i);
    recipe_link(recipe, link.text, path_resolved(options->include_folders.items[i]).text);
    arguments_add(flags, "-I%s", link.text);
  }
  if (options->nvcc) arguments_append(flags, &options->nvcc->preprocessor);
}

// Groups are dissolved first, or the linker would fold a template that has become local.
static void hide_all_but_entry_points(Recipe *recipe, const Exercise *exercise) {
  Arguments *command = recipe_command(recipe, "objcopy");
  ADD_ARGUMENTS(command, "--remove-section=.group");
  for (size_t i = 0; i < LENGTH(exercise->entry_points) && exercise->entry_points[i]; i++)
    arguments_add(command, "--keep-global-symbol=%s", exercise->entry_points[i]);
  ADD_ARGUMENTS(command, UNIT_OBJECT);
}

void source_file_free(SourceFile *file) {
  text_free(&file->text);
  arguments_free(&file->flags);
}

void unit_plan_begin(UnitPlan *plan, const Build *build, const SourceFile *file) {
  *plan = (UnitPlan){0};
  Recipe *recipe = &plan->recipe;
  recipe->copy_name = source_copy_name(file->path);
  recipe->confined = sandbox_holds(file->path);
  text_add(&recipe->copy, text_string(&file->text), file->text.length);
  // The exercise's own header comes first, so that a changed copy beside the answer is not used.
  if (build->entry)
    arguments_add(&plan->folders, "course/%s/%s", build->entry->week, build->entry->name);
  ADD_ARGUMENTS(&plan->folders, file->is_users ? "beside" : "course");
  if (file->is_users)
    recipe_link(recipe, "beside", path_resolved(path_folder(file->path).text).text);
  if (build->options) add_user_options(build->options, recipe, &plan->flags);
  arguments_append(&plan->flags, &file->flags);
  const NvccOptions *nvcc = build->options ? build->options->nvcc : NULL;
  plan->unit = (Unit){recipe->copy_name.text,
                      &plan->folders,
                      &plan->flags,
                      file->is_users,
                      file->precompiled,
                      build->target,
                      .language = nvcc_language_of(nvcc, file->path),
                      .is_stand_alone = nvcc != NULL};
  if (nvcc) plan->unit.nvcc = *nvcc;
}

void unit_plan_free(UnitPlan *plan) {
  recipe_free(&plan->recipe);
  arguments_free(&plan->folders);
  arguments_free(&plan->flags);
}

Status compile_file(Build *build, const SourceFile *file, Text *log) {
  UnitPlan plan;
  unit_plan_begin(&plan, build, file);
  bool planned = build->toolchain->compile(&plan.recipe, &plan.unit, &build->built->problem);
  bool is_answer = build->entry && file->is_users && !file->as_listing;
  if (planned && is_answer) hide_all_but_entry_points(&plan.recipe, build->entry->exercise);
  Status status = planned ? compile_recipe(build, &plan.recipe, UNIT_OBJECT, file->is_users, log)
                          : STATUS_FAULT;
  if (is_answer) build->built->answer_object = build->built->path;
  unit_plan_free(&plan);
  return status;
}
