#include "grader/toolchain/dialect/rewrites.h"

#include "grader/toolchain/dialect/clang_log.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

/** Which matches of a rewrite's expression are replaced. */
typedef enum {
  ON_ITS_LINE,
  ON_ITS_LINE_BEFORE_IT,
  ON_THE_NOTES_LINE,
  LAST_BEFORE_IT,
  IN_ITS_STATEMENT, /**< from the start of its line to the next semicolon */
  ALL_IN_THE_FILE
} Reach;

typedef struct {
  const char *errors; /**< for clang_message_fits() */
  ExecutionSpace spaces;
  Reach reach;
  const char *expression;  /**< POSIX extended */
  const char *replacement; /**< \1 is the first group */
} Rewrite;

#define NAME "([[:alpha:]_][[:alnum:]_]*)"
#define BOUNDS "((\\[[^]\n]*\\] *)*)"
#define SHARED_OBJECT                                                                              \
  "(^|[;{}])\\s*(static +)?__shared__ +([[:alnum:]_:]+( *<[^;=]*>)?|struct +\\w+) +" NAME          \
  " *" BOUNDS
#define INDEX "(threadIdx|blockIdx|blockDim|gridDim)"

static const Rewrite rewrites[] = {
    // Visual Studio spaces a launch like this.
    {"*", ANYWHERE, ALL_IN_THE_FILE, "<<[ \t]+<([^;{}]*>>[ \t]*>)", "<<<\\1"},
    {"*", ANYWHERE, ALL_IN_THE_FILE, "(<<<[^;{}]*)>>[ \t]+>", "\\1>>>"},
    // A launch may give its shapes in braces.
    {"expected expression", ANYWHERE, ALL_IN_THE_FILE, "(<<<([^;>]*,)?\\s*)\\{", "\\1dim3{"},
    // nvcc ignores these pragmas.
    {"invalid value '*'; must be positive|expected a for, while, or do-while loop to follow|"
     "duplicate directives '|incompatible directives '",
     ANYWHERE, LAST_BEFORE_IT, "#[ \t]*pragma[ \t]+unroll[^\n]*", ""},
    // nvcc runs no constructor of a __shared__ object. A list of them is split first.
    {"initialization is not supported for __shared__", IN_DEVICE, ON_ITS_LINE, SHARED_OBJECT ",",
     "\\1__shared__ \\3 \\5\\6; __shared__ \\3 "},
    {"initialization is not supported for __shared__", IN_DEVICE, ON_ITS_LINE, SHARED_OBJECT ";",
     "\\1typedef \\3 __type_of_\\5\\6; "
     "auto &\\5 = *({ __shared__ __emulator_unconstructed<__type_of_\\5> \\5; &\\5.value; });"},
    // nvcc passes over the first word of each.
    {"__shared__ variable '*' cannot be 'extern'", ANYWHERE, ON_ITS_LINE,
     "extern +(__shared__[^;[]*;)", "\\1"},
    {"__constant__, __device__*not allowed on non-static local", IN_DEVICE, ON_ITS_LINE,
     "__device__ +(__shared__)", "\\1"},
    // nvcc takes such a prototype for another declaration of its own function.
    {"__* function '*' cannot overload __host__ __device__", ANYWHERE, ON_ITS_LINE,
     "^[ \t]*(\\w+ +)+(min|max) *\\([^;{}()]*\\) *;", ""},
    // nvcc takes a const float for a constant.
    {"cannot use variable-length arrays in", IN_DEVICE, ALL_IN_THE_FILE,
     "const( +(float|double) +\\w+ *= *[-0-9.eEfF]+ *;)", "constexpr\\1"},
    {"expected statement|label at end of compound statement", IN_DEVICE | IN_HOST, LAST_BEFORE_IT,
     "(\\w *:)(\\s*\\})", "\\1;\\2"},
    // GCC counts a void as one byte.
    {"arithmetic on a pointer to void", ANYWHERE, ON_ITS_LINE_BEFORE_IT, "((\\w|\\.|->)+) *$",
     "((char *&)\\1)"},
    // GCC lets a variable-length array be initialised.
    {"variable-sized object may not be initialized", IN_HOST, ON_ITS_LINE,
     NAME " *" BOUNDS "=? *\\{ *(0|0\\.0*[fF]?|false|NULL|nullptr)? *\\} *;",
     "\\1\\2; __builtin_memset(\\1, 0, sizeof \\1);"},
    // nvcc lets a switch in device code jump past a plain variable's initialiser.
    {"cannot jump from switch*jump bypasses variable initialization", IN_DEVICE, ON_THE_NOTES_LINE,
     "((^|[:;{])\\s*(unsigned|unsigned int|int|long|long long|float|double|bool|size_t) +)" NAME
     " *=(([^,;()]|\\([^;=]*\\))*;)",
     "\\1\\4; \\4 =\\5"},
    {"reference to __host__ function '*' in __host__ __device__", IN_BOTH, ON_ITS_LINE,
     "(std::)?numeric_limits", "__emulator_limits"},
    {"no setter defined for property", ANYWHERE, ALL_IN_THE_FILE, "auto( +\\w+ *= *" INDEX " *;)",
     "uint3\\1"},
};

/** Only for a build that may launch from kernels: see cuda_device_runtime_api.h. */
static const Rewrite child_launch = {"reference to __global__ function|*call to __global__ "
                                     "function from|*__cudaPushCallConfiguration",
                                     ANYWHERE, IN_ITS_STATEMENT,
                                     "([[:alnum:]_:]+( *<[^<>;]*>)?)(\\s*)<<<([^;]*)>>>",
                                     "__emulator_child<\\1>\\3(\\4)"};

