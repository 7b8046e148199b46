#include "grader/class/export/links.h"

#include "grader/support/files.h"

#include <string.h>

static bool is_lost(const char *page_path, const char *address, const Arguments *kept) {
  int length = (int)strcspn(address, "#)");
  Path target =
      path_resolved(path_of("%s/%.*s", path_folder(page_path).text, length, address).text);
  if (!target.text[0]) return false;
  for (size_t i = 0; i < kept->count; i++)
    if (path_lies_in(target.text, kept->items[i]) || path_lies_in(kept->items[i], target.text))
      return false;
  return true;
}

void drop_lost_links(Text *page, const char *path, const Arguments *kept) {
  Text mended = {0};
  const char *done = text_string(page);
  for (const char *open = done; (open = strchr(open, '[')); open++) {
    const char *close = open + 1 + strcspn(open + 1, "[]");
    const char *end = starts_with(close, "](") ? strchr(close, ')') : NULL;
    if (!end || !is_lost(path, close + 2, kept)) continue;
    text_add(&mended, done, (size_t)(open - done));
    text_add(&mended, open + 1, (size_t)(close - open - 1));
    done = end + 1;
    open = end;
  }
  text_add(&mended, done, strlen(done));
  text_free(page);
  *page = mended;
}
