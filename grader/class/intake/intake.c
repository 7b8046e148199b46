#include "grader/class/intake/intake.h"

#include "grader/class/intake/hand_in.h"
#include "grader/class/store/result.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  Syllabus syllabus;
  HandIn *hand_ins;
  size_t count;
  const char *only_student, *out;
  Path wrapper; // the one folder around everything, with its slash; or empty
  bool several_tops, holds_lms_names;
  Problem fault;
} Download;

static bool look_for_wrapper(const Item *item, void *context) {
  Download *download = context;
  const char *path = item->path.text, *rest = strchr(path, '/');
  if (is_clutter(path)) return true;
  if (!download->wrapper.text[0] && rest)
    download->wrapper = path_of("%.*s", (int)(rest + 1 - path), path);
  download->several_tops = !rest || !starts_with(path, download->wrapper.text);
  Owner owner;
  if (rest && owner_of(rest + 1, &owner) && owner.student.origin != FROM_FOLDER)
    download->holds_lms_names = true;
  return !download->several_tops;
}

// One folder at the top may also be a class of one.
static bool find_wrapper(const char *submissions, Download *download, Problem *problem) {
  if (!walk_path(submissions, look_for_wrapper, download, problem)) return false;
  const char *wrapper = download->wrapper.text, *name = path_name(submissions);
  Owner owner;
  bool is_namesake = is_file(submissions) &&
                     !strcmp(wrapper, path_of("%.*s/", (int)strcspn(name, "."), name).text);
  if (download->several_tops || !owner_of(wrapper, &owner) || owner.student.origin != FROM_FOLDER ||
      !(download->holds_lms_names || is_namesake || strcasecmp(wrapper, "submissions/") == 0))
    download->wrapper.text[0] = '\0';
  return true;
}

static HandIn *hand_in_of(Download *download, const Student *student) {
  for (HandIn *known = download->hand_ins + download->count; known-- > download->hand_ins;) {
    if (strcmp(known->student.key, student->key) != 0) continue;
    known->student.late |= student->late;
    return known;
  }
  if (download->count == MAX_STUDENTS) return NULL;
  HandIn *added = &download->hand_ins[download->count++];
  added->student = *student;
  added->student.empty = true;
  return added;
}

static bool take_item(const Item *item, void *context) {
  Download *download = context;
  if (is_clutter(item->path.text) || strlen(item->path.text) <= strlen(download->wrapper.text))
    return true;
  Path real = path_resolved(item->on_disk ? item->on_disk : "");
  if (path_lies_in(real.text, download->out) && item->kind != ITEM_OTHER) return true;
  Path path = path_of("%s", item->path.text + strlen(download->wrapper.text));
  if (download->only_student) path = path_of("%s/%s", download->only_student, item->path.text);
  Owner owner;
  if (!owner_of(path.text, &owner) &&
      !(item->kind == ITEM_OTHER && owner_of(path_of("%s/", path.text).text, &owner))) {
    fprintf(stderr, "gpucourse: %s is no student's, and is left out\n", path.text);
    return true;
  }
  HandIn *hand_in = hand_in_of(download, &owner.student);
  if (!hand_in)
    return fail(&download->fault, "there are more than the limit of %d students", MAX_STUDENTS);
  return hand_in_take(hand_in, &download->syllabus, &owner, item, &download->fault);
}

static bool choose_exercises(const Download *download, const Arguments *named, Classroom *classroom,
                             Problem *problem) {
  Arguments names = {0};
  arguments_append(&names, named);
  for (size_t e = 0; named->count == 0 && e < download->syllabus.count; e++) {
    bool worked_on = false;
    for (size_t s = 0; s < download->count; s++) {
      const Pick *pick = download->hand_ins[s].picks[e];
      worked_on |= pick && pick->file[0] && !pick->untouched;
    }
    if (worked_on) ADD_ARGUMENTS(&names, download->syllabus.items[e].name);
  }
  bool chosen =
      names.count > 0
          ? catalogue_load(&names, &classroom->catalogue, problem)
          : fail(problem,
                 "nobody has handed in an answer to any exercise: name them with --exercises");
  arguments_free(&names);
  return chosen;
}

static void describe(const HandIn *hand_in, const Pick *pick, const char *own_name,
                     StoredResult *result) {
  bool found = pick && pick->file[0], worked_on = found && !pick->untouched;
  bool in_doubt = hand_in->unreadable || (pick && pick->trouble[0] && (pick->doubtful || !found));
  result->state = worked_on  ? RESULT_PENDING
                  : in_doubt ? RESULT_UNREADABLE
                  : found    ? RESULT_UNTOUCHED
                             : RESULT_MISSING;
  if (result->state == RESULT_MISSING) notes_add(result->notes, "no file");
  if (result->state == RESULT_UNTOUCHED) notes_add(result->notes, "the skeleton is unchanged");
  if (pick && (pick->doubtful || !found)) notes_add(result->notes, "%s", pick->trouble);
  if (!found) return;
  SET_TEXT(result->file, "%s", pick->file);
  SET_TEXT(result->source_hash, "%s", pick->hash.text);
  if (pick->rivals[0])
    notes_add(result->notes, "more than one candidate: used %s, and not %s", pick->file,
              pick->rivals);
  else if (worked_on && strcmp(path_name(pick->file), own_name) != 0)
    notes_add(result->notes, "used %s", pick->file);
}

