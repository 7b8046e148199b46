/** @file
 * The wording of findings in host code and CUDA calls. Each cause has a message and a next step,
 * in which {names} stand for facts of the record: see the end of the file.
 */
#include "grader/findings/explain.h"

#include "grader/findings/wording.h"

#include <string.h>

#define CAUSE(name) [CAUSE_##name - RUNTIME_CAUSE_FIRST]
#define CHECK_LAUNCHES " cudaGetLastError() right after a launch shows this on a GPU."
#define FEWER_REGISTERS                                                                            \
  "A block's threads share 65,536 registers. Launch blocks of at most {4} threads, or put "        \
  "__launch_bounds__({plain0}) on the kernel, which makes the compiler keep the excess in slower " \
  "memory. nvcc -Xptxas -v gives a kernel's registers."

static const Wording by_cause[RUNTIME_CAUSE_END - RUNTIME_CAUSE_FIRST] = {
    CAUSE(UNSUPPORTED_CALL) = {"the emulator does not support {detail}",
                               "This is no mistake of yours: run the program on a GPU. "
                               "docs/emulator.md lists what the emulator has."},
    CAUSE(EMPTY_LAUNCH) = {"{who} has a grid of {grid} and blocks of {block}; a size of 0 is an "
                           "error, so it never ran",
                           "Look at how the sizes are worked out: an integer division may round "
                           "down to 0, and an empty input needs no launch at all."},
    CAUSE(BLOCK_TOO_LARGE) =
        {"{who} asks for blocks of {block} threads, over the limit of {bytes}, so it never ran",
         "A block holds at most 1,024 threads in all, and 64 along z. Cover the data with more "
         "blocks; the grid comes first between <<< and >>>." CHECK_LAUNCHES},
    CAUSE(COOPERATIVE_TOO_LARGE) =
        {"{who} asks for {0} blocks that all run at once, but even an H100 holds only {1} of them, "
         "so it never ran",
         "Size a cooperative launch by cudaOccupancyMaxActiveBlocksPerMultiprocessor and the "
         "number of multiprocessors, and give the kernel a loop."},
    CAUSE(GRID_TOO_LARGE) = {"{who} asks for a grid of {grid} blocks, over the limit of {bytes} "
                             "along one axis, so it never ran",
                             "Only a grid's x may pass 65,535. A size in the billions is usually a "
                             "negative number." CHECK_LAUNCHES},
    CAUSE(OVER_LAUNCH_BOUNDS) = {"{who} asks for blocks of {block} threads, but its "
                                 "__launch_bounds__ promised at most {bytes}, so it never ran",
                                 "Make the launch and the promise agree." CHECK_LAUNCHES},
    CAUSE(SHARED_TOO_LARGE) =
        {"{who} asks for {0} bytes of static and {1} of dynamic shared memory, over the {2} that a "
         "block may have, so it never ran",
         "The third launch argument counts the bytes of one block, not of the grid. Beyond 48 KiB "
         "a kernel must opt in, by cudaFuncSetAttribute with "
         "cudaFuncAttributeMaxDynamicSharedMemorySize: up to {3} bytes on an H100, and 65,536 on "
         "every card. That call can fail too, so check what it returns."},
    CAUSE(TOO_MANY_REGISTERS) =
        {"{who} needs {about}{2} registers a thread, but in blocks of {0} threads each can have "
         "only {1}, so it never ran",
         FEWER_REGISTERS CHECK_LAUNCHES},
    CAUSE(REGISTERS_NEAR_LIMIT) =
        {"{who} may fail to launch on a GPU: it needs {about}{2} registers a thread, perhaps as "
         "many as {3}, and in blocks of {0} threads each can have only {1}",
         FEWER_REGISTERS},
    CAUSE(LOCAL_TOO_LARGE) = {"{who} has {0} bytes of arrays in each thread, over the 512 KiB of "
                              "local memory that a thread can have, so it never ran",
                              "Every thread gets its own copy of an array that a kernel declares. "
                              "Allocate large ones with cudaMalloc." CHECK_LAUNCHES},
    CAUSE(NOT_A_KERNEL) = {"{who} is given a function that is no kernel",
                           "Pass the name of a __global__ function."},
    CAUSE(UNKNOWN_HANDLE) = {"{who} is given no valid {detail}: nothing created it",
                             "Look for the call that should have created the {detail}, and check "
                             "what that call returned."},
    CAUSE(DESTROYED_HANDLE) = {"{who} uses the {detail} that {other} has already destroyed",
                               "Destroy it once, after its last use."},
    CAUSE(CALL_IN_CALLBACK) =
        {"{who} is called from a host function that a stream runs, where CUDA allows no calls",
         "Let the host function only note what is to be done, and make the call from the thread "
         "that queues the work."},

    CAUSE(WRONG_DIRECTION) =
        {"{who} is told to copy {direction}, but its source is {source} and its target is {target}",
         "The target comes first, as in memcpy, and the direction must say where the two pointers "
         "really point. Pass the pointer that cudaMalloc gave, not its address."},
    CAUSE(NULL_IN_CALL) = {"{who} {does} {bytes} bytes through a null pointer",
                           "See whether that pointer's allocation was made, succeeded, and stored "
                           "into this very variable rather than a copy of it."},
    CAUSE(UNMAPPED_IN_CALL) = {"{who} crashed on host memory that the program does not own",
                               "Check that the host pointer was set, and that its buffer holds as "
                               "many bytes as the copy moves."},
    CAUSE(CALL_TOO_LONG) =
        {"{who} {does} {bytes} bytes{from_offset}, which runs past the end of {object}, so it did "
         "nothing",
         "Compare the two sizes. Both count bytes: one may lack a sizeof, or have one too many. "
         "And sizeof of a pointer is 8, whatever it points to. If both are as you meant, the "
         "buffer was made for less data than this call has."},
    CAUSE(ROW_OVER_PITCH) =
        {"{who} {does} rows of {0} bytes that are only {1} bytes apart, so it did nothing",
         "Widths and pitches both count bytes. Device rows have the pitch that cudaMallocPitch "
         "gave; a plain array's pitch is its row's size."},
    CAUSE(SLICE_TOO_LOW) =
        {"{who} needs {0} rows in each slice, but its cudaPitchedPtr says that a slice has {1}, so "
         "it did nothing",
         "The last argument of make_cudaPitchedPtr is the number of rows in a slice."},
    CAUSE(OUTSIDE_ARRAY) =
        {"{who} covers {0} bytes by {1} by {2}, but the array is only {3} bytes by {4} by {5}, so "
         "it did nothing",
         "With an array, cudaMemcpy3D's width counts elements, and that of the 2-D calls counts "
         "bytes. See too that the axes are in the same order in both."},
    CAUSE(COPY_OVERLAPS) = {"{who} copies {bytes} bytes within {object}, and source and target "
                            "overlap, so the result is undefined",
                            "Copy through a second buffer."},
    CAUSE(
        NOT_A_SYMBOL) = {"{who} is given something that is no __device__ or __constant__ variable",
                         "Pass the variable itself, with no & and no quotes. Memory from "
                         "cudaMalloc takes cudaMemcpy."},
    CAUSE(SYMBOL_AS_POINTER) =
        {"{who} is given the name of {object}, which in host code is not its address on the device",
         "Use cudaMemcpyToSymbol or cudaMemcpyFromSymbol, or get the address from "
         "cudaGetSymbolAddress."},
    CAUSE(KERNEL_HEAP_IN_CALL) =
        {"{who} is given {object}, which came from malloc or new in a kernel, so it did nothing",
         "Only kernels can use that memory. Let a kernel copy the values to memory from "
         "cudaMalloc."},
    CAUSE(MEMSET_VALUE) = {"{who} is given the value {detail}, but it sets every single byte to "
                           "{0}, so no element gets that value",
                           "A memset suits values whose bytes are all alike, such as 0 and -1. Any "
                           "other takes a small kernel or a copy."},
    CAUSE(NO_PLACE_FOR_POINTER) =
        {"{who} is given a null pointer as the place for its result, so it allocated nothing",
         "It must change your pointer, so it takes that pointer's address: put an & before it."},
    CAUSE(NEGATIVE_SIZE) = {"{who} is given a negative size, so it allocated nothing",
                            "An int holds less than 2 GiB. Keep sizes in size_t."},
    CAUSE(MEMSET_OF_HOST) =
        {"{who} is given ordinary host memory, so it did nothing",
         "Pass the pointer that cudaMalloc gave, not its address. Host memory takes memset."},
    CAUSE(
        NOT_MANAGED) = {"{who} is given {space}, but works only on managed memory",
                        "Only memory from cudaMallocManaged has pages that move, on most systems."},
    CAUSE(ELEMENT_COUNT) = {"{who} reads a result that never arrived: {other} copied only the "
                            "first {bytes} bytes of {object}",
                            "A copy's size counts bytes, not elements."},

    CAUSE(DOUBLE_FREE) = {"{who} frees {object}, which {other} has already freed",
                          "Give each allocation one owner. A struct that was copied holds the same "
                          "pointer as the original."},
    CAUSE(INTERIOR_FREE) =
        {"{who} is given a pointer {offset} bytes from the start of {object}",
         "Free the very pointer that the allocation gave; keep it, and move a copy."},
    CAUSE(WRONG_FREE) =
        {"{who} cannot release {object}, which came from {other_name}",
         "Each way to allocate has its own way to free: {other_name} goes with {detail}."},
    CAUSE(UNKNOWN_FREE) = {"{who} is given a pointer that CUDA did not allocate",
                           "Memory from malloc takes free. See too that the argument is the "
                           "pointer, not its address."},

    CAUSE(FREED_MEMORY_USED) = {"{who} {does} {object}, which {other} has already freed",
                                "Free memory after its last use. Graphs and textures keep using "
                                "the pointers that they were given."},
    CAUSE(BESIDE_ALLOCATION) = {"{who} {does} {beside}",
                                "Check the index, and that the allocation's size counts bytes. "
                                "Adding to a typed pointer moves it by elements, not bytes."},
    CAUSE(HOST_INDEX_OUTSIDE) = {"{who} uses the index {0} in an array of type {detail}",
                                 "An array's indices run from 0 to one less than its length."},
    CAUSE(HOST_BLOCK_OVERRUN) =
        {"{who} releases {bytes} bytes of host memory, and something has written past their end",
         "Compare the size that was allocated with the last index that was written. The size "
         "counts bytes, not elements."},
    CAUSE(DEVICE_MEMORY_ON_HOST) = {"{who} {does} {cell}, which only the device can reach",
                                    "Host code cannot follow a pointer from cudaMalloc. Copy the "
                                    "data with cudaMemcpy, or allocate it with cudaMallocManaged."},
    CAUSE(DEVICE_VARIABLE_ON_HOST) =
        {"{who} {does} {object}, but in host code that name is only a stand-in, which kernels "
         "never see",
         "Use cudaMemcpyToSymbol and cudaMemcpyFromSymbol, or declare the variable __managed__."},
    CAUSE(UNWRITTEN_RESULT) =
        {"{who} reads {cell}{fetched_by}, but nothing had ever written it",
         "Fresh memory holds garbage, not zeros. See which thread or copy should have written it: "
         "a grid may be rounded down or lack an axis, or a size may count elements for bytes."},

    CAUSE(UNORDERED_STREAMS) =
        {"{who} in {stream} {does}{inside} {cell}, {other} in {other_stream} {other_does} "
         "it{other_inside}, and nothing orders the two",
         "Work in different streams may run in any order. Put both in one stream, order them with "
         "an event, or give each its own part of the memory."},
    CAUSE(UNORDERED_HOST) =
        {"{who} {does} {cell}, while {other} in {other_stream} may still be {other_doing} it",
         "Launches and asynchronous copies return before their work is done. Wait for that stream, "
         "or for an event recorded after the work, before the host touches these bytes."},
    CAUSE(HANDLE_AS_POINTER) =
        {"{who} is given the handle of a CUDA {detail} in place of a pointer",
         "A handle is no address. A cudaArray is freed by cudaFreeArray, filled by "
         "cudaMemcpy2DToArray or cudaMemcpy3D, and "
         "read back by cudaMemcpy2DFromArray."},
    CAUSE(AXIS_NOT_LAUNCHED) =
        {"{who} reads {detail}, which is 0 in every thread of a launch <<<{grid}, {block}>>>",
         "A plain number in <<<>>> gives only the x dimension. Pass a dim3 with a size for each "
         "axis "
         "that the kernel reads, or work out the row and the column from the one index."},
    CAUSE(AXIS_NOT_READ) =
        {"{who} never reads {detail}, though its grid is {grid} and its blocks are {block}",
         "Threads that differ only in that index do the very same work. Use it in the kernel, or "
         "change the launch: between <<< and >>> come the number of blocks, and then the threads "
         "of each."},
    CAUSE(TWO_DYNAMIC_ARRAYS) =
        {"{who} uses two extern __shared__ arrays, {detail} and {name}, which start at the same "
         "address",
         "A launch has one block of dynamic shared memory. Unless the two are meant to overlap, "
         "declare one array, and point to the second part with an offset."},
    CAUSE(EVENT_NOT_RECORDED) =
        {"{who} gives no time, because its {detail} event has never been recorded",
         "Creating an event marks nothing. Call cudaEventRecord before and after the work."},
    CAUSE(EVENT_NOT_TIMED) =
        {"{who} gives no time, because its {detail} event was made with cudaEventDisableTiming",
         "Create the events that you time with cudaEventCreate."},
    CAUSE(EVENT_NOT_AWAITED) =
        {"{who} gives no time, because its {detail} event has not happened yet",
         "cudaEventRecord returns at once. Call cudaEventSynchronize on the last event first."},
    CAUSE(CLOCK_BEFORE_WAIT) =
        {"{who} reads a clock with no wait for {other}, so it times {only_queueing}",
         "{that_call} returns at once. To time the work, call cudaDeviceSynchronize() before the "
         "clock is read, or use two events."},
    CAUSE(EVENTS_REVERSED) =
        {"{who} is given the later event first, so the time is negative",
         "After the place for the result comes the event that was recorded before the work."},
    CAUSE(EVENTS_IN_OTHER_STREAM) = {"{who} times no work: its second event does not wait for "
                                     "{other}, which is in another stream",
                                     "An event marks a place in one stream. Give cudaEventRecord "
                                     "the stream of the work that you time."},
    CAUSE(EVENTS_BESIDE_WORK) =
        {"{who} times no work on the GPU: {other} is not launched between the records of its two "
         "events",
         "To time that kernel, record one event before its launch and the other after it."},
    CAUSE(HOST_FUNCTION_CUT_OFF) = {"the program ends without waiting for the host function that "
                                    "{who} queues, so on a GPU it may never run",
                                    "It runs only once the work ahead of it in its stream is done. "
                                    "Wait for that stream before the program ends."},
    CAUSE(FAILURE_NEVER_SEEN) =
        {"{who} fails with {detail}, but the program ends without waiting for it, and so never "
         "learns of that",
         "A kernel's failure reaches the host only at a wait. Call cudaDeviceSynchronize() before "
         "the program ends, and check what it returns."},
    CAUSE(HOST_STACK_FULL) =
        {"{who} runs out of stack, of which the host has {bytes} bytes",
         "An array that a host function declares lives on that stack: get a large one from malloc. "
         "If there is none, look for a recursion that does not end."},
    CAUSE(NEVER_FREED) = {"{who} allocates {space} that is never freed: {bytes} bytes{leak_count}",
                          "The driver tidies up at exit, but a function that leaks at each call "
                          "fills the card. Free it after its last use."},
    CAUSE(NEVER_DESTROYED) = {"the {detail} that {who} makes is never destroyed",
                              "Each holds resources of the driver until its own Destroy call."},
    CAUSE(HOST_NEVER_FREED) = {"{who} allocates host memory again and again, and it is never freed",
                               "Give it to free() after its last use."},
};

