#include "grader/toolchain/emulator/emulator_build.h"

#include "grader/support/course.h"
#include "grader/toolchain/emulator/emulator_compile.h"
#include "grader/toolchain/emulator/emulator_device_flags.h"
#include "grader/toolchain/libraries.h"
#include "grader/toolchain/tools.h"

#include <string.h>

// The C library's functions that the emulator intercepts.
static const char *const wrapped[] = {"memcpy",
                                      "memmove",
                                      "memset",
                                      "memcmp",
                                      "bcmp",
                                      "fread",
                                      "fwrite",
                                      "malloc",
                                      "calloc",
                                      "realloc",
                                      "free",
                                      "getline",
                                      "getdelim",
                                      "__getdelim",
                                      "sem_post",
                                      "pthread_create",
                                      "pthread_mutex_unlock",
                                      "pthread_cond_signal",
                                      "pthread_cond_broadcast",
                                      "pthread_barrier_wait",
                                      "eventfd_write",
                                      "write",
                                      "_Znwm",
                                      "_Znam",
                                      "_ZdlPv",
                                      "_ZdaPv",
                                      "_ZdlPvm",
                                      "_ZdaPvm",
                                      "clock",
                                      "clock_gettime",
                                      "gettimeofday",
                                      "timespec_get",
                                      "_ZNSt6chrono3_V212steady_clock3nowEv",
                                      "_ZNSt6chrono3_V212system_clock3nowEv"};

static Path library(void) {
  return path_of("%s/build/libemulator.a", course_root());
}

// The emulator's headers need C++17, which refuses little else of what older code has.
static void add_standard(Arguments *command, const NvccOptions *nvcc) {
  ADD_ARGUMENTS(command, nvcc->standard >= 20 ? "-std=c++20" : "-std=c++17");
  if (nvcc->standard && nvcc->standard < 17) ADD_ARGUMENTS(command, "-Wno-dynamic-exception-spec");
}

// Errors that nvcc does not have, or has only in the cases that dialect.c lists.
static void add_leniency(Arguments *command) {
  ADD_ARGUMENTS(command, "-Wno-unknown-warning-option", "-Wno-register",
                "-Wno-reserved-user-defined-literal", "-Wno-error=c++11-narrowing",
                "-Wno-error=return-type", "-Wno-error=return-mismatch");
}

static Arguments *begin_pass(Recipe *recipe, const NvccOptions *nvcc) {
  Arguments *command = recipe_command(recipe, tool_clang());
  // No file of NVIDIA's is read, even where the toolkit is installed.
  ADD_ARGUMENTS(command, "-x", "cuda", "-nocudainc", "-nocudalib", "--cuda-path=/nonexistent",
                "--cuda-gpu-arch=sm_75", "-Xclang", "-target-sdk-version=11.0",
                "-fdebug-compilation-dir=.", "-ferror-limit=5", "-Wuninitialized");
  // As with nvcc, constexpr alone does not open a function to kernels.
  if (nvcc->relaxes_constexpr)
    ADD_ARGUMENTS(command, "-D__CUDACC_RELAXED_CONSTEXPR__");
  else
    ADD_ARGUMENTS(command, "-Xclang", "-fno-cuda-host-device-constexpr");
  add_standard(command, nvcc);
  add_leniency(command);
  return command;
}

// 0 if the line names no architecture that is newer than clang's. The emulated card is an H100.
static int named_architecture(const NvccOptions *nvcc) {
  return nvcc->architecture <= 75 ? 0 : nvcc->architecture < 90 ? nvcc->architecture : 90;
}

static Arguments *begin_device_pass(Recipe *recipe, const NvccOptions *nvcc) {
  Arguments *command = begin_pass(recipe, nvcc);
  ADD_ARGUMENTS(command, EMULATOR_DEVICE_FLAGS(tool_clang_major()));
  if (named_architecture(nvcc))
    ADD_ARGUMENTS(command, "-U__CUDA_ARCH__",
                  path_of("-D__CUDA_ARCH__=%d0", named_architecture(nvcc)).text);
  // Both passes must see the same declarations.
  if (nvcc->uses_openmp) ADD_ARGUMENTS(command, "-D_OPENMP=201511");
  return command;
}

