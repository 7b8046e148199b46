/** @file
 * Runs build commands in a scratch folder, and caches that folder by a hash of all that went in:
 * the commands, the programs that run them, the inputs and the headers that were included.
 */
#ifndef GRADER_TOOLCHAIN_RECIPE_H
#define GRADER_TOOLCHAIN_RECIPE_H

#include "grader/support/arguments.h"
#include "grader/support/background.h"
#include "grader/support/files.h"

/** A compiler that writes its -MMD list under this name has its headers tracked. */
#define RECIPE_HEADER_LIST "headers.d"

/** How to make something. Start from all zeros. */
typedef struct {
  Arguments commands[24];
  size_t command_count;
  Arguments links;  /**< name, target, name, target… */
  Arguments inputs; /**< files whose contents count */
  Path copy_name;
  Text copy;
  bool confined; /**< it handles a stranger's code: it runs in the sandbox, and is never cached */
  bool afresh;   /**< it is run even if its result is in the cache */
} Recipe;

/** What came of a recipe. */
typedef struct {
  Path path;       /**< of the file that was asked for */
  Text log;        /**< what the commands printed; the caller releases it */
  Problem problem; /**< why it failed */
} Product;

/** Begins another command, and hands back its arguments to be added to. */
Arguments *recipe_command(Recipe *recipe, const char *program);

/** Makes a folder or a file visible in the scratch folder. The cache goes by its path alone. */
void recipe_link(Recipe *recipe, const char *name, const char *target);

/** Makes a file visible in the scratch folder. Its contents count. */
void recipe_input(Recipe *recipe, const char *name, const char *target);

/** Runs the recipe, unless its result is in the cache, and releases it.
 * @param wanted the name of the file that it makes
 * @return STATUS_FAILED if a command refused its input, STATUS_FAULT if the machine is at fault */
Status recipe_make(Recipe *recipe, const char *wanted, Product *product);

/** Has all later recipes run even if their results are in the cache, or ends that. The cache does
 * not know of the system's headers and libraries, so a hit shows nothing about them. */
void recipe_distrust_cache(bool distrust);

/** Begins recipe_make() beside the caller's own work. recipe_finish() must follow. */
Background recipe_start(Recipe *recipe, const char *wanted);

/** Waits for a recipe that was begun. @return as recipe_make() */
Status recipe_finish(Background pending, Product *product);

/** Releases a recipe that will not be made. */
void recipe_free(Recipe *recipe);

#endif
