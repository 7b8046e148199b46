#include "grader/toolchain/host/thrust_compile.h"

#include "grader/support/sandbox.h"
#include "grader/toolchain/diagnostics.h"
#include "grader/toolchain/dialect/device_rules.h"
#include "grader/toolchain/dialect/outline.h"
#include "grader/toolchain/nvcc_check.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

// g++'s first errors over what nvcc has. The name in such an error comes first, behind a quote.
static const char *const cuda_errors[] = {
    "*[!a-z_]cuda[A-Z]*",
    "*[!a-z_]atomic[A-Z]*",
    "*[!a-z_]__@(global|shared|constant|managed|align|noinline)__*",
    "*[!a-z_]__@(+([a-z])_as_|[fd]+([a-z])_r[nzud]|ldg|popc|clz|ffs)*",
    "*[!a-z_]?(make_)@(float|double|int|uint)[234][!a-z_]*",
    "*[!a-z_]@(rsqrt|rhypot|norm3d)?(f)[!a-z_]*",
    "*no_instrument_function*", // a __device__ variable
    "@(cub/|cuda/|cuda.h|cuda_|thrust/system/cuda/)*: No such file*",
};

static bool is_over_cuda(const char *error) {
  for (size_t i = 0; i < LENGTH(cuda_errors); i++)
    if (fnmatch(cuda_errors[i], error, FNM_EXTMATCH) == 0) return true;
  return false;
}

static Status report_unsupported(const Build *build) {
  const Built *built = build->built;
  Finding finding = {.kind = KIND_UNSUPPORTED, .line = built->line};
  SET_TEXT(finding.file, "%s", built->file);
  SET_TEXT(finding.message, "this needs nvcc, and on the host Thrust is built with g++: %.300s",
           built->problem.text);
  SET_TEXT(finding.next_step, "Keep to Thrust alone, as the lesson does, or grade it on a GPU.");
  if (build->findings) findings_add(build->findings, &finding);
  return STATUS_UNSUPPORTED;
}

static Status apply_lambda_rules(Built *built, const SourceFile *file) {
  char *code = outline_code(text_string(&file->text));
  Violation violation = {0};
  bool allowed = device_rules_allow_lambdas(code, &violation);
  if (!allowed) {
    *built = (Built){.problem = violation.problem, .line = outline_line(code, violation.place)};
    SET_TEXT(built->file, "%.200s", path_name(file->path));
  }
  free(code);
  return allowed ? STATUS_OK : STATUS_FAILED;
}

static Status stand_in_for_nvcc(const Build *build, const SourceFile *file, Status gxx) {
  if (gxx == STATUS_OK) return apply_lambda_rules(build->built, file);
  bool lacks_cuda = gxx == STATUS_FAILED && is_over_cuda(build->built->problem.text);
  return lacks_cuda ? report_unsupported(build) : gxx;
}

// Some mistakes in a lambda's marks show only in nvcc's host pass, so all passes run.
Status thrust_compile(Build *build, SourceFile *file) {
  if (file->as_listing) return compile_file(build, file, NULL);
  // Where a card is named, nvcc has built the file for it already.
  if (!nvcc_check_is_on() || build->target->architecture[0])
    return stand_in_for_nvcc(build, file, compile_file(build, file, NULL));
  UnitPlan plan;
  unit_plan_begin(&plan, build, file);
  nvcc_check_plan(&plan.recipe, &plan.unit, NVCC_ALL_PASSES);
  Background pending = recipe_start(&plan.recipe, NVCC_CHECK_PRODUCT);
  unit_plan_free(&plan);
  Status status = compile_file(build, file, NULL);
  Product answer = {0};
  Status nvcc = recipe_finish(pending, &answer);
  const char *log = text_string(&answer.log);
  // A toolkit may be installed without its Thrust. g++ has its own say on a missing header.
  if (nvcc == STATUS_OK) {
    if (status == STATUS_FAILED) status = report_unsupported(build);
  } else if (strstr(log, ": No such file or directory") ||
             !nvcc_check_works(build->target, sandbox_holds(file->path))) {
    status = stand_in_for_nvcc(build, file, status);
  } else {
    *build->built = (Built){.problem = answer.problem};
    status = nvcc == STATUS_FAILED ? diagnostics_read(log, build->built) : nvcc;
  }
  text_free(&answer.log);
  return status;
}