// The result goes first. Until its source follows, the two hashes differ, and nothing is graded.
static bool store(const Download *download, const HandIn *hand_in, const Classroom *classroom,
                  const Entry *entry, Problem *problem) {
  size_t exercise = 0;
  while (strcmp(download->syllabus.items[exercise].name, entry->name) != 0) exercise++;
  const Student *student = &hand_in->student;
  Path kept = result_source_path(classroom, student, entry);
  StoredResult fresh = {0}, old;
  describe(hand_in, hand_in->picks[exercise], path_name(kept.text), &fresh);
  bool stored = result_read(classroom, student, entry, &old, problem);
  bool is_same = old.state == RESULT_GRADED && fresh.state == RESULT_PENDING &&
                 !strcmp(old.source_hash, fresh.source_hash);
  SET_TEXT(old.file, "%s", fresh.file);
  SET_TEXT(old.notes, "%s", fresh.notes);
  stored = stored && result_write(classroom, student, entry, is_same ? &old : &fresh, problem);
  result_free(&old);
  return stored &&
         (!fresh.file[0] ||
          rename(staged_path(&download->syllabus, student, exercise).text, kept.text) == 0 ||
          fail(problem, "cannot write %s", kept.text));
}

static int by_id(const void *first, const void *second) {
  const Student *a = first, *b = second;
  int ids = strverscmp(a->id, b->id);
  return ids ? ids : strcmp(a->key, b->key);
}

// An earlier student has no file for an exercise that has been added since.
static bool keep_earlier(const Classroom *classroom, Student *student, Problem *problem) {
  notes_add(student->notes, "from an earlier download");
  for (size_t e = 0; e < classroom->catalogue.count; e++) {
    const Entry *entry = &classroom->catalogue.entries[e];
    if (!is_file(result_path(classroom, student, entry).text) &&
        !result_write(classroom, student, entry,
                      &(StoredResult){RESULT_UNREADABLE, .notes = "not in the latest download"},
                      problem))
      return false;
  }
  return true;
}

static bool enrol(const Download *download, Classroom *classroom, Problem *problem) {
  Student *students = allocate((download->count + classroom->student_count + 1) * sizeof *students);
  size_t count = 0;
  bool stored = true;
  for (const HandIn *hand_in = download->hand_ins; count < download->count; hand_in++) {
    students[count++] = hand_in->student;
    for (size_t e = 0; stored && e < classroom->catalogue.count; e++)
      stored = store(download, hand_in, classroom, &classroom->catalogue.entries[e], problem);
  }
  for (size_t s = 0; stored && s < classroom->student_count; s++) {
    size_t now = 0;
    while (now < download->count && strcmp(students[now].key, classroom->students[s].key) != 0)
      now++;
    if (now < download->count) continue;
    students[count] = classroom->students[s];
    stored = keep_earlier(classroom, &students[count++], problem);
  }
  qsort(students, count, sizeof *students, by_id);
  free(classroom->students);
  classroom->students = students;
  classroom->student_count = count;
  return stored && classroom_write(classroom, problem);
}

static bool read_download(const char *submissions, Download *download, Problem *problem) {
  if (download->only_student)
    take_item(&(Item){path_of("./"), ITEM_FOLDER, .passing_bytes = 0}, download);
  if (!(download->only_student || find_wrapper(submissions, download, problem)) ||
      !walk_path(submissions, take_item, download, problem))
    return false;
  if (download->fault.text[0]) return fail(problem, "%s", download->fault.text);
  return download->count > 0 || fail(problem, "%s has no student's work", submissions);
}

bool intake(const char *submissions, const Arguments *exercises, const char *only_student,
            Classroom *classroom, Problem *problem) {
  Download *download = allocate(sizeof *download);
  download->hand_ins = allocate(MAX_STUDENTS * sizeof(HandIn));
  download->only_student = only_student;
  download->out = classroom->out.text;
  Syllabus *syllabus = &download->syllabus;
  syllabus->staging = path_of("%s/intake", classroom->out.text);
  bool taken = make_folders(syllabus->staging.text, problem) && syllabus_load(syllabus, problem) &&
               read_download(submissions, download, problem) &&
               choose_exercises(download, exercises, classroom, problem) &&
               enrol(download, classroom, problem);
  remove_tree(syllabus->staging.text);
  for (size_t e = 0; e < syllabus->count; e++) {
    text_free(&syllabus->items[e].skeleton);
    for (size_t s = 0; s < download->count; s++) free(download->hand_ins[s].picks[e]);
  }
  free(download->hand_ins);
  free(download);
  return taken;
}