static void add_host_flags(Arguments *command, bool is_users, const NvccOptions *nvcc) {
  if (nvcc->uses_openmp) ADD_ARGUMENTS(command, "-fopenmp");
  arguments_append(command, &nvcc->for_host_clang);
  // The sanitizers' calls go to emulator/runtime/host/host_hooks.c. Code that two branches share is
  // not merged, since it would lose its line.
  if (is_users)
    ADD_ARGUMENTS(command, "-fsanitize=thread,array-bounds", "-fno-sanitize-thread-func-entry-exit",
                  "-mllvm", "-tsan-instrument-memory-accesses=0",
                  "-fsanitize-coverage=func,trace-loads,trace-stores", "-mllvm",
                  "-simplifycfg-hoist-common=false", "-mllvm", "-simplifycfg-sink-common=false",
                  "-mllvm", "-enable-tail-merge=false");
  ADD_ARGUMENTS(command, "-O1", "-gline-tables-only", "-gdwarf-4", "-fno-optimize-sibling-calls",
                "-fno-omit-frame-pointer");
}

static Arguments *begin_host_pass(Recipe *recipe, bool is_users, const NvccOptions *nvcc) {
  Arguments *command = begin_pass(recipe, nvcc);
  ADD_ARGUMENTS(command, "--cuda-host-only");
  add_host_flags(command, is_users, nvcc);
  return command;
}

// A precompiled header keeps the whole paths of its sources, so these must outlast the scratch
// folder.
static void precompile(Arguments *command, const char *product) {
  arguments_add(command, "-I%s/emulator/include", course_root());
  arguments_add(command, "-I%s/emulator/include/emulator/standard", course_root());
  ADD_ARGUMENTS(command, "-include", "cuda_runtime.h", "-S", "-Xclang", "-emit-pch", "/dev/null",
                "-o", product);
}

// Only such macros change what the headers mean. Under C++20, clang takes a precompiled function
// for both sides as two definitions that clash.
static bool suits_prelude(const Unit *unit) {
  for (size_t i = 0; i < unit->flags->count; i++) {
    const char *flag = unit->flags->items[i];
    if (starts_with(flag, "-D_") || starts_with(flag, "-DCUDA") || starts_with(flag, "-DNDEBUG"))
      return false;
  }
  return unit->precompiled && !unit->nvcc.preprocessor.count && unit->nvcc.standard < 20;
}

// Reading cuda_runtime.h, with the C++ library behind it, is most of the work on a short file.
static bool add_prelude(Recipe *recipe, const Unit *unit) {
  if (!suits_prelude(unit)) return false;
  const NvccOptions *nvcc = &unit->nvcc;
  Recipe prelude = {0};
  Arguments *device = begin_device_pass(&prelude, nvcc);
  ADD_ARGUMENTS(device, "-MD", "-MF", RECIPE_HEADER_LIST);
  precompile(device, "device.pch");
  precompile(begin_host_pass(&prelude, true, nvcc), "host.pch");
  Product product = {0};
  bool made = recipe_make(&prelude, "host.pch", &product) == STATUS_OK;
  if (made) {
    recipe_link(recipe, "host.pch", product.path.text);
    recipe_link(recipe, "device.pch",
                path_of("%s/device.pch", path_folder(product.path.text).text).text);
  }
  text_free(&product.log);
  return made;
}

