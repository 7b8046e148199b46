#include "grader/toolchain/emulator/emulator_compile.h"

#include "grader/support/sandbox.h"
#include "grader/support/source.h"
#include "grader/toolchain/diagnostics.h"
#include "grader/toolchain/dialect/device_rules.h"
#include "grader/toolchain/dialect/dialect.h"
#include "grader/toolchain/dialect/removed.h"
#include "grader/toolchain/dialect/rewrites.h"
#include "grader/toolchain/dialect/unsupported.h"
#include "grader/toolchain/emulator/emulator_build.h"
#include "grader/toolchain/emulator/resource_notes.h"
#include "grader/toolchain/libraries.h"
#include "grader/toolchain/nvcc_check.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_REWRITES = 32 };

/** What came of clang's compile. */
typedef struct {
  Status status;
  Text log;
  Path name;           /**< of the file, in the log */
  char *code;          /**< the outline of the file, as it was last compiled */
  KnownMessage error;  /**< what is known of its first error */
  FindingList lacking; /**< has a finding if that error is over CUDA that the emulator lacks */
} ClangResult;

static Status compile_respelt(Build *build, SourceFile *file, Text *log) {
  const Built unseen = *build->built;
  Build attempt = *build;
  attempt.findings = NULL;
  for (int round = 0;; round++) {
    *build->built = unseen;
    Status status = compile_file(&attempt, file, log);
    if (status == STATUS_OK) return status;
    if (libraries_are_lacking(build, text_string(log))) return STATUS_UNSUPPORTED;
    // A damaged cache must fail nobody.
    if (file->precompiled && (!build->built->line || strstr(text_string(log), "error: malformed")))
      file->precompiled = false;
    else if (status != STATUS_FAILED || round >= MAX_REWRITES ||
             !rewrite_for_clang(text_string(log), source_copy_name(file->path).text, &file->text,
                                &file->flags, build->target->relocatable))
      return status;
  }
}

static ClangLog reader_of(const ClangResult *clang, const Text *log) {
  return (ClangLog){text_string(log), clang->name.text, .code = clang->code};
}

static bool launches_from_kernel(const char *log) {
  return strstr(log, "reference to __global__ function") ||
         strstr(log, "call to __global__ function from") || strstr(log, "__emulator_child") ||
         strstr(log, "'cudaMemcpyAsync' in __") || strstr(log, "'cudaMemsetAsync' in __");
}

static void add_dynamic_parallelism(const Built *built, FindingList *lacking) {
  Finding finding = {.kind = KIND_UNSUPPORTED, .line = built->line};
  SET_TEXT(finding.file, "%s", built->file);
  SET_TEXT(finding.message,
           "the emulator does not have this form of dynamic parallelism. A launch from a kernel "
           "must stand in the .cu file, and give all arguments of the kernel and its template");
  SET_TEXT(finding.next_step, "This is no mistake of yours: run the program on a GPU.");
  findings_add(lacking, &finding);
}

static void ask_clang(Build *build, SourceFile *file, ClangResult *clang) {
  clang->status = compile_respelt(build, file, &clang->log);
  clang->name = source_copy_name(file->path);
  clang->code = outline_code(text_string(&file->text));
  if (clang->status != STATUS_FAILED) return;
  clang->error = dialect_of_error(reader_of(clang, &clang->log));
  Finding removed;
  const char *log = text_string(&clang->log);
  if (build->target->relocatable && launches_from_kernel(log))
    add_dynamic_parallelism(build->built, &clang->lacking);
  else if (!clang->error.messages &&
           !removed_in_error(build->built->problem.text, build->built->diagnostics, &removed))
    unsupported_in_log(log, &clang->lacking);
}

static Status report_unsupported(const Build *build, const ClangResult *clang) {
  const Built *built = build->built;
  Finding finding = clang->lacking.count
                        ? clang->lacking.items[0]
                        : unsupported_dialect(built->file, built->line, built->problem.text);
  if (clang->error.verdict == NVCC_ACCEPTS) SET_TEXT(finding.next_step, "%s", clang->error.advice);
  if (build->findings) findings_add(build->findings, &finding);
  return STATUS_UNSUPPORTED;
}

static Status report_error(const Build *build, const ClangResult *clang) {
  Problem *problem = &build->built->problem;
  if (clang->error.advice)
    ADD_TEXT(problem->text, "%s %s", ends_with(problem->text, ".") ? "" : ".", clang->error.advice);
  return STATUS_FAILED;
}

