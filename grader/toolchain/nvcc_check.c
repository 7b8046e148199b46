#include "grader/toolchain/nvcc_check.h"

#include "grader/toolchain/tools.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool nvcc_check_is_on(void) {
  const char *setting = getenv("GPUCOURSE_NVCC_CHECK");
  return !(setting && strcmp(setting, "off") == 0) && tool_nvcc()[0];
}

void nvcc_check_plan(Recipe *recipe, const Unit *unit, NvccPasses passes) {
  Target card = *unit->target;
  if (!starts_with(card.architecture, "sm_")) SET_TEXT(card.architecture, "sm_90");
  Unit for_card = *unit;
  for_card.target = &card;
  Arguments *command = nvcc_compile_command(recipe, &for_card);
  // For a list of headers of its own, nvcc would preprocess the host code too.
  if (passes == NVCC_DEVICE_PASS)
    ADD_ARGUMENTS(command, "-cubin", "-Xcompiler=-MMD,-MF," RECIPE_HEADER_LIST);
  else
    ADD_ARGUMENTS(command, "-c", "-Xcompiler=-fsyntax-only", "-MMD", "-MF", RECIPE_HEADER_LIST);
  ADD_ARGUMENTS(command, "-Xptxas=-v", "-o", "unused");
}

bool nvcc_check_works(const Target *target, bool confined) {
  static const char sound[] = "__global__ void clear(int *cell) { *cell = 0; }\n";
  Recipe recipe = {.copy_name = path_of("trial.cu"), .confined = confined};
  text_add(&recipe.copy, sound, strlen(sound));
  // The host compiler may have changed, unknown to the cache.
  recipe.afresh = true;
  const Arguments none = {0};
  nvcc_check_plan(&recipe, &(Unit){"trial.cu", &none, &none, .target = target}, NVCC_DEVICE_PASS);
  Product product = {0};
  Status status = recipe_make(&recipe, NVCC_CHECK_PRODUCT, &product);
  text_free(&product.log);
  return status == STATUS_OK;
}

// A mangled name without the parts that the two compilers spell differently: the L that marks a
// static function, and the name of an unnamed namespace.
static Path comparable_name(const char *name) {
  Path plain = {{0}};
  const char *end = name + strcspn(name, "'(\n ");
  for (size_t length = 0; name < end && length + 1 < sizeof plain.text;) {
    char *after = NULL;
    size_t count = isdigit((unsigned char)*name) ? strtoul(name, &after, 10) : 0;
    if (count && starts_with(after, "_GLOBAL__N_") && count <= (size_t)(end - after))
      name = after + count;
    else if (*name == 'L' && isdigit((unsigned char)name[1]))
      name++;
    else
      plain.text[length++] = *name++;
  }
  return plain;
}

// The number before the first `words` in a report, or 0.
static long number_before(const char *report, const char *words) {
  const char *start = strstr(report, words);
  if (!start) return 0;
  while (start > report && isdigit((unsigned char)start[-1])) start--;
  return strtol(start, NULL, 10);
}

// What ptxas says of a function: the line with its frame, and for a kernel the next, with its
// registers.
static Path report_on(const char *log, const char *function) {
  static const char opening[] = "Function properties for ";
  Path wanted = comparable_name(function);
  for (const char *report = log; (report = strstr(report, opening));) {
    report += strlen(opening);
    if (strcmp(comparable_name(report).text, wanted.text) != 0) continue;
    const char *end = report;
    for (int line = 0; line < 3 && *end; line++) end = strchrnul(end + 1, '\n');
    return path_of("%.*s", (int)(end - report), report);
  }
  return (Path){{0}};
}

static void add_reports(const char *log, const char *ptx, const char *directive, Text *lines) {
  for (const char *name = ptx; (name = strstr(name, directive));) {
    name += strlen(directive);
    name += strspn(name, " ");
    if (*name == '(') name += strcspn(name, ")"); // A function's result comes before its name.
    name += strspn(name, ") ");
    Path report = report_on(log, name);
    if (!report.text[0]) continue;
    // The cumulative size counts the functions that a kernel calls. Recursion leaves it unknown.
    long stack = number_before(report.text, " bytes cumulative stack size");
    if (!stack) stack = number_before(report.text, " bytes stack frame");
    Path line = path_of("// ptxas: %.*s registers %ld stack %ld\n", (int)strcspn(name, "(\n "),
                        name, number_before(report.text, " registers"), stack);
    text_add(lines, line.text, strlen(line.text));
  }
}

void nvcc_check_add_resources(const char *log, Text *ptx) {
  Text lines = {0};
  add_reports(log, text_string(ptx), ".entry ", &lines);
  add_reports(log, text_string(ptx), ".func ", &lines);
  text_add(ptx, text_string(&lines), lines.length);
  text_free(&lines);
}
