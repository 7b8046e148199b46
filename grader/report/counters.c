#include "grader/report/counters.h"

#include "grader/report/findings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SHOWN_KERNELS = 40, SHOWN_OPERATIONS = 200, LONGEST_SHOWN_GAP_NS = 20000, BAR_WIDTH = 88 };

#define COUNTER(name, field)                                                                       \
  { name, offsetof(TraceCounts, field) }

static const struct {
  const char *name;
  size_t offset;
} counters[] = {
    COUNTER("global_load_sectors", global_load.sectors),
    COUNTER("global_store_sectors", global_store.sectors),
    COUNTER("shared_load_wavefronts", shared_load.wavefronts),
    COUNTER("shared_store_wavefronts", shared_store.wavefronts),
    COUNTER("global_load_requests", global_load.requests),
    COUNTER("global_store_requests", global_store.requests),
    COUNTER("global_load_useful_bytes", global_load.useful_bytes),
    COUNTER("global_store_useful_bytes", global_store.useful_bytes),
    COUNTER("shared_load_requests", shared_load.requests),
    COUNTER("shared_store_requests", shared_store.requests),
    COUNTER("global_atomics", global_atomic.operations),
    COUNTER("shared_atomics", shared_atomic.operations),
    COUNTER("constant_requests", constant_requests),
    COUNTER("texture_fetches", texture_fetches),
    COUNTER("warp_instructions", warp_instructions),
    COUNTER("thread_instructions", thread_instructions),
    COUNTER("matrix_multiply_adds", matrix_multiply_adds),
    COUNTER("branches", branches),
    COUNTER("divergent_branches", divergent_branches),
    COUNTER("barriers", barriers),
};

static const char *const operation_names[OPERATION_TYPE_COUNT] = {
    [OPERATION_KERNEL] = "kernel",           [OPERATION_UPLOAD] = "upload",
    [OPERATION_DOWNLOAD] = "download",       [OPERATION_DEVICE_COPY] = "device-copy",
    [OPERATION_HOST_COPY] = "host-copy",     [OPERATION_MEMSET] = "memset",
    [OPERATION_PREFETCH] = "prefetch",       [OPERATION_CALLBACK] = "callback",
    [OPERATION_ALLOCATE] = "allocate",       [OPERATION_FREE] = "free",
    [OPERATION_HOST_WAIT] = "host-wait",     [OPERATION_EVENT] = "event",
    [OPERATION_GRAPH_LAUNCH] = "graph",      [OPERATION_INSTANTIATE] = "instantiate",
    [OPERATION_HOST_FAULTS] = "host-faults", [OPERATION_ELAPSED_TIME] = "event-time",
};

static const char *const order_names[ORDER_COUNT] = {"none", "stream", "event", "host-wait",
                                                     "default-stream"};

static const char *operation_name(const TraceOperation *operation) {
  return operation_names[operation->type];
}

static int by_place(const void *first, const void *second) {
  const LineTotals *a = first, *b = second;
  int files = strcmp(a->total.file, b->total.file);
  return files ? files : (a->total.line > b->total.line) - (a->total.line < b->total.line);
}

// The caller releases the copy.
static LineTotals *sorted_lines(const Records *records) {
  LineTotals *lines = allocate(records->line_count * sizeof *lines);
  for (size_t i = 0; i < records->line_count; i++) lines[i] = records->lines[i];
  qsort(lines, records->line_count, sizeof *lines, by_place);
  return lines;
}

static void print_row(FILE *out, const char *label, const TraceCounts *counts) {
  char row[256];
  // A long name gets a line of its own, so that the table fits 80 columns.
  bool fits = strlen(label) <= 21;
  if (!fits) print_lines(out, "  ", label);
  SET_TEXT(row, "%-21s %9s %9s %9s %9s %8s %7s", fits ? label : "",
           grouped(counts->global_load.sectors).text, grouped(counts->global_store.sectors).text,
           grouped(counts->shared_load.wavefronts).text,
           grouped(counts->shared_store.wavefronts).text,
           grouped(counts->global_atomic.operations + counts->shared_atomic.operations).text,
           grouped(counts->divergent_branches).text);
  print_lines(out, "  ", row);
}