static const Wording by_capture_fault[CAPTURE_FAULT_COUNT] = {
    [CAPTURE_FORBIDDEN_CALL] =
        {"{who} is not allowed during the capture that {other} began, and spoils it",
         "A capture only records work, so there is nothing to wait for yet. Allocate before it "
         "begins; wait, free and launch graphs after it ends."},
    [CAPTURE_DEFAULT_STREAM] =
        {"{who} uses the default stream during the capture that {other} began, and spoils it",
         "Give every launch and copy the capturing stream, and use the Async forms of cudaMemcpy "
         "and cudaMemset."},
    [CAPTURE_OF_DEFAULT_STREAM] = {"{who} is given the default stream, which cannot be captured",
                                   "Create a stream, and queue the work in that."},
    [CAPTURE_ALREADY_BEGUN] =
        {"{who} is given a stream that is already in the capture that {other} began",
         "Begin once, in one stream. Other streams join by waiting for an event recorded in it."},
    [CAPTURE_NOT_BEGUN] = {"{who} is given a stream that is not capturing",
                           "Begin and end the capture in the same stream."},
    [CAPTURE_OTHER_STREAM] = {"{who} is given another stream than {other} was",
                              "Begin and end the capture in the same stream."},
    [CAPTURE_OTHER_THREAD] = {"{who} is called by another host thread than {other} was",
                              "Begin and end the capture in the same thread."},
    [CAPTURE_UNJOINED] = {"{who} finds work in a stream that branched off the capture and never "
                          "joined it again, so there is no graph",
                          "Before the capture ends, the stream that began it must wait for an "
                          "event recorded at the end of each branch."},
    [CAPTURE_OUTSIDE_EVENT] =
        {"{who} makes the capture that {other} began wait for an event recorded outside it",
         "A graph can depend only on its own nodes. If the event's stream is meant to be a branch, "
         "it "
         "must first wait for an event recorded in the capture. Otherwise wait for this event "
         "before launching the graph."},
    [CAPTURE_INSIDE_EVENT] =
        {"{who} uses an event that was last recorded during a capture, where it stood only for an "
         "edge of the graph",
         "To wait for a graph or to time it, record events around cudaGraphLaunch."},
    [CAPTURE_MERGED] =
        {"{who} would merge two separate captures",
         "Begin one capture, and let the other stream join it by waiting for an event."},
};

