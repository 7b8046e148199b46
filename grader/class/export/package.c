#include "grader/class/export/package.h"

#include "grader/class/export/links.h"

#include <archive.h>
#include <archive_entry.h>
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static void insist(Package *package, bool done) {
  const char *words = package->archive ? archive_error_string(package->archive) : NULL;
  if (!done && !package->problem.text[0])
    fail(&package->problem, "cannot write %s: %s", package->path.text,
         words ? words : strerror(errno));
}

void package_open(Package *package, const char *path, bool always_zip) {
  int length = (int)strlen(path);
  while (length > 1 && path[length - 1] == '/') length--;
  *package = (Package){path_of("%.*s", length, path),
                       .draft = path_of("%.*s.%d.part", length, path, (int)getpid())};
  bool is_zip = always_zip || ends_with(path, ".zip");
  if (!is_zip && !ends_with(path, ".tar.gz") && !ends_with(path, ".tgz")) {
    insist(package, mkdir(package->draft.text, 0777) == 0);
    return;
  }
  struct archive *archive = package->archive = archive_write_new();
  if (is_zip) archive_write_set_format_zip(archive);
  if (!is_zip) archive_write_set_format_pax_restricted(archive);
  if (!is_zip) archive_write_add_filter_gzip(archive);
  insist(package, archive_write_open_filename(archive, package->draft.text) == ARCHIVE_OK);
}

void package_add(Package *package, const char *name, const void *data, size_t bytes,
                 bool executable) {
  if (package->problem.text[0]) return;
  if (!package->archive) {
    Path path = path_of("%s/%s", package->draft.text, name);
    if (make_folders(path_folder(path.text).text, &package->problem) &&
        write_file(path.text, data, bytes, &package->problem))
      insist(package, !executable || chmod(path.text, 0755) == 0);
    return;
  }
  struct archive_entry *entry = archive_entry_new();
  archive_entry_set_pathname(entry, name);
  archive_entry_set_mode(entry, AE_IFREG | (executable ? 0755 : 0644));
  archive_entry_set_size(entry, (la_int64_t)bytes);
  // A zip's times have no zone, and make mistrusts files from the future.
  archive_entry_set_mtime(entry, time(NULL) - 24 * 3600, 0);
  insist(package, archive_write_header(package->archive, entry) >= ARCHIVE_WARN &&
                      archive_write_data(package->archive, data, bytes) == (la_ssize_t)bytes);
  archive_entry_free(entry);
}

void package_copy(Package *package, const char *name, const char *from) {
  Text contents = {0};
  if (is_file(from) && !package->problem.text[0] &&
      read_file(from, 1 << 28, &contents, &package->problem)) {
    if (package->kept && ends_with(from, ".md")) drop_lost_links(&contents, from, package->kept);
    package_add(package, name, text_string(&contents), contents.length, access(from, X_OK) == 0);
  }
  text_free(&contents);
  struct dirent **entries;
  int count = scandir(from, &entries, NULL, alphasort);
  for (int i = 0; i < count; free(entries[i++]))
    if (entries[i]->d_name[0] != '.')
      package_copy(package, path_of("%s/%s", name, entries[i]->d_name).text,
                   path_of("%s/%s", from, entries[i]->d_name).text);
  if (count >= 0) free(entries);
}

bool package_close(Package *package, Problem *problem) {
  if (package->archive) {
    insist(package, archive_write_close(package->archive) == ARCHIVE_OK);
    archive_write_free(package->archive);
    package->archive = NULL;
  }
  // This refuses to replace a folder that has anything in it.
  if (!package->problem.text[0])
    insist(package, rename(package->draft.text, package->path.text) == 0);
  remove_tree(package->draft.text);
  *problem = package->problem;
  return !problem->text[0];
}