static bool is_worth_a_row(const TraceCounts *counts) {
  return counts->global_load.sectors || counts->global_store.sectors ||
         counts->shared_load.wavefronts || counts->shared_store.wavefronts ||
         counts->global_atomic.operations || counts->shared_atomic.operations ||
         counts->divergent_branches;
}

void print_counters(FILE *out, const Records *records, bool by_line) {
  if (records->kernel_count == 0) return;
  fprintf(out, "  %41s %19s %16s\n  %-21s %9s %9s %9s %9s %8s %7s\n", "global sectors",
          "shared wavefronts", "warps", "kernel (launches)", "load", "store", "load", "store",
          "atomics", "split");
  LineTotals *lines = sorted_lines(records);
  for (size_t kernel = 0; kernel < records->kernel_count && kernel < SHOWN_KERNELS; kernel++) {
    const KernelTotals *totals = &records->kernels[kernel];
    char label[TRACE_FILE_BYTES + 32];
    SET_TEXT(label, "%s (%s)", totals->total.kernel, grouped(totals->launches).text);
    print_row(out, label, &totals->total.counts);
    for (const LineTotals *line = lines; by_line && line < lines + records->line_count; line++) {
      if (line->kernel != kernel || !is_worth_a_row(&line->total.counts)) continue;
      SET_TEXT(label, "  %s:%u", line->total.file, line->total.line);
      print_row(out, label, &line->total.counts);
    }
  }
  free(lines);
  if (records->kernel_count > SHOWN_KERNELS)
    print_paragraph(out, "… and %zu more kernels, which --json lists.",
                    records->kernel_count - SHOWN_KERNELS);
}

static bool is_stream_work(const TraceOperation *operation) {
  return operation->type <= OPERATION_CALLBACK;
}

/** Where a time lies among the bars, which leave out the stretches in which the device is idle for
 * long, as during an allocation. */
static double bar_time(const TraceOperation *const *rows, size_t count, uint64_t ns) {
  double skipped = 0, busy_until = 0;
  for (size_t i = 0; i < count && rows[i]->start_ns <= ns; i++) {
    double gap = (double)rows[i]->start_ns - busy_until;
    skipped += i == 0 ? gap : fmax(gap - LONGEST_SHOWN_GAP_NS, 0);
    busy_until = fmax(busy_until, (double)rows[i]->end_ns);
  }
  return (double)ns - skipped;
}

static int by_start(const void *left, const void *right) {
  const TraceOperation *a = *(const TraceOperation *const *)left,
                       *b = *(const TraceOperation *const *)right;
  return a->start_ns != b->start_ns ? (a->start_ns < b->start_ns ? -1 : 1) : (a > b) - (a < b);
}

/** A row for each stream, in which each operation is drawn with the first letter of its kind. */
static void print_streams(FILE *out, const TraceOperation *const *rows, size_t count,
                          double width_ns) {
  for (size_t first = 0; first < count; first++) {
    size_t earlier = 0;
    while (rows[earlier]->stream != rows[first]->stream) earlier++;
    if (earlier < first) continue;
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '.', BAR_WIDTH);
    for (size_t i = first; i < count; i++) {
      if (rows[i]->stream != rows[first]->stream) continue;
      double start = bar_time(rows, count, rows[i]->start_ns) * BAR_WIDTH / width_ns;
      double end = bar_time(rows, count, rows[i]->end_ns) * BAR_WIDTH / width_ns;
      for (int cell = (int)fmin(round(start), BAR_WIDTH - 1);
           cell < fmin(fmax(round(end), round(start) + 1), BAR_WIDTH); cell++)
        bar[cell] = operation_name(rows[i])[0];
    }
    fprintf(out, "  %6u %s\n", rows[first]->stream, bar);
  }
}

