/** @file
 * Keeps an export's pages free of links to what it leaves out.
 */
#ifndef GRADER_CLASS_EXPORT_LINKS_H
#define GRADER_CLASS_EXPORT_LINKS_H

#include "grader/support/arguments.h"

/** In @p page, the Markdown read from @p path, a link becomes its words alone if it leads to
 * something that exists, and is not among the @p kept files and folders, as path_resolved() gives
 * them. */
void drop_lost_links(Text *page, const char *path, const Arguments *kept);

#endif