// The cache goes by the headers' contents, so clang need not mind their dates.
static void add_headers(Arguments *command, const Unit *unit, const char *precompiled) {
  ADD_ARGUMENTS(command, "-Icourse/emulator/include");
  if (unit->language == LANGUAGE_CUDA)
    ADD_ARGUMENTS(command, "-Icourse/emulator/include/emulator/standard");
  // An exercise's kernels are for the learner to write.
  if (unit->is_stand_alone) ADD_ARGUMENTS(command, "-Icourse/emulator/include/emulator/libraries");
  if (unit->nvcc.uses_openmp) libraries_add_openmp_headers(command);
  if (precompiled)
    ADD_ARGUMENTS(command, "-include-pch", precompiled, "-Xclang", "-fno-validate-pch");
  else if (unit->language == LANGUAGE_CUDA)
    ADD_ARGUMENTS(command, "-include", "cuda_runtime.h");
  if (unit->language == LANGUAGE_CUDA && unit->nvcc.is_relocatable)
    ADD_ARGUMENTS(command, "-D__CUDACC_RDC__", "-include", "cuda_device_runtime_api.h");
  for (size_t i = 0; i < unit->quote_folders->count; i++)
    ADD_ARGUMENTS(command, "-iquote", unit->quote_folders->items[i]);
  arguments_append(command, unit->flags);
  // The links that stand for the user's -I folders would otherwise show in __FILE__.
  for (size_t i = 0; i < unit->flags->count; i++)
    if (starts_with(unit->flags->items[i], "-Iinclude"))
      arguments_add(command, "-fmacro-prefix-map=%s/=", unit->flags->items[i] + strlen("-I"));
}

// Runs one of the scripts beside this file on the IR, which reads it so many times.
static void run_on_ir(Recipe *recipe, const char *script, const char *input, const char *output,
                      int passes) {
  recipe_input(recipe, script,
               path_of("%s/grader/toolchain/emulator/%s", course_root(), script).text);
  Arguments *command = recipe_command(recipe, "awk");
  ADD_ARGUMENTS(command, "-v", path_of("output=%s", output).text, "-f", script);
  while (passes-- > 0) ADD_ARGUMENTS(command, input);
}

static void add_optimiser(Arguments *command) {
  ADD_ARGUMENTS(command, "--target=nvptx64-nvidia-cuda", "-march=sm_75", "--cuda-path=/nonexistent",
                "-Qunused-arguments", EMULATOR_OPTIMISER_FLAGS, "-S");
}

// The questions of overruns.awk change what the optimiser makes of sound code, and so its counters.
// Their IR is therefore used only if an overrun is left in it.
static void add_overrun_trial(Recipe *recipe) {
  run_on_ir(recipe, "overruns.awk", "instrumented.ll", "questions.ll", 2);
  const char *script =
      "[ -s questions.ll ] || exit 0; \"$@\" -emit-llvm questions.ll -o answers.ll || exit;"
      "! grep -q 'call .*@__emulator_overrun' answers.ll || mv answers.ll instrumented.ll";
  Arguments *command = recipe_command(recipe, "sh");
  ADD_ARGUMENTS(command, "-c", script, "sh", tool_clang(), EMULATOR_UNROLLING_FLAGS);
  add_optimiser(command);
}

// The optimiser would hide a read of a variable that has no value, so those are marked first.
static void add_ptx_from_ir(Recipe *recipe, bool is_users, bool for_debugger) {
  run_on_ir(recipe, "host_only_calls.awk", "written.ll", "", 1);
  if (for_debugger) run_on_ir(recipe, "debug_marks.awk", "written.ll", "debug.ll", 2);
  run_on_ir(recipe, "watched_sums.awk", for_debugger ? "debug.ll" : "written.ll", "watched.ll", 1);
  run_on_ir(recipe, "zero_divisors.awk", "watched.ll", "divisors.ll", 1);
  run_on_ir(recipe, "unset_locals.awk", "divisors.ll", "instrumented.ll", 1);
  // Otherwise a printf between two tests of the same condition is copied into both branches, and
  // lanes that print together on a GPU print apart.
  const char *mark_printf = "s/^declare .* @vprintf(.*)$/& convergent/";
  const char *define_warp_size = "s/^\\(@__emulator_warp_size =\\) .*\\(addrspace([0-9])\\).*/\\1 "
                                 "internal \\2 constant i32 32/";
  ADD_ARGUMENTS(recipe_command(recipe, "sed"), "-i", "-e", mark_printf, "-e", define_warp_size,
                "instrumented.ll");
  if (is_users) add_overrun_trial(recipe);
  Arguments *command = recipe_command(recipe, tool_clang());
  add_optimiser(command);
  ADD_ARGUMENTS(command, "-fno-dwarf-directory-asm", "-mllvm", "-nvptx-fma-level=2",
                "instrumented.ll", "-o", "unit.ptx");
  ADD_ARGUMENTS(recipe_command(recipe, "rm"), "-f", "written.ll", "debug.ll", "watched.ll",
                "divisors.ll", "instrumented.ll", "questions.ll", "answers.ll");
}