/* Without nvcc */

static Status refuse_warning(Built *built, const ClangMessage *warning) {
  Path error =
      path_of("%.*s error: %s", (int)strcspn(warning->row, " "), warning->row, warning->text);
  *built = (Built){0};
  return diagnostics_read(error.text, built);
}

static Status refuse_violation(Built *built, const SourceFile *file, const ClangResult *clang,
                               const Violation *violation) {
  *built = (Built){.problem = violation->problem};
  const char *place =
      violation->place ? violation->place : outline_find(clang->code, violation->name);
  if (!place) return STATUS_FAILED;
  SET_TEXT(built->file, "%.200s", clang->name.text);
  built->line = outline_line(clang->code, place);
  const char *row = outline_place(text_string(&file->text), built->line, 1);
  SET_TEXT(built->diagnostics, "%s:%d: %.*s\n", built->file, built->line, (int)strcspn(row, "\r\n"),
           row);
  return STATUS_FAILED;
}

static Status report_unlinked(const Build *build, const Violation *violation) {
  Finding finding = {.kind = KIND_UNSUPPORTED};
  SET_TEXT(finding.object, "%s", violation->name);
  SET_TEXT(finding.message, "the emulator cannot link device code to %s in another file",
           violation->name);
  SET_TEXT(
      finding.next_step,
      "Under -rdc it compiles the CUDA files as one. See that one of them defines the function, "
      "that their headers have include guards, and that no two use the same static name.");
  if (build->findings) findings_add(build->findings, &finding);
  return STATUS_UNSUPPORTED;
}

static Status apply_device_rules(Build *build, const SourceFile *file, const ClangResult *clang) {
  UnitPlan plan;
  unit_plan_begin(&plan, build, file);
  emulator_plan_marked_ir(&plan.recipe, &plan.unit);
  Product marked = {0};
  Status status = recipe_make(&plan.recipe, MARKED_IR, &marked);
  unit_plan_free(&plan);
  Built *built = build->built;
  Text ir = {0}, ptx = {0};
  Violation violation = {0};
  bool hold = true;
  if (status == STATUS_FAILED) {
    // Nothing else that the marks break is the user's doing.
    hold = device_rules_allow_overloads(reader_of(clang, &marked.log), &violation);
    Built unused = {0};
    if (diagnostics_read(text_string(&marked.log), &unused) == STATUS_FAULT) status = STATUS_FAULT;
  } else if (status == STATUS_OK) {
    if (read_file(marked.path.text, MAX_DEVICE_CODE_BYTES, &ir, &marked.problem) &&
        emulator_read_ptx(built->path.text, &ptx, &marked.problem))
      hold = device_rules_hold(text_string(&ir), text_string(&ptx), &violation);
    else
      status = STATUS_FAULT;
  }
  text_free(&marked.log);
  text_free(&ir);
  text_free(&ptx);
  if (!hold && violation.needs_linker && build->target->relocatable)
    return report_unlinked(build, &violation);
  if (status != STATUS_FAULT)
    return hold ? STATUS_OK : refuse_violation(built, file, clang, &violation);
  built->problem = marked.problem;
  return status;
}

static Status stand_in_for_nvcc(Build *build, const SourceFile *file, const ClangResult *clang) {
  if (clang->status == STATUS_FAILED)
    return clang->lacking.count || clang->error.verdict == NVCC_ACCEPTS
               ? report_unsupported(build, clang)
               : report_error(build, clang);
  if (clang->status != STATUS_OK) return clang->status;
  ClangMessage warning;
  if (dialect_refuses_warning(reader_of(clang, &clang->log), &warning))
    return refuse_warning(build->built, &warning);
  Violation violation = {0};
  return device_rules_allow_both_sides(clang->code, &violation) &&
                 device_rules_allow_lambdas(clang->code, &violation)
             ? apply_device_rules(build, file, clang)
             : refuse_violation(build->built, file, clang, &violation);
}

static Status finish_without_nvcc(Build *build, const SourceFile *file, const ClangResult *clang) {
  Status status = stand_in_for_nvcc(build, file, clang);
  return status == STATUS_OK ? resource_notes_from_clang(build, file) : status;
}

/* With nvcc */

