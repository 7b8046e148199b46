#include "grader/toolchain/recipe.h"

#include "common/fnv.h"
#include "grader/support/course.h"
#include "grader/support/process.h"
#include "grader/support/sandbox.h"

#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { MAX_INPUT_BYTES = 256 << 20, KEPT_SECONDS = 7 * 24 * 3600 };

typedef uint64_t Hash;

// The length keeps "ab", "c" apart from "a", "bc".
static void hash_bytes(Hash *hash, const void *data, size_t bytes) {
  *hash = fnv_add(fnv_add(*hash, data, bytes), &bytes, sizeof bytes);
}

static void hash_list(Hash *hash, const Arguments *list) {
  for (size_t i = 0; i < list->count; i++) hash_bytes(hash, list->items[i], strlen(list->items[i]));
}

static void hash_contents(Hash *hash, const char *path) {
  Text text = {0};
  Problem ignored; // A file that has gone changes the hash, and the rebuild names it.
  read_file(path, MAX_INPUT_BYTES, &text, &ignored);
  hash_bytes(hash, text.data, text.length);
  text_free(&text);
}

static void hash_program(Hash *hash, const char *name) {
  struct stat status = {0};
  stat(find_program(name).text, &status);
  Path identity = path_of("%lld %lld", (long long)status.st_size, (long long)status.st_mtime);
  hash_bytes(hash, identity.text, strlen(identity.text));
}

static Hash hash_recipe(const Recipe *recipe) {
  Hash hash = FNV_START;
  for (size_t i = 0; i < recipe->command_count; i++) {
    hash_list(&hash, &recipe->commands[i]);
    hash_program(&hash, recipe->commands[i].items[0]);
  }
  hash_list(&hash, &recipe->links);
  for (size_t i = 0; i < recipe->inputs.count; i++) hash_contents(&hash, recipe->inputs.items[i]);
  hash_bytes(&hash, recipe->copy.data, recipe->copy.length);
  return hash;
}

static Path cache_folder(void) {
  return path_of("%s/build/cache", course_workspace());
}

static Path cache_entry(Hash hash, const char *ending) {
  return path_of("%s/%016" PRIx64 "%s", cache_folder().text, hash, ending);
}

// `headers` holds paths, each ended by a zero byte.
static Path result_folder(Hash hash, const Text *headers) {
  for (size_t at = 0; at < headers->length; at += strlen(headers->data + at) + 1)
    hash_contents(&hash, headers->data + at);
  return cache_entry(hash, "");
}

// Reads the words of a make rule, and keeps those that name a file outside the scratch folder.
static void list_headers(const char *scratch, Text *headers) {
  Text rule = {0};
  Problem ignored; // A link step has no list.
  read_file(path_of("%s/" RECIPE_HEADER_LIST, scratch).text, MAX_INPUT_BYTES, &rule, &ignored);
  for (const char *next = text_string(&rule); *next; next += *next != '\0') {
    Path word = {{0}};
    for (; *next && !strchr(" \n", *next); next++) {
      if (next[0] == '\\' && next[1] && strchr(" #", next[1])) next++;
      ADD_TEXT(word.text, "%c", *next);
    }
    Path file = path_resolved(path_of("%s/%s", word.text[0] == '/' ? "" : scratch, word.text).text);
    if (is_file(file.text) && !starts_with(file.text, path_resolved(scratch).text))
      text_add(headers, file.text, strlen(file.text) + 1);
  }
  text_free(&rule);
}

// Every edit leaves a program behind, so whatever has not been used for a week goes.
static void prune_cache(void) {
  static bool pruned;
  DIR *folder = pruned ? NULL : opendir(cache_folder().text);
  if (!folder) return;
  pruned = true;
  for (const struct dirent *entry; (entry = readdir(folder));) {
    Path path = path_of("%s/%s", cache_folder().text, entry->d_name);
    struct stat status;
    if (entry->d_name[0] != '.' && lstat(path.text, &status) == 0 &&
        status.st_mtime < time(NULL) - KEPT_SECONDS)
      remove_tree(path.text);
  }
  closedir(folder);
}

// The sandbox does not show the cache, so there an input is a copy.
static bool place(const Recipe *recipe, const char *target, const char *link, Problem *problem) {
  if (!recipe->confined || !is_file(target))
    return symlink(target, link) == 0 ||
           fail(problem, "cannot make the link %s: %s", link, strerror(errno));
  Text contents = {0};
  bool copied = read_file(target, MAX_INPUT_BYTES, &contents, problem) &&
                write_file(link, contents.data, contents.length, problem);
  text_free(&contents);
  return copied;
}

static Status run_commands(const Recipe *recipe, const char *scratch, Product *product) {
  for (size_t i = 0; i < recipe->links.count; i += 2)
    if (!place(recipe, recipe->links.items[i + 1],
               path_of("%s/%s", scratch, recipe->links.items[i]).text, &product->problem))
      return STATUS_FAULT;
  if (recipe->copy_name.text[0] &&
      !write_file(path_of("%s/%s", scratch, recipe->copy_name.text).text, recipe->copy.data,
                  recipe->copy.length, &product->problem))
    return STATUS_FAULT;
  Status status = STATUS_OK;
  if (recipe->confined) sandbox_lend(scratch, true);
  for (size_t i = 0; i < recipe->command_count && status == STATUS_OK; i++)
    status = run_tool(&recipe->commands[i], scratch, &product->log, &product->problem);
  if (recipe->confined) sandbox_lend(scratch, false);
  return status;
}