static const Wording by_misuse[MISUSE_COUNT] = {
    [MISUSE_FLAGS] =
        {"{who} is given flags that it does not know, or that do not go together, so it "
         "fails with {detail}",
         "Each call has flags of its own, named after it. See its page in the CUDA "
         "runtime's reference, and that the arguments are in the right order."},
    [MISUSE_EXTERNAL_EVENT] = {"{who} is given the flag for an external event outside a stream "
                               "capture, so it fails with {detail}",
                               "Only a graph has external events. Pass 0 as the flags."},
    [MISUSE_ATTACH] = {"{who} cannot attach that memory to that stream, and fails with {detail}",
                       "Give it the start of a whole managed allocation and a length of 0. "
                       "cudaMemAttachSingle needs a stream other than the default one."},
    [MISUSE_DIRECTION] =
        {"{who} is given a direction that is no cudaMemcpyKind, so it fails with {detail}",
         "See that the size and the direction are in the right order."},
    [MISUSE_LIMIT_IN_USE] =
        {"{who} comes after a kernel that uses that heap or buffer, so it fails "
         "with {detail}",
         "Set the limit before the first launch."},
    [MISUSE_STACK_TOO_LARGE] =
        {"{who} asks for 512 KiB of stack or more, which no thread can have, so it fails with "
         "{detail}",
         "The limit counts the bytes of one thread, and the card sets that much aside for every "
         "thread that it can hold. Ask for no more than the recursion needs."},
    [MISUSE_ARRAY_SIZE] =
        {"{who} asks for an array of a size that no texture can have, so it fails with {detail}",
         "Its sizes count elements, not bytes, and none but the last may be 0. maxTexture2D and "
         "maxTexture3D of cudaDeviceProp give the limits."},
    [MISUSE_TEXTURE_LAYOUT] =
        {"{who} cannot lay a texture over that memory, and fails with {detail}",
         "It must start where an allocation could, and not be empty. Rows need the pitch that "
         "cudaMallocPitch gave, in bytes, while their width counts elements."},
    [MISUSE_TEXTURE_READING] = {"{who} is asked to read texels in a way that their type does not "
                                "allow, so it fails with {detail}",
                                "Linear filtering needs a texture that gives floats, and "
                                "cudaReadModeNormalizedFloat needs integers of 8 or 16 bits."},
    [MISUSE_AFTER_FAULT] = {"{who} fails with {detail}: a kernel has failed, and cudaDeviceReset "
                            "does not bring the device back",
                            "Only a new process can use the device again. Mend the kernel."},
};