void print_timeline(FILE *out, const Records *records) {
  const TraceOperation *rows[SHOWN_OPERATIONS];
  size_t count = 0, all = 0;
  for (size_t i = 0; i < records->operation_count; i++)
    if (is_stream_work(&records->operations[i]) && all++ < SHOWN_OPERATIONS)
      rows[count++] = &records->operations[i];
  qsort((void *)rows, count, sizeof(const TraceOperation *), by_start);
  double width_ns = 1;
  for (size_t i = 0; i < count; i++)
    width_ns = fmax(width_ns, bar_time(rows, count, rows[i]->end_ns));
  print_paragraph(
      out, "What overlaps, by the speed model's estimates. In each stream's row, u is an upload, k "
           "a kernel and d a download. The rows leave out allocation and other long pauses.");
  print_streams(out, rows, count, width_ns);
  fprintf(out, "  %6s %-11s %-24s %5s %10s %10s\n", "stream", "operation", "name", "line",
          "start us", "end us");
  for (size_t i = 0; i < count; i++) {
    const TraceOperation *operation = rows[i];
    char row[256];
    SET_TEXT(row, "%6u %-11s %-24.24s %5u %10.1f %10.1f", operation->stream,
             operation_name(operation), operation->name, operation->place.line,
             1e-3 * operation->start_ns, 1e-3 * operation->end_ns);
    print_lines(out, "  ", row);
  }
  if (count < all) print_paragraph(out, "… and %zu more, which --json lists.", all - count);
}

static void write_counts(Json *json, const TraceCounts *counts) {
  for (size_t i = 0; i < LENGTH(counters); i++) {
    uint64_t value;
    memcpy(&value, (const char *)counts + counters[i].offset, sizeof value);
    json_integer(json, counters[i].name, value);
  }
}

static void write_kernels(Json *json, const Records *records, const char *source) {
  LineTotals *lines = sorted_lines(records);
  json_open(json, "kernels", '[');
  for (size_t kernel = 0; kernel < records->kernel_count; kernel++) {
    json_open(json, NULL, '{');
    json_string(json, "name", records->kernels[kernel].total.kernel);
    json_integer(json, "launches", records->kernels[kernel].launches);
    json_integer(json, "replayed_launches", records->kernels[kernel].replayed_launches);
    write_counts(json, &records->kernels[kernel].total.counts);
    json_open(json, "lines", '[');
    for (const LineTotals *line = lines; line < lines + records->line_count; line++) {
      if (line->kernel != kernel) continue;
      json_open(json, NULL, '{');
      json_string(json, "file", reported_file(line->total.file, source));
      json_integer(json, "line", line->total.line);
      write_counts(json, &line->total.counts);
      json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
  }
  json_close(json, ']');
  free(lines);
}

void json_counters(Json *json, const Records *records, const char *source) {
  write_kernels(json, records, source);
  json_open(json, "operations", '[');
  for (size_t i = 0; i < records->operation_count; i++) {
    const TraceOperation *operation = &records->operations[i];
    json_open(json, NULL, '{');
    json_integer(json, "id", operation->id);
    json_string(json, "type", operation_name(operation));
    json_string(json, "name", operation->name);
    json_integer(json, "stream", operation->stream);
    json_integer(json, "bytes", operation->bytes);
    json_integer(json, "line", operation->place.line);
    json_integer(json, "modelled_start_ns", operation->start_ns);
    json_integer(json, "modelled_end_ns", operation->end_ns);
    json_string(json, "order", order_names[operation->order]);
    json_integer(json, "ordered_by", operation->ordered_by);
    json_integer(json, "graph_launch", operation->graph_launch);
    json_integer(json, "page_faults", operation->page_faults);
    json_integer(json, "faulted_bytes", operation->faulted_bytes);
    json_integer(json, "prefetched_bytes", operation->prefetched_bytes);
    json_integer(json, "remote_bytes", operation->remote_bytes);
    json_open(json, "can_overlap", '[');
    for (int type = 0; type < OPERATION_TYPE_COUNT; type++)
      if (operation->unordered_types >> type & 1) json_string(json, NULL, operation_names[type]);
    json_close(json, ']');
    json_close(json, '}');
  }
  json_close(json, ']');
  json_integer(json, "records_dropped", records->truncated);
}