static bool only_preprocesses(const Unit *unit) {
  for (size_t i = 0; i < unit->flags->count; i++)
    if (strcmp(unit->flags->items[i], "-E") == 0) return true;
  return false;
}

// nvcc hands such a file to GCC, which only warns of what old C is full of.
static void compile_host_file(Recipe *recipe, const Unit *unit) {
  Arguments *command = recipe_command(recipe, tool_clang());
  if (unit->language == LANGUAGE_C)
    ADD_ARGUMENTS(command, "-x", "c", "-std=gnu17", "-Wno-error=implicit-function-declaration",
                  "-Wno-error=implicit-int", "-Wno-error=int-conversion",
                  "-Wno-error=incompatible-pointer-types");
  else
    add_standard(command, &unit->nvcc);
  ADD_ARGUMENTS(command, "-fdebug-compilation-dir=.", "-ferror-limit=5", "-Wuninitialized");
  add_leniency(command);
  add_host_flags(command, unit->is_users, &unit->nvcc);
  add_headers(command, unit, NULL);
  ADD_ARGUMENTS(command, "-MMD", "-MF", RECIPE_HEADER_LIST, "-c", unit->name, "-o", UNIT_OBJECT);
}

static bool compile(Recipe *recipe, const Unit *unit, Problem *problem) {
  if (!tool_clang()[0]) return fail(problem, "the emulator needs clang 14 or later");
  if (!is_file(library().text))
    return fail(problem, "the emulator has not been built: run make in %s", course_root());
  if (unit->language != LANGUAGE_CUDA) {
    compile_host_file(recipe, unit);
    return true;
  }
  if (only_preprocesses(unit)) {
    Arguments *host = begin_pass(recipe, &unit->nvcc);
    add_headers(host, unit, NULL);
    ADD_ARGUMENTS(host, "--cuda-host-only", "-MMD", "-MF", RECIPE_HEADER_LIST, unit->name, "-o",
                  UNIT_OBJECT);
    return true;
  }
  bool precompiled = add_prelude(recipe, unit);
  Arguments *device = begin_device_pass(recipe, &unit->nvcc);
  add_headers(device, unit, precompiled ? "device.pch" : NULL);
  // -MMD would leave out some of the emulator's headers, which call themselves the system's.
  ADD_ARGUMENTS(device, unit->is_users ? "-MD" : "-MMD", "-MF", RECIPE_HEADER_LIST, "-S",
                "-emit-llvm", "-Xclang", "-disable-llvm-passes", unit->name, "-o", "written.ll");
  bool for_debugger = unit->is_users && unit->target->debug;
  // The driver gives optimised device code only line tables, so the compiler is told directly.
  if (for_debugger)
    ADD_ARGUMENTS(device, "-Xclang", "-debug-info-kind=standalone", "-Xclang", "-debug-info-macro");
  add_ptx_from_ir(recipe, unit->is_users, for_debugger);
  // The runtime reads the embedded PTX as a string, so it gets a zero byte.
  ADD_ARGUMENTS(recipe_command(recipe, "truncate"), "-s", "+1", "unit.ptx");
  Arguments *host = begin_host_pass(recipe, unit->is_users, &unit->nvcc);
  add_headers(host, unit, precompiled ? "host.pch" : NULL);
  ADD_ARGUMENTS(host, "-Xclang", "-fcuda-include-gpubinary", "-Xclang", "unit.ptx", "-c",
                unit->name, "-o", UNIT_OBJECT);
  return true;
}