static const Wording race_in_graph = {
    "in one graph, {who} {does}{inside} {cell}, {other} {other_does} it{other_inside}, and no path "
    "of edges orders the two",
    "Nodes with no path between them may run in any order. In a capture, an edge between streams "
    "is an event that one records and the other waits for."};

static const Wording race_with_default_stream = {
    "{who} in {stream} {does}{inside} {cell}, {other} in {other_stream} {other_does} "
    "it{other_inside}, and nothing orders the two",
    "A non-blocking stream and the default stream do not wait for each other, and even cudaMemset "
    "and an upload from pageable memory may return before they are done. Use one stream for both, "
    "or wait in between."};

static const Wording free_of_variable = {
    "{who} is given {object}, which was never allocated",
    "A variable lasts as long as the program, and needs no freeing."};

static const char *const directions[] = {"from host to host", "from host to device",
                                         "from device to host", "from device to device"};

static const char *const doings[] = {"using", "reading", "writing", "updating", "freeing"};

static Wording wording_for(const TraceFinding *record) {
  if (record->cause == CAUSE_BROKEN_CAPTURE)
    return ENTRY(by_capture_fault, record->numbers[0], unknown_cause);
  if (record->cause == CAUSE_MISUSE) return ENTRY(by_misuse, record->numbers[0], unknown_cause);
  if (record->cause == CAUSE_GRID_IS_FLAT)
    return by_cause[CAUSE_AXIS_NOT_LAUNCHED - RUNTIME_CAUSE_FIRST];
  if (record->cause == CAUSE_WRONG_FREE && !record->detail[0]) return free_of_variable;
  if (record->cause == CAUSE_UNORDERED_STREAMS && record->numbers[2]) return race_in_graph;
  if (record->cause == CAUSE_UNORDERED_STREAMS && (!record->access.stream || !record->other.stream))
    return race_with_default_stream;
  return ENTRY(by_cause, record->cause - RUNTIME_CAUSE_FIRST, unknown_cause);
}