static Status follow_nvcc(Build *build, const ClangResult *clang, Status nvcc,
                          const Product *answer) {
  const char *log = text_string(&answer->log);
  if (nvcc == STATUS_OK && clang->status == STATUS_OK) return resource_notes_from_ptxas(build, log);
  if (nvcc == STATUS_OK && clang->status != STATUS_FAILED) return clang->status;
  if (nvcc == STATUS_OK && clang->error.verdict == NVCC_CANNOT_LINK)
    return report_error(build, clang);
  // A toolkit may be installed without its libraries.
  if (nvcc == STATUS_OK || (clang->lacking.count && strstr(log, ": No such file or directory")))
    return report_unsupported(build, clang);
  *build->built = (Built){.problem = answer->problem};
  return nvcc == STATUS_FAILED ? diagnostics_read(log, build->built) : nvcc;
}

// Whether neither clang nor the rules have anything to say about a file, as it was written.
static bool is_beyond_doubt(const Build *build, const SourceFile *file, const ClangResult *clang,
                            const Text *written) {
  if (clang->log.length || file->flags.count ||
      strcmp(text_string(&file->text), text_string(written)) != 0 ||
      outline_find(clang->code, "__CUDA_ARCH__"))
    return false;
  Built built = *build->built;
  Build trial = *build;
  trial.built = &built;
  return stand_in_for_nvcc(&trial, file, clang) == STATUS_OK;
}

// nvcc's device pass runs beside clang. Its slower host passes follow only for a file that is in
// doubt.
static Status compile_beside_nvcc(Build *build, SourceFile *file, ClangResult *clang) {
  UnitPlan device_pass, all_passes;
  unit_plan_begin(&device_pass, build, file);
  unit_plan_begin(&all_passes, build, file);
  nvcc_check_plan(&device_pass.recipe, &device_pass.unit, NVCC_DEVICE_PASS);
  nvcc_check_plan(&all_passes.recipe, &all_passes.unit, NVCC_ALL_PASSES);
  Background pending = recipe_start(&device_pass.recipe, NVCC_CHECK_PRODUCT);
  ask_clang(build, file, clang);
  bool in_doubt = !is_beyond_doubt(build, file, clang, &all_passes.recipe.copy);
  Product answer = {0};
  Status nvcc = recipe_finish(pending, &answer);
  if (nvcc == STATUS_OK && in_doubt)
    nvcc = recipe_make(&all_passes.recipe, NVCC_CHECK_PRODUCT, &answer);
  Status status = nvcc == STATUS_OK || nvcc_check_works(build->target, sandbox_holds(file->path))
                      ? follow_nvcc(build, clang, nvcc, &answer)
                      : finish_without_nvcc(build, file, clang);
  text_free(&answer.log);
  unit_plan_free(&device_pass);
  unit_plan_free(&all_passes);
  return status;
}

// A listing is made of a file that has compiled already, so clang alone is asked.
static Status compile_listing(Build *build, SourceFile *file) {
  Text log = {0};
  Status status = compile_respelt(build, file, &log);
  text_free(&log);
  return status;
}

// Only host code is in it, so no rule of device code applies.
static Status compile_host_file(Build *build, SourceFile *file, ClangResult *clang) {
  ask_clang(build, file, clang);
  if (clang->status != STATUS_FAILED) return clang->status;
  Status status = stand_in_for_nvcc(build, file, clang);
  if (status == STATUS_FAILED && (strstr(clang->code, "<<<") || strstr(clang->code, "__global__")))
    ADD_TEXT(build->built->problem.text,
             ". A .c or .cpp file is host code, as it is for nvcc: name it .cu, or add -x cu.");
  return status;
}

Status emulator_compile(Build *build, SourceFile *file) {
  if (file->as_listing) return compile_listing(build, file);
  const ProgramSources *options = build->options;
  file->precompiled = true;
  ClangResult *clang = allocate(sizeof *clang);
  Status status;
  if (nvcc_language_of(options ? options->nvcc : NULL, file->path) != LANGUAGE_CUDA) {
    status = compile_host_file(build, file, clang);
  } else if (build->target->debug) {
    // Whether nvcc would take the file is for `check` and `run` to say.
    ask_clang(build, file, clang);
    status = clang->status == STATUS_OK ? STATUS_OK : stand_in_for_nvcc(build, file, clang);
  } else if (nvcc_check_is_on()) {
    status = compile_beside_nvcc(build, file, clang);
  } else {
    ask_clang(build, file, clang);
    status = finish_without_nvcc(build, file, clang);
  }
  text_free(&clang->log);
  free(clang->code);
  free(clang);
  return status;
}