void emulator_plan_marked_ir(Recipe *recipe, const Unit *unit) {
  bool precompiled = add_prelude(recipe, unit);
  Arguments *command = begin_device_pass(recipe, &unit->nvcc);
  add_headers(command, unit, precompiled ? "device.pch" : NULL);
  ADD_ARGUMENTS(command, "-include", "emulator/marks.h", "-fkeep-static-consts", "-w",
                "-ferror-limit=0", "-MMD", "-MF", RECIPE_HEADER_LIST, "-S", "-emit-llvm", "-Xclang",
                "-disable-llvm-passes", unit->name, "-o", MARKED_IR);
}

void emulator_plan_unrolled(Recipe *recipe, const Unit *unit) {
  bool precompiled = add_prelude(recipe, unit);
  Arguments *command = begin_device_pass(recipe, &unit->nvcc);
  add_headers(command, unit, precompiled ? "device.pch" : NULL);
  ADD_ARGUMENTS(command, EMULATOR_UNROLLING_FLAGS, "-g0", "-w", "-MMD", "-MF", RECIPE_HEADER_LIST,
                "-S", unit->name, "-o", UNROLLED_PTX);
}

bool emulator_read_ptx(const char *object, Text *ptx, Problem *problem) {
  Path path = path_of("%s/unit.ptx", path_folder(object).text);
  if (!read_file(path.text, MAX_DEVICE_CODE_BYTES, ptx, problem)) return false;
  ptx->length = strlen(text_string(ptx));
  return true;
}

void emulator_plan_new_ptx(Recipe *recipe, const char *object) {
  text_add(&recipe->copy, "", 1);
  recipe->copy_name = path_of("unit.ptx");
  recipe_input(recipe, "compiled.o", object);
  ADD_ARGUMENTS(recipe_command(recipe, "objcopy"), "--update-section", ".nv_fatbin=unit.ptx",
                "compiled.o", UNIT_OBJECT);
}

// Gathers the emulator's variables between two symbols, for host_hooks.c to keep host code out.
static const char LAYOUT[] = "SECTIONS {\n"
                             "  .emulator_data : { __emulator_start = .; libemulator.a:*(.data "
                             ".data.rel .data.rel.local) }\n"
                             "  .emulator_bss : { libemulator.a:*(.bss) __emulator_end = .; }\n"
                             "} INSERT BEFORE .bss;\n";

static void link_program(Recipe *recipe, const Arguments *objects, const Target *target) {
  (void)target;
  recipe_input(recipe, "libemulator.a", library().text);
  Arguments *command = recipe_command(recipe, tool_clang());
  arguments_append(command, objects);
  for (size_t i = 0; i < LENGTH(wrapped); i++) arguments_add(command, "-Wl,--wrap=%s", wrapped[i]);
  // A clang from conda-forge brings a newer C++ library than the system has.
  Path libraries = path_of("%s/../lib", path_folder(path_resolved(tool_clang()).text).text);
  if (is_file(path_of("%s/libstdc++.so.6", libraries.text).text))
    ADD_ARGUMENTS(command, "-Xlinker", "-rpath", "-Xlinker", libraries.text);
  recipe->copy_name = path_of("layout.ld");
  text_add(&recipe->copy, LAYOUT, strlen(LAYOUT));
  ADD_ARGUMENTS(command, "-Wl,-T,layout.ld,-z,relro,-z,now");
  ADD_ARGUMENTS(command, "libemulator.a", "-no-pie", "-pthread", "-lm", "-o", LINKED_PROGRAM);
}

const Toolchain emulator_toolchain = {
    .runs_on = RUNS_ON_EMULATOR,
    .runner_device = "device_cuda.cu",
    .compile = compile,
    .compile_users = emulator_compile,
    .link = link_program,
};
