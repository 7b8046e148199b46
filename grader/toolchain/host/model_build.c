#include "grader/toolchain/host/model_build.h"

#include "grader/support/course.h"

// The functions of the C library and of libgomp that the model stands in front of.
static const char wrapped[] =
    "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=malloc,--wrap=free,"
    "--wrap=GOMP_parallel,--wrap=GOMP_barrier,--wrap=GOMP_loop_end,--wrap=GOMP_sections_end,"
    "--wrap=GOMP_single_start,--wrap=GOMP_task,--wrap=GOMP_taskwait,--wrap=GOMP_taskwait_depend,"
    "--wrap=GOMP_taskgroup_end,"
    "--wrap=GOMP_atomic_start,--wrap=GOMP_atomic_end,--wrap=GOMP_critical_start,"
    "--wrap=GOMP_critical_end,--wrap=GOMP_critical_name_start,--wrap=GOMP_critical_name_end";

void gcc_add_unit(Arguments *command, const Unit *unit) {
  for (size_t i = 0; i < unit->quote_folders->count; i++)
    ADD_ARGUMENTS(command, "-iquote", unit->quote_folders->items[i]);
  arguments_append(command, unit->flags);
  // -MMD would leave out the model's own headers, which call themselves the system's.
  ADD_ARGUMENTS(command, "-fmax-errors=5", "-MD", "-MF", RECIPE_HEADER_LIST, "-c", unit->name);
}

// Optimising would move a racing update into a register, and blur whose code made an access.
void model_compile(Arguments *command, const Unit *unit) {
  ADD_ARGUMENTS(command, "-O0", "-U_FORTIFY_SOURCE", "-fno-pie", "-foffload=disable");
  if (unit->is_users) {
    ADD_ARGUMENTS(command, "-g1", "-gdwarf-4", "-fsanitize=thread",
                  "--param=tsan-instrument-func-entry-exit=0");
    // A file with an absolute path would be taken for the system's.
    Path cache = path_resolved(path_of("%s/build/cache", course_workspace()).text);
    arguments_add(command, "-fdebug-prefix-map=%s=cache", cache.text);
  }
  gcc_add_unit(command, unit);
  ADD_ARGUMENTS(command, "-o", UNIT_OBJECT);
}

void model_link(Recipe *recipe, const char *compiler, const Arguments *objects) {
  recipe_input(recipe, "libmodel.a", path_of("%s/build/libmodel.a", course_root()).text);
  Arguments *command = recipe_command(recipe, compiler);
  arguments_append(command, objects);
  ADD_ARGUMENTS(command, "-Wl,--whole-archive", "libmodel.a", "-Wl,--no-whole-archive", wrapped,
                "-foffload=disable", "-no-pie", "-lgomp", "-pthread", "-lm", "-o", LINKED_PROGRAM);
}
