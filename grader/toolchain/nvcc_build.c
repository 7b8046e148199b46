#include "grader/toolchain/toolchain.h"
#include "grader/toolchain/tools.h"

#include <string.h>

// CUDA 12's all-major has two generations before Volta, for which WMMA does not compile.
static bool add_tensor_core_cards(Arguments *command, const Target *target) {
  static const struct {
    int code, first_toolkit;
  } majors[] = {{70, 12000}, {80, 12000}, {90, 12000}, {100, 12080}, {120, 12080}};
  if (!target->tensor_cores_only || strcmp(target->architecture, "all-major") != 0 ||
      tool_nvcc_version() >= 13000)
    return false;
  for (size_t i = 0; i < LENGTH(majors) && majors[i].first_toolkit <= tool_nvcc_version(); i++)
    arguments_add(command, "-gencode=arch=compute_%d,code=sm_%d", majors[i].code, majors[i].code);
  return true;
}

// Machine code only: PTX that is newer than the driver makes a kernel silently do nothing.
static void add_architecture(Arguments *command, const Target *target) {
  if (starts_with(target->architecture, "sm_"))
    arguments_add(command, "-gencode=arch=compute_%s,code=%s", target->architecture + 3,
                  target->architecture);
  else if (!add_tensor_core_cards(command, target))
    ADD_ARGUMENTS(command, "-arch", target->architecture, "--threads", "4");
  ADD_ARGUMENTS(command, "-Wno-deprecated-gpu-targets");
}

Arguments *nvcc_compile_command(Recipe *recipe, const Unit *unit) {
  Arguments *command = recipe_command(recipe, tool_nvcc());
  if (unit->language == LANGUAGE_CUDA) ADD_ARGUMENTS(command, "-x", "cu");
  if (unit->language != LANGUAGE_C)
    arguments_add(command, "-std=c++%02d", unit->nvcc.standard ? unit->nvcc.standard : 17);
  ADD_ARGUMENTS(command, "-O2", "--extended-lambda");
  if (unit->target->relocatable) ADD_ARGUMENTS(command, "-rdc=true");
  arguments_append(command, &unit->nvcc.for_nvcc);
  add_architecture(command, unit->target);
  for (size_t i = 0; i < unit->quote_folders->count; i++)
    arguments_add(command, "-Xcompiler=-iquote,%s", unit->quote_folders->items[i]);
  arguments_append(command, unit->flags);
  ADD_ARGUMENTS(command, unit->name);
  return command;
}

static bool compile(Recipe *recipe, const Unit *unit, Problem *problem) {
  if (!tool_nvcc()[0]) return fail(problem, "nvcc is missing: install the CUDA Toolkit 12 or 13");
  // -g and -lineinfo leave the code as it is, and let compute-sanitizer name lines.
  ADD_ARGUMENTS(nvcc_compile_command(recipe, unit), "-g", "-lineinfo", "-c", "-MMD", "-MF",
                RECIPE_HEADER_LIST, "-o", UNIT_OBJECT);
  return true;
}

static void link_program(Recipe *recipe, const Arguments *objects, const Target *target) {
  Arguments *command = recipe_command(recipe, tool_nvcc());
  add_architecture(command, target);
  ADD_ARGUMENTS(command, target->relocatable ? "-rdc=true" : "--no-device-link", "-o",
                LINKED_PROGRAM);
  arguments_append(command, objects);
}

static void plain_compiler(Arguments *command, const Target *target) {
  ADD_ARGUMENTS(command, tool_nvcc(), "-O2", "-lineinfo");
  if (!add_tensor_core_cards(command, target))
    arguments_add(command, "-arch=%s", target->architecture);
}

const Toolchain nvcc_toolchain = {
    .runs_on = RUNS_ON_GPU,
    .runner_device = "device_cuda.cu",
    .sanitized = true,
    .compile = compile,
    .link = link_program,
    .plain_compiler = plain_compiler,
};