static Phrase actor(const TraceAccess *access, const TraceFinding *record) {
  const Phrase where = at_phrase(&access->place, &record->access.place);
  if (access->actor == ACTOR_KERNEL) return phrase("kernel %s%s", access->name, where.text);
  return phrase("%s%s", access->name[0] ? access->name : "host code", where.text);
}

/** The element or the byte that was touched. */
static Phrase cell(const TraceFinding *record) {
  const int64_t size = record->object.element_bytes;
  if (record->object.name[0] && size && (uint64_t)size < record->object.bytes)
    return phrase("%s[%lld]", record->object.name,
                  (long long)(record->offset / size - (record->offset % size < 0)));
  if (record->offset == 0 && record->bytes >= record->object.bytes) return object_phrase(record);
  return phrase("byte %s of %s", number_phrase(record->offset).text, object_phrase(record).text);
}

static Phrase beside(const TraceFinding *record) {
  if (record->offset < 0)
    return phrase("%s bytes before the start of %s", grouped(-(uint64_t)record->offset).text,
                  object_phrase(record).text);
  return phrase("%s byte%s from byte %s on, past the end of %s", grouped(record->bytes).text,
                plural(record->bytes), number_phrase(record->offset).text,
                object_phrase(record).text);
}

/** Where inside its kernel one side of a race touches the memory. */
static Phrase inside(const TraceFinding *record, bool other) {
  const char *names = record->detail, *slash = strchrnul(names, '/');
  const Phrase file =
      other ? phrase("%s", slash + (*slash != 0)) : phrase("%.*s", (int)(slash - names), names);
  const long long line = record->numbers[other];
  if (ends_with(record->access.place.file, file.text))
    return only_if(line, phrase(" (in line %lld)", line));
  return only_if(line, phrase(" (in %s:%lld)", file.text, line));
}