static Status make_confined(const Recipe *recipe, Path *result, Product *product) {
  return make_new_folder(sandbox_folder(), result, &product->problem)
             ? run_commands(recipe, result->text, product)
             : STATUS_FAULT;
}

static Status make_afresh(const Recipe *recipe, Hash hash, Path *result, Product *product) {
  prune_cache();
  Path scratch;
  if (!make_new_folder(cache_folder().text, &scratch, &product->problem)) return STATUS_FAULT;
  Status status = run_commands(recipe, scratch.text, product);
  if (status == STATUS_OK && !write_file(path_of("%s/log", scratch.text).text, product->log.data,
                                         product->log.length, &product->problem))
    status = STATUS_FAULT;
  if (status == STATUS_OK) {
    Text headers = {0};
    list_headers(scratch.text, &headers);
    for (size_t i = 0; i < recipe->links.count; i += 2)
      unlink(path_of("%s/%s", scratch.text, recipe->links.items[i]).text);
    *result = result_folder(hash, &headers);
    // If the rename fails, another check has made the same thing in the meantime.
    rename(scratch.text, result->text);
    if (!write_file(cache_entry(hash, ".headers").text, headers.data, headers.length,
                    &product->problem))
      status = STATUS_FAULT;
    text_free(&headers);
  }
  remove_tree(scratch.text);
  return status;
}

static bool find_cached(Hash hash, const char *wanted, Path *result, Text *log) {
  Path list = cache_entry(hash, ".headers");
  Text headers = {0};
  Problem ignored;
  bool listed = read_file(list.text, MAX_INPUT_BYTES, &headers, &ignored);
  *result = result_folder(hash, &headers);
  text_free(&headers);
  if (!listed) return false;
  if (!is_file(path_of("%s/%s", result->text, wanted).text)) return false;
  read_file(path_of("%s/log", result->text).text, MAX_INPUT_BYTES, log, &ignored);
  utimensat(AT_FDCWD, list.text, NULL, 0);
  utimensat(AT_FDCWD, result->text, NULL, 0);
  return true;
}

static bool all_afresh;

void recipe_distrust_cache(bool distrust) {
  all_afresh = distrust;
}

Status recipe_make(Recipe *recipe, const char *wanted, Product *product) {
  recipe_link(recipe, "course", course_root());
  Path result = {{0}};
  text_free(&product->log);
  Hash hash = recipe->confined ? 0 : hash_recipe(recipe);
  Status status = STATUS_OK;
  if (recipe->confined)
    status = make_confined(recipe, &result, product);
  else if (recipe->afresh || all_afresh || !find_cached(hash, wanted, &result, &product->log))
    status = make_afresh(recipe, hash, &result, product);
  product->path = path_of("%s/%s", result.text, wanted);
  recipe_free(recipe);
  return status;
}

typedef struct {
  Recipe *recipe;
  const char *wanted;
} Order;

/** The product's log follows this in a reply. */
typedef struct {
  Status status;
  Product product;
} Delivery;

static void make_and_reply(void *context, Text *reply) {
  const Order *order = context;
  Delivery delivery = {0};
  delivery.status = recipe_make(order->recipe, order->wanted, &delivery.product);
  text_add(reply, (const char *)&delivery, sizeof delivery);
  text_add(reply, text_string(&delivery.product.log), delivery.product.log.length);
}

Background recipe_start(Recipe *recipe, const char *wanted) {
  Background pending = background_start(make_and_reply, &(Order){recipe, wanted});
  recipe_free(recipe);
  return pending;
}

Status recipe_finish(Background pending, Product *product) {
  Delivery delivery = {.status = STATUS_FAULT};
  fail(&delivery.product.problem, "a compiler could not be started, or was stopped from outside");
  Text reply = {0}, log = {0};
  if (background_finish(pending, &reply) && reply.length >= sizeof delivery) {
    memcpy(&delivery, reply.data, sizeof delivery);
    text_add(&log, reply.data + sizeof delivery, reply.length - sizeof delivery);
  }
  text_free(&product->log);
  *product = delivery.product;
  product->log = log;
  text_free(&reply);
  return delivery.status;
}

Arguments *recipe_command(Recipe *recipe, const char *program) {
  assert(recipe->command_count < LENGTH(recipe->commands));
  Arguments *command = &recipe->commands[recipe->command_count++];
  ADD_ARGUMENTS(command, program);
  return command;
}

void recipe_link(Recipe *recipe, const char *name, const char *target) {
  ADD_ARGUMENTS(&recipe->links, name, target);
}

void recipe_input(Recipe *recipe, const char *name, const char *target) {
  ADD_ARGUMENTS(&recipe->links, name, target);
  ADD_ARGUMENTS(&recipe->inputs, target);
}

void recipe_free(Recipe *recipe) {
  for (size_t i = 0; i < recipe->command_count; i++) arguments_free(&recipe->commands[i]);
  arguments_free(&recipe->links);
  arguments_free(&recipe->inputs);
  text_free(&recipe->copy);
  recipe->command_count = 0;
}