enum { GROUPS = 10 };

static void add_replacement(Text *text, const char *replacement, const char *subject,
                            const regmatch_t groups[]) {
  for (const char *next = replacement; *next; next++) {
    const regmatch_t *group = *next == '\\' ? &groups[*++next - '0'] : NULL;
    if (!group)
      text_add(text, next, 1);
    else if (group->rm_so >= 0)
      text_add(text, subject + group->rm_so, (size_t)(group->rm_eo - group->rm_so));
  }
}

// Matches are sought in the code from `from` to `to`, and replaced in the source.
static bool replace(const Rewrite *rewrite, const char *code, const char *from, const char *to,
                    Text *source) {
  regex_t expression;
  if (regcomp(&expression, rewrite->expression, REG_EXTENDED) != 0) return false;
  char *part = strndup(from, (size_t)(to - from));
  Text changed = {0};
  size_t copied = 0, start = (size_t)(from - code);
  regmatch_t groups[GROUPS];
  for (size_t at = 0; part && regexec(&expression, part + at, GROUPS, groups, 0) == 0;
       at += (size_t)groups[0].rm_eo) {
    if (rewrite->reach == LAST_BEFORE_IT) changed.length = copied = 0;
    text_add(&changed, source->data + copied, start + at + (size_t)groups[0].rm_so - copied);
    add_replacement(&changed, rewrite->replacement, source->data + start + at, groups);
    copied = start + at + (size_t)groups[0].rm_eo;
  }
  free(part);
  regfree(&expression);
  if (copied == 0) return false;
  text_add(&changed, source->data + copied, source->length - copied);
  text_free(source);
  *source = changed;
  return true;
}

static bool apply(const Rewrite *rewrite, const ClangMessage *error, const char *code,
                  Text *source) {
  if (!(rewrite->spaces & error->space) || !clang_message_fits(error, rewrite->errors))
    return false;
  if (rewrite->reach == ALL_IN_THE_FILE)
    return replace(rewrite, code, code, code + strlen(code), source);
  const char *place = rewrite->reach == ON_THE_NOTES_LINE ? error->noted : error->place;
  if (!place) return false;
  const char *from = rewrite->reach == LAST_BEFORE_IT ? code : place;
  while (from > code && from[-1] != '\n') from--;
  const char *to = rewrite->reach == ON_ITS_LINE_BEFORE_IT
                       ? place
                       : place + strcspn(place, rewrite->reach == IN_ITS_STATEMENT ? ";" : "\n");
  return replace(rewrite, code, from, to, source);
}

// Puts qualifiers before the name of a function, with its class if it has one.
static void qualify(const char *code, const char *name, const char *qualifiers, Text *source) {
  while (name > code && !strchr(" \t\n*&", name[-1])) name--;
  const size_t offset = (size_t)(name - code);
  Text changed = {0};
  text_add(&changed, source->data, offset);
  text_add(&changed, qualifiers, strlen(qualifiers));
  text_add(&changed, source->data + offset, source->length - offset);
  text_free(source);
  *source = changed;
}

// Where a function's declaration and its definition have different qualifiers, nvcc joins them.
static bool join_qualifiers(const ClangMessage *error, const char *code, Text *source) {
  if (!error->place) return false;
  if (error->space == IN_HOST && clang_message_fits(error, "out-of-line definition of '")) {
    const char *first = outline_find(code, clang_message_subject(error).text);
    if (!first || outline_space(code, first) != IN_DEVICE) return false;
    qualify(code, error->place, "__device__ ", source);
    return true;
  }
  if (!clang_message_fits(error, "__[hd]*__ function '*' cannot overload __[hd]") ||
      !error->noted || error->noted > error->place ||
      (outline_has_body(error->place) && outline_has_body(error->noted)))
    return false;
  qualify(code, error->place, "__host__ __device__ ", source);
  qualify(code, error->noted, "__host__ __device__ ", source);
  return true;
}

// nvcc's headers bring in much of the C++ library, which is too slow to read unless it is missed.
static bool add_library(const ClangMessage *error, const char *code, Arguments *flags) {
  if (arguments_hold(flags, "functional") || !outline_find(code, "std") ||
      !clang_message_fits(error,
                          "no member named|no template named|no type named|unknown type name|"
                          "use of undeclared identifier|implicit instantiation of undefined"))
    return false;
  ADD_ARGUMENTS(flags, "-include", "functional");
  if (outline_find(code, "cooperative_groups") || outline_find(code, "cuda"))
    ADD_ARGUMENTS(flags, "-include", "chrono", "-include", "string");
  return true;
}

bool rewrite_for_clang(const char *log, const char *name, Text *source, Arguments *flags,
                       bool is_relocatable) {
  char *code = outline_code(text_string(source));
  ClangLog reader = {log, name, .code = code};
  bool changed = false;
  for (ClangMessage message; !changed && clang_log_next(&reader, &message);) {
    if (!message.is_error) continue;
    for (size_t i = 0; i < LENGTH(rewrites) && !changed; i++)
      changed = apply(&rewrites[i], &message, code, source);
    changed = changed || (is_relocatable && apply(&child_launch, &message, code, source)) ||
              join_qualifiers(&message, code, source) || add_library(&message, code, flags);
  }
  free(code);
  return changed;
}