static Phrase stream(uint32_t index) {
  return index ? phrase("stream %u", index) : phrase("the default stream");
}

static Phrase extent(const int64_t sizes[3]) {
  if (sizes[1] == 1 && sizes[2] == 1) return number_phrase(sizes[0]);
  return phrase("%s x %s%s%s", number_phrase(sizes[0]).text, number_phrase(sizes[1]).text,
                sizes[2] == 1 ? "" : " x ", sizes[2] == 1 ? "" : number_phrase(sizes[2]).text);
}

void explain_runtime_finding(const TraceFinding *record, Finding *finding) {
  const int64_t *numbers = record->numbers;
  const Fact facts[] = {
      {"{who}", actor(&record->access, record)},
      {"{other}", actor(&record->other, record)},
      {"{other_name}", phrase("%s", record->other.name)},
      {"{does}", phrase("%s", action_verb(record->access.action))},
      {"{other_does}", phrase("%s", action_verb(record->other.action))},
      {"{other_doing}", phrase("%s", ENTRY(doings, record->other.action, ""))},
      {"{stream}", stream(record->access.stream)},
      {"{other_stream}", stream(record->other.stream)},
      {"{inside}", inside(record, false)},
      {"{other_inside}", inside(record, true)},
      {"{object}", object_phrase(record)},
      {"{name}", phrase("%s", record->object.name)},
      {"{cell}", cell(record)},
      {"{beside}", beside(record)},
      {"{space}", phrase("%s", space_name(record->object.space))},
      {"{bytes}", phrase("%s", grouped(record->bytes).text)},
      {"{offset}", number_phrase(record->offset)},
      {"{from_offset}",
       only_if(record->offset, phrase(" from byte %s on", number_phrase(record->offset).text))},
      {"{fetched_by}", only_if(record->other.actor,
                               phrase(", as %s fetched it", actor(&record->other, record).text))},
      {"{leak_count}",
       only_if(numbers[0] > 1, phrase(" in %s allocations", number_phrase(numbers[0]).text))},
      {"{detail}", phrase("%s", record->detail)},
      {"{only_queueing}",
       phrase("%s", record->other.actor == ACTOR_KERNEL ? "the launch and not the kernel"
                                                        : "the call and not the copy")},
      {"{that_call}",
       phrase("%s", record->other.actor == ACTOR_KERNEL ? "A launch" : "Such a copy")},
      {"{about}", only_if(!numbers[5], phrase("about "))},
      {"{grid}", extent(numbers)},
      {"{block}", extent(numbers + 3)},
      {"{direction}", phrase("%s", ENTRY(directions, numbers[0], ""))},
      {"{source}", phrase("%s", space_name(numbers[1]))},
      {"{target}", phrase("%s", space_name(numbers[2]))},
      {"{plain0}", phrase("%lld", (long long)numbers[0])},
      {"{0}", number_phrase(numbers[0])},
      {"{1}", number_phrase(numbers[1])},
      {"{2}", number_phrase(numbers[2])},
      {"{3}", number_phrase(numbers[3])},
      {"{4}", number_phrase(numbers[4])},
      {"{5}", number_phrase(numbers[5])},
  };
  wording_fill(wording_for(record), facts, LENGTH(facts), finding);
}
