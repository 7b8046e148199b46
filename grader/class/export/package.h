/** @file
 * Writes files into a folder, a zip or a tar.gz.
 */
#ifndef GRADER_CLASS_EXPORT_PACKAGE_H
#define GRADER_CLASS_EXPORT_PACKAGE_H

#include "grader/support/arguments.h"
#include "grader/support/files.h"

/** After a failure, adding does nothing, and package_close() reports it. */
typedef struct {
  Path path, draft;
  struct archive *archive; /**< NULL for a folder */
  const Arguments *kept; /**< if set, Markdown that is copied links only to these resolved paths */
  Problem problem;
} Package;

/** Starts one, of the kind that its ending says. package_close() must follow. */
void package_open(Package *package, const char *path, bool always_zip);

/** Adds a file from memory. */
void package_add(Package *package, const char *name, const void *data, size_t bytes,
                 bool executable);

/** Adds a file or a whole folder from disk. */
void package_copy(Package *package, const char *name, const char *from);

/** Puts it in place, whole or not at all. */
bool package_close(Package *package, Problem *problem);

#endif
