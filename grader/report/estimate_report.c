#include "grader/report/estimate_report.h"

#include "grader/estimate/causes.h"
#include "grader/report/findings.h"

#include <math.h>

/** Answers that are as fast as the solution are estimated below this. */
static const double SURELY_SLOWER = 1.5;

bool estimate_is_too_slow(const Estimate *estimate, double pass_line) {
  return estimate_ratio(estimate) > fmax(pass_line, SURELY_SLOWER);
}

Digits about(double ratio) {
  double unit = pow(10, floor(log10(ratio)) - 1);
  return rounded(unit * round(ratio / unit));
}

// Names begin with letters that are spelt out, as in RTX, or with a word, as in Tesla.
Phrase card_with_article(const char *name) {
  bool is_word = name[0] && name[1] >= 'a' && name[1] <= 'z';
  return phrase("%s %s", strchr(is_word ? "AEIOU" : "AEFHILMNORSX", name[0]) ? "an" : "a", name);
}

Digits time_words(double seconds) {
  Digits words;
  SET_TEXT(words.text,
           seconds < 1e-7     ? "%.6f ms"
           : seconds < 0.9995 ? "%.3g ms"
                              : "%.3g s",
           seconds < 0.9995 ? 1e3 * seconds : seconds);
  return words;
}

void print_estimate(FILE *out, const Estimate *estimate, double pass_line) {
  double ratio = estimate_ratio(estimate);
  if (estimate->seconds > 0) {
    char line[400];
    SET_TEXT(line, "Estimate for the %s: %s", estimate->card, time_words(estimate->seconds).text);
    if (strcmp(about(fmax(ratio, 1e-9)).text, "1") == 0)
      ADD_TEXT(line, ", which is about the solution's %s",
               time_words(estimate->solution_seconds).text);
    else if (ratio > 0)
      ADD_TEXT(line, ", which is %s times the solution's %s", about(ratio).text,
               time_words(estimate->solution_seconds).text);
    if (estimate->case_label[0]) ADD_TEXT(line, " (%s)", estimate->case_label);
    if (ratio > pass_line && !estimate_is_too_slow(estimate, pass_line))
      ADD_TEXT(line, ". On a GPU %g passes, so that may be too slow", pass_line);
    print_paragraph(out, "%s.", line);
  }
  if (estimate->problem.text[0])
    print_paragraph(out, "%s: %s.",
                    estimate->seconds > 0 ? "It cannot be compared"
                                          : "There is no estimate of its time",
                    estimate->problem.text);
}

static void print_cause(FILE *out, const Estimate *estimate, const SpeedCause *cause,
                        const char *source) {
  // In a whole program, a kernel's cause is judged against the kernels alone.
  bool is_of_kernels = !(estimate->solution_seconds > 0) && cause->kind < COST_LAUNCHES;
  double whole = is_of_kernels ? 0 : estimate->seconds;
  for (size_t i = 0; is_of_kernels && i < estimate->kernel_count; i++)
    whole += estimate->kernels[i].seconds;
  print_paragraph(out, "%s: %s: about %.2g%% of the %stime", cost_kind_name(cause->kind),
                  cause->message, fmin(100 * cause->seconds / whole, 99),
                  is_of_kernels ? "kernels' " : "");
  print_source_line(out, source, cause->file, cause->line);
  print_paragraph(out, "%s", cause->next_step);
}

void print_causes(FILE *out, const Estimate *estimate, const char *source) {
  for (size_t i = 0; i < estimate->cause_count; i++)
    print_cause(out, estimate, &estimate->causes[i], source);
}

void print_kernel_use(FILE *out, const Estimate *estimate) {
  for (const KernelUse *kernel = estimate->kernels;
       kernel < estimate->kernels + estimate->kernel_count; kernel++)
    print_paragraph(out,
                    "%s: an estimated %s; %s%u registers a thread, %s bytes of shared memory for a "
                    "block of %u; "
                    "occupancy at most %.0f%%",
                    kernel->name, time_words(kernel->seconds).text,
                    kernel->registers_are_counted ? "" : "about ", kernel->registers,
                    grouped(kernel->shared_bytes).text, kernel->threads, 100 * kernel->occupancy);
}

void print_program_estimate(FILE *out, const Estimate *estimate, const Arguments *sources) {
  if (!(estimate->seconds > 0)) return;
  fputc('\n', out);
  print_paragraph(out,
                  "Estimate for the %s: %s in CUDA's calls and kernels%s%s. The host's own work "
                  "and CUDA's start come on top.",
                  estimate->card, time_words(estimate->seconds).text,
                  estimate->case_label[0] ? ", for " : "", estimate->case_label);
  print_kernel_use(out, estimate);
  for (const SpeedCause *cause = estimate->causes; cause < estimate->causes + estimate->cause_count;
       cause++) {
    // The files of a program need not lie in one folder.
    size_t file = sources->count - 1;
    while (file > 0 && strcmp(path_name(sources->items[file]), cause->file) != 0) file--;
    print_cause(out, estimate, cause, sources->items[file]);
  }
}

static void write_causes(Json *json, const Estimate *estimate, const char *source) {
  json_open(json, "causes", '[');
  for (const SpeedCause *cause = estimate->causes; cause < estimate->causes + estimate->cause_count;
       cause++) {
    json_open(json, NULL, '{');
    json_string(json, "kind", cost_kind_name(cause->kind));
    json_string(json, "file", reported_file(cause->file, source));
    json_integer(json, "line", (uint64_t)cause->line);
    json_real(json, "ms", 1e3 * cause->seconds);
    json_string(json, "message", cause->message);
    json_string(json, "next_step", cause->next_step);
    json_close(json, '}');
  }
  json_close(json, ']');
}

void json_estimate(Json *json, const Estimate *estimate, const char *source) {
  if (!(estimate->seconds > 0)) return;
  json_open(json, "estimate", '{');
  if (estimate_ratio(estimate) > 0) json_real(json, "ratio", estimate_ratio(estimate));
  json_real(json, "ms", 1e3 * estimate->seconds);
  if (estimate_ratio(estimate) > 0)
    json_real(json, "solution_ms", 1e3 * estimate->solution_seconds);
  json_string(json, "card", estimate->card);
  write_causes(json, estimate, source);
  json_open(json, "kernels", '[');
  for (const KernelUse *kernel = estimate->kernels;
       kernel < estimate->kernels + estimate->kernel_count; kernel++) {
    json_open(json, NULL, '{');
    json_string(json, "name", kernel->name);
    json_real(json, "ms", 1e3 * kernel->seconds);
    json_integer(json, "threads", kernel->threads);
    json_integer(json, "registers", kernel->registers);
    json_integer(json, "shared_bytes", kernel->shared_bytes);
    json_real(json, "occupancy", kernel->occupancy);
    json_close(json, '}');
  }
  json_close(json, ']');
  json_close(json, '}');
}
