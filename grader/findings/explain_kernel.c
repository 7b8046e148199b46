/** @file
 * The wording of findings inside kernels. Each cause has a message and a next step, in which
 * {names} stand for facts of the record.
 */
#include "grader/findings/explain.h"

#include "grader/findings/wording.h"

#include <inttypes.h>
#include <string.h>

#define RACE "race on {variable}: {who} {does} {element}{at}, {other} {other_did} it{other_at}"
#define ORDER                                                                                      \
  "the result depends on the order of two threads: it goes wrong when {other} {other_does} "       \
  "{element}{other_at_first} before {who} {does} it{at_second}"

#define TWO_AT_ONE_INDEX                                                                           \
  "{same_thread}Two threads have come to one index. If each should have a cell of its own, work "  \
  "out "                                                                                           \
  "the index for both. If they are meant to share the cell, the update must be atomic."

const char course_function_advice[] =
    "The course's function uses the indices and pointers that it is given. Work out what your "
    "call passes to it in that thread, and compare that with the function's comment.";

// clang-format off
static const Wording by_cause[KERNEL_CAUSE_END] = {
    [CAUSE_UNSUPPORTED_PTX] = {
        "the emulator does not support {detail}{at}",
        "This is no mistake of yours: run the program on a GPU. docs/emulator-kernels.md lists "
        "what kernels may use here."},
    [CAUSE_INDEX_OUTSIDE] = {
        "{who}{at} {does} {cell}, {beyond}",
        "Work out the index for that thread by hand. Spare threads in the last block need a guard, "
        "whose limit is a count of elements, while the size given to cudaMalloc is in bytes."},
    [CAUSE_INDEX_WRAPPED] = {
        "{who}{at} {does} {cell}, {beyond}",
        "The index is unsigned, as threadIdx.x is, so below 0 it wraps round to four billion and a "
        "test for >= 0 never fails. Compute it as an int, and guard the first threads."},
    [CAUSE_FIXED_INDEX_OUTSIDE] = {
        "{who}{at} {does} an element outside a local array",
        "The compiler can work out that index, so hold the loop's limit against the array's size: N "
        "elements end at index N - 1. A GPU may show nothing, or lose other statements with this one."},
    [CAUSE_NULL_ADDRESS] = {
        "{who} {does} memory through a null pointer{at}",
        "Was the pointer ever set? Check what cudaMalloc returned, and that it was given the "
        "address of this pointer and not of a copy."},
    [CAUSE_WILD_ADDRESS] = {
        "{who}{at} {does} address {address}, which is near no allocation",
        "Either the pointer was never set, or the index is huge. See where both come from."},
    [CAUSE_HOST_ADDRESS] = {
        "{who}{at} {does} ordinary host memory",
        "A kernel cannot reach what malloc, new or a host variable holds. Pass the pointer from "
        "cudaMalloc or cudaMallocManaged; a pointer inside a struct must be such a pointer too."},
    [CAUSE_FREED_ADDRESS] = {
        "{who}{at} {does} {cell}, which has been freed{other_at}",
        "Free memory only after the last launch that uses it, and do not keep the old pointer."},
    [CAUSE_UNALIGNED_ADDRESS] = {
        "{who} {does} {bytes} bytes{at}, from byte {offset} of {object}, and that address is no "
        "multiple of {bytes}",
        "A GPU moves a value only at an address that its size divides. Look at the cast to a wider "
        "type, and at the offset that was added before it."},
    [CAUSE_DEAD_TEXTURE] = {
        "{who} fetches from texture object {number0}{at}, which is no live texture",
        "A texture object is what cudaCreateTextureObject stores, and is no pointer and no array. "
        "See where this one comes from, and that it has not been destroyed."},
    [CAUSE_FETCH_SHAPE] = {
        "{who} calls {fetch}{at} on a texture over {texture}, which takes {right_fetch}",
        "A GPU reports no error for this, and gives zeros or the wrong texels. Make the fetch and "
        "the texture's cudaResourceDesc agree."},
    [CAUSE_FETCH_TYPE] = {
        "{who} asks {fetch}{at} for {fetch_type}, but the texture gives {texture_type}",
        "A fetch converts nothing: it hands over the bits. A texture gives floats if its channels "
        "are floats or its readMode is cudaReadModeNormalizedFloat, and otherwise integers."},
    [CAUSE_STACK_OVERFLOW] = {
        "{who} overflows its stack{at}, {number0} calls deep: each call takes {at_least}{number1} "
        "bytes, and a thread has {number2}",
        "See whether the recursion reaches its end case. If it does, write it as a loop, or give "
        "threads more with cudaDeviceSetLimit(cudaLimitStackSize, bytes) before the launch."},
    [CAUSE_STACK_NEARLY_FULL] = {
        "{who} may overflow its stack{at} on a GPU: it goes {number0} or more calls deep, each call "
        "takes at least {number1} bytes, and a thread has {number2}",
        "nvcc -Xptxas -v gives the true size of each stack frame. Write the recursion as a loop, or "
        "give threads more with cudaDeviceSetLimit(cudaLimitStackSize, bytes) before the launch."},
    [CAUSE_WRITES_CONSTANT] = {
        "{who}{at} {does} {cell}, which is constant memory",
        "Kernels can only read __constant__ memory. Fill it from the host with cudaMemcpyToSymbol, "
        "or declare it __device__ if kernels must change it."},
    [CAUSE_LOCAL_ATOMIC] = {
        "{who} makes an atomic update{at} of a variable of its own, in local memory",
        "Atomics work only on global and shared memory. No other thread can see this variable: use "
        "a plain update, or move it to __shared__ or global memory if threads are to share it."},
    [CAUSE_UNKNOWN_CONVERSION] = {
        "{who} gives printf{at} the conversion \"{detail}\", which a GPU does not know",
        "There it prints no value, or garbles the rest of the line. The only sizes are h, l and ll, so print a "
        "size_t with %llu and a cast. There is no .* precision, and a percent sign is %%."},
    [CAUSE_ARGUMENT_MISSING] = {
        "{who} gives printf{at} no value for \"{detail}\"",
        "Count the arguments, and see that each has been given a value and has the type that its "
        "conversion names: %f takes a float or a double, and %lld an integer of 64 bits."},
    [CAUSE_TOO_MANY_ARGUMENTS] = {
        "{who} gives printf{at} more than 32 values",
        "A GPU prints garbage for the rest. Use several calls."},
    [CAUSE_OUTPUT_OVERWRITTEN] = {
        "printf{at} fills the device's buffer, so only the last {number0} calls are shown, and "
        "{number1} are lost",
        "Print from fewer threads, or raise cudaLimitPrintfFifoSize with cudaDeviceSetLimit before "
        "the first launch."},
    [CAUSE_OUTPUT_NEVER_SHOWN] = {
        "the program ends without waiting for kernel {kernel}, launched{at}, so what it prints{other_at} is never shown",
        "A launch returns at once, and a kernel's output reaches the host only at a wait. Call "
        "cudaDeviceSynchronize() before the program ends."},
    [CAUSE_HEAP_FULL] = {
        "{who} {does} memory through a null pointer{at}, after malloc or new{other_at} found no "
        "room for {number0} bytes: {number1} of the heap's {number2} are in use",
        "Test the result for NULL, and free what threads no longer need. Before the first launch, "
        "cudaDeviceSetLimit(cudaLimitMallocHeapSize, bytes) makes the heap larger."},
    [CAUSE_FREED_TWICE] = {
        "{who} frees memory{at} that has already been freed{other_at}",
        "Only one thread may free a block, once. Every thread runs this line, unless a test picks "
        "one."},
    [CAUSE_FREE_IN_KERNEL] = {
        "{who} frees address {address}{at}, which is no live result of malloc in a kernel",
        "Only one thread may free it, once. Memory from cudaMalloc is freed by cudaFree."},
    [CAUSE_NEVER_WRITTEN] = {
        "{who}{at} {does} {cell}, which nothing has written{use}{written}",
        "Fresh device memory holds garbage, not zeros. See which copy, cudaMemset or kernel should "
        "have filled it, and whether its size was given in bytes."},
    [CAUSE_RACE_NO_BARRIER] = {
        RACE ", and no barrier lies between",
        "The warps of a block run in any order. Every thread must have finished writing before any "
        "thread uses what another wrote, and __syncthreads() is what makes them wait.{own_atomic}"},
    [CAUSE_RACE_REUSE] = {
        RACE ", and no barrier makes the write wait until the old value has been read",
        "A barrier is needed before memory is reused, as well as after it is filled: a fast warp "
        "may be overwriting what a slow one still needs."},
    [CAUSE_RACE_LOCKSTEP] = {
        RACE ", and no barrier lies between",
        "Even the threads of one warp need not run in lockstep{volatile}. The two steps need "
        "__syncthreads() between them; __syncwarp() is enough only if no other warp ever takes part.{own_atomic}"},
    [CAUSE_RACE_LOST_UPDATE] = {
        "race on {variable}: {who}{at} and {other}{other_at} both read {element}, change it and "
        "write it back, so updates are lost",
        "{same_thread}A plain += is a read and then a write, and other threads get in between. Make "
        "the update atomic, or give each thread a cell of its own."},
    [CAUSE_RACE_TWO_WRITERS] = {
        "race on {variable}: {who} and {other} write different values to {element}{at}, and either "
        "may be the one that stays",
        "{same_thread}Each cell should have one writer. Check that the index differs for every "
        "thread of every block; values that are meant to be combined need an atomic."},
    [CAUSE_RACE_ACROSS_BLOCKS] = {
        RACE ", and nothing orders two blocks",
        "{no_grid_barrier}Blocks run in any order, and only the end of a kernel waits for all of "
        "them. {across_blocks}{own_atomic}"},
    [CAUSE_RACE_NO_FENCE] = {
        RACE ", and there is an atomic or a flag between them but no fence ahead of it",
        "An atomic orders only its own cell. If it is meant as a lock, a flag or a ticket, the "
        "thread that hands over needs __threadfence() between its data and its signal."},
    [CAUSE_RACE_STALE_CHECK] = {
        RACE ", and the value can change between the plain read and the atomic",
        "Other threads get in between the test and the update. Decide by the value that the atomic "
        "returns, or use one that makes the test itself, as atomicMax and atomicCAS do."},
    [CAUSE_RACE_TWO_LOCKS] = {
        RACE ", and the two do not use the same lock",
        "A lock keeps out only the threads that take that very lock. Choose it by the data that it "
        "guards, not by the thread or the block, and keep it in global memory if blocks share it."},
    [CAUSE_RACE_ATOMIC_SCOPE] = {
        RACE ", and an atomic that ends in _block is atomic only within one block",
        "Use the plain atomic function on memory that several blocks update."},
    [CAUSE_ORDER_OF_STEPS] = {
        ORDER,
        "Other threads get in between two atomics of one thread. "
        "Only the value that an update itself returns says what it changed, slots are handed "
        "out in any order, and a total is final only after a barrier or the end of the kernel."},
    [CAUSE_ORDER_OF_SWAP] = {
        ORDER,
        "atomicCAS changes nothing if another thread has got in first, and says so only by the value "
        "that it returns. Nothing here looks at that value, so nothing tries again."},
    [CAUSE_ORDER_OF_OVERWRITE] = {
        ORDER,
        "That replaces whatever other threads have put there already, and block 0 need not run "
        "first. A starting value belongs before the launch or a barrier, and values that are to be "
        "combined need an atomic that combines them."},
    [CAUSE_SPLIT_BARRIER] = {
        "{number0} of a block's threads, {who} among them, wait at the barrier{at}, while {number1} "
        "wait at another{other_at}",
        "Every thread that has not returned must reach the same __syncthreads(). Move it out of any "
        "branch or loop whose condition differs between threads."},
    [CAUSE_SKIPPED_BARRIER] = {
        "{who} goes round the barrier{at}, where others of its block wait, and runs on to use memory "
        "that they share{other_at}",
        "A barrier holds back only the threads that reach it. Move the __syncthreads() out of the "
        "branch or loop, so that every thread does."},
    [CAUSE_MASK_OMITS_CALLER] = {
        "{who} calls a warp function{at} with mask {mask}, which leaves out its own lane {number2}",
        "The mask is the first argument, and has a bit for each lane that makes the call: it is no "
        "count, and no lane number. "
        "The lanes that call here are {callers}."},
    [CAUSE_MASK_NAMES_ABSENT] = {
        "{who} calls a warp function{at} with mask {mask}, but lane {number2} never joins it, and "
        "waits elsewhere{other_at}",
        "Every lane in the mask must make the same call with the same mask; only {callers} do. Move "
        "the call out of the branch, or take the mask from __ballot_sync before it."},
    [CAUSE_SHUFFLE_FROM_IDLE] = {
        "{who} shuffles{at} from lane {number0}, which takes no part, so the value is undefined{use}",
        "That lane has returned, is not in the mask, or does not exist in a block of this size. Keep "
        "all 32 lanes in the shuffle, the spare ones with a neutral value, or ignore their values."},
    [CAUSE_ENDLESS_LOOP] = {
        "{who} is still in the loop{at} after {number0} warp instructions of kernel {kernel}",
        "See what should end that loop: a step that is 0, an unsigned counter tested for >= 0, or a "
        "flag that is read without an atomic. "
        "If the loop does end, the work is too large: see whether every thread does all of it."},
    [CAUSE_LOOP_RECURS] = {
        "{who} is still in the loop{at} of kernel {kernel}, and can never leave it",
        "Its block has come back to a state that it was in before, with the same values everywhere. "
        "See what should end that loop: a step that is 0, an unsigned counter tested for >= 0, or a "
        "flag that is read without an atomic or is set in every round."},
    [CAUSE_WAITS_FOR_UNSTARTED] = {
        "{who} keeps waiting in the loop{at} for a block that has not started, and a GPU has no "
        "room for all {blocks} blocks at once",
        "Blocks start in any order, so those that wait can fill the GPU and keep that one out. Wait "
        "only for blocks that are known to have started, such as those that drew an earlier number "
        "from an atomic counter, or split the work into two launches."},
    [CAUSE_GRID_SYNC_NOT_COOPERATIVE] = {
        "{who} waits for the whole grid{at}, but kernel {kernel} was not launched for that",
        "Only cudaLaunchCooperativeKernel keeps all of a grid's blocks on the GPU at once."},
    [CAUSE_GRID_SYNC_MISSED] = {
        "{who} waits for the whole grid{at}, but {number0} of its {blocks} blocks ended without "
        "getting there",
        "Every block must reach each grid.sync(), even one that has no work."},
    [CAUSE_MATRIX_PART_OF_WARP] = {
        "{who} makes a matrix operation{at} in which only {number0} of its warp's 32 lanes take part",
        "A fragment is spread over all 32 lanes, so all must make the same call. A guard around it "
        "may depend on the warp but not on the lane, and a block needs a multiple of 32 threads."},
    [CAUSE_MATRIX_LANES_DIFFER] = {
        "{who} and {other} are in one warp, but give a matrix operation{at} different addresses or "
        "leading dimensions",
        "The whole warp loads or stores one tile, and each lane passes the address of its first "
        "element. Choose the tile by the number of the warp, not by that of the thread."},
    [CAUSE_MATRIX_ADDRESS] = {
        "{who} gives a matrix operation{at} an address at byte {offset} of {object}, which is no "
        "multiple of 16 bytes",
        "Tensor cores move the rows of a tile in pieces of 16 bytes, and CUDA asks that a WMMA tile "
        "start at a multiple of 32. Look at the offset that was added to the pointer."},
    [CAUSE_MATRIX_LEADING] = {
        "{who} gives a matrix operation{at} a leading dimension of {number0}, which is no multiple "
        "of {number1}",
        "The leading dimension is the distance between rows, or between columns in column-major "
        "order, in elements. It must come to a multiple of 16 bytes, so pad the matrix to that."},
    [CAUSE_MATRIX_OVERLAPS] = {
        "{who} stores a tile{at} with a leading dimension of {number0}, so its rows or columns of "
        "{number1} elements overwrite each other",
        "The leading dimension is the distance between rows, or between columns in column-major "
        "order, in elements. It is that of the whole matrix which holds the tile."},
    [CAUSE_MATRIX_IS_LOCAL] = {
        "{who} gives a matrix operation{at} an array of its own, in local memory",
        "All lanes of the warp share one tile, so it must lie in __shared__ or global memory."},
    [CAUSE_FRAGMENT_UNSET] = {
        "the fragment declared{at} is never given a value in {who}{use}",
        "A fresh fragment holds garbage, not zeros, and mma_sync adds to what its accumulator holds. "
        "Start it with fill_fragment or load_matrix_sync."},
    [CAUSE_COPY_IN_FLIGHT] = {
        "{who}{at} {does} {cell} before the asynchronous copy into it has been waited for{use}",
        "The thread that made the copy must commit it and wait for that group, and only a barrier "
        "after the wait hands the data to others. If the wait leaves the latest groups in flight, "
        "count them again. If this is the next round's copy, a barrier is missing ahead of it."},
    [CAUSE_RACE_COPY] = {
        "race on {variable}: {who} {does} {element}{at}, which {other} copies there "
        "asynchronously{other_at}, and no barrier follows the wait for that copy",
        "A thread's wait covers only its own copies. All must wait first, and then meet at a barrier."},
    [CAUSE_HOST_FUNCTION] = {
        "{who}{at} calls a function of the host's, through a pointer or as a virtual function",
        "An address that host code takes is that of the host's version, and an object that the host "
        "makes points to the host's virtual functions. Take the address, or make the object, in a kernel."},
    [CAUSE_STAND_IN_ADDRESS] = {
        "{who}{at} {does} the host's stand-in for {object}",
        "In host code, the name of a __device__ or __constant__ variable is not its address. Let the "
        "kernel use the variable by name, or pass it the address from cudaGetSymbolAddress."},
    [CAUSE_HANDLE_AS_ADDRESS] = {
        "{who}{at} {does} memory through the handle of a CUDA array, texture or the like",
        "A handle is no address, even after a cast. A kernel reads a cudaArray only through a texture "
        "object, with tex2D and its kin. Memory that it indexes comes from cudaMalloc."},
    [CAUSE_HALF_OF_ARGUMENT] = {
        "{who} gives printf{at} a value of 64 bits for a conversion of 32, so the next \"{detail}\" "
        "prints its upper half",
        "On a GPU, all later values then move up by one. A long, a long long or a size_t takes %lld "
        "or %llu, a double %f, and a pointer %p."},
    [CAUSE_SUM_OVERFLOWS] = {
        "{who} adds {number0} and {number1}{at}, and the sum overflows {integer}",
        "A GPU reports nothing, and goes on with a wrong number. Keep the sum in a wider type, "
        "everywhere on its way: long long, or unsigned long long for atomicAdd."},
    [CAUSE_PRODUCT_OVERFLOWS] = {
        "{who} multiplies {number0} by {number1}{at}, and the product overflows {integer}",
        "A product has the type of its factors, whatever it is then stored in or cast to. Cast one "
        "factor to a wider type first."},
    [CAUSE_DIVISION_BY_ZERO] = {
        "{who} divides an integer by zero{at}{use}",
        "A GPU reports nothing, and goes on with a number that means nothing. See why the divisor "
        "is 0 in that thread: a quotient of integers is rounded down, and a count may be empty."},
    [CAUSE_FLOAT_SUM_STALLS] = {
        "the float that atomicAdd{at} adds to has stopped growing: {number0} or more of the values have left it as it was",
        "A float has 24 bits, so adding 1 to 16,777,216 changes nothing. Add up within each block "
        "first, or keep the total in a double or an integer."},
    [CAUSE_INDEX_FORMULA] = {
        "kernel {kernel} computes {detail}{at}, which does not number the threads 0, 1, 2 and so on",
        "If that is meant as a thread's index in the grid, work it out for thread 0 of the first "
        "three blocks. Each block should start where the one before it ends."},
    [CAUSE_ENDLESS_WAIT] = {
        "{who} keeps waiting in the loop{at}, for a change that no running thread makes",
        "Check that every path releases the lock or sets the flag, and that the thread which should "
        "do so is not held at a barrier, or in a block that has no room to start. An atomicCAS "
        "loop that updates a value must take what it returns as the next guess."},
};

/** Where the advice for device memory does not fit. */
static const struct {
  KernelCause cause;
  TraceSpace space;
  const char *next_step;
} by_space[] = {
    {CAUSE_INDEX_OUTSIDE, SPACE_SHARED,
     "Shared memory belongs to one block: index it by the thread's place in the block, and check "
     "its size against the block's, halo included."},
    {CAUSE_INDEX_OUTSIDE, SPACE_DYNAMIC_SHARED,
     "An extern __shared__ array has only the bytes that the launch's third argument reserves. "
     "Check that argument, and the index."},
    {CAUSE_INDEX_OUTSIDE, SPACE_LOCAL, "Check the index against the size of the thread's own array."},
    {CAUSE_INDEX_OUTSIDE, SPACE_CONSTANT, "Check the index against the size of the array."},
    {CAUSE_NEVER_WRITTEN, SPACE_SHARED,
     "Shared memory starts as garbage in every block. If the index is right, see which thread should have written that "
     "cell: think of halos, of a last tile that is not full, and of counters that need a zero."},
    {CAUSE_NEVER_WRITTEN, SPACE_LOCAL,
     "A thread's own array, struct or variable starts as garbage: give it a value first. If it is a "
     "copy, see whether the original had been written."},
    {CAUSE_RACE_LOCKSTEP, SPACE_GLOBAL,
     "Even the threads of one warp need not run in lockstep{volatile}. If other blocks may use these "
     "values too, write to a second array, or split the work into two launches. Within one block, "
     "__syncthreads() between the two steps is enough.{own_atomic}"},
};
// clang-format on

static Wording wording_for(const TraceFinding *record) {
  if (record->cause >= KERNEL_CAUSE_END || !by_cause[record->cause].message) return unknown_cause;
  Wording wording = by_cause[record->cause];
  if (record->cause == CAUSE_INDEX_OUTSIDE && record->offset < 0)
    wording.next_step = "Work out the index for that thread by hand. The first threads have no "
                        "neighbours before them, and need a guard.";
  if (record->cause == CAUSE_INDEX_OUTSIDE && record->offset < -(1LL << 18))
    wording.next_step =
        "Work out the index for that thread by hand. One so far below 0 often comes from a product "
        "that has overflowed an int, which ends at 2,147,483,647: use size_t if it is that large.";
  uint32_t space = record->object.space;
  if (space == SPACE_DYNAMIC_SHARED && record->cause == CAUSE_NEVER_WRITTEN) space = SPACE_SHARED;
  for (size_t i = 0; i < LENGTH(by_space); i++)
    if (by_space[i].cause == record->cause && by_space[i].space == space)
      wording.next_step = by_space[i].next_step;
  bool is_in_course = record->access.inside[0] || record->access.place.is_courses;
  if (is_in_course && record->kind == KIND_OUT_OF_BOUNDS)
    wording.next_step = course_function_advice;
  if (is_in_course && record->cause == CAUSE_NEVER_WRITTEN)
    wording.next_step = "The course's function reads what it is given. Work out what your call "
                        "passes to it in that thread, and what should have written that first.";
  if (record->cause == CAUSE_RACE_LOST_UPDATE && record->numbers[2])
    wording.next_step = TWO_AT_ONE_INDEX;
  return wording;
}

static Phrase coordinates(const uint32_t index[3], int64_t dimensions) {
  if (index[2] || dimensions == 3) return phrase("(%u,%u,%u)", index[0], index[1], index[2]);
  return index[1] || dimensions == 2 ? phrase("(%u,%u)", index[0], index[1])
                                     : phrase("%u", index[0]);
}

static bool is_in_shared(const TraceFinding *record) {
  return record->object.space == SPACE_SHARED || record->object.space == SPACE_DYNAMIC_SHARED;
}

/** Names the block too, where it helps to find the thread. */
static Phrase thread(const TraceAccess *access, const TraceFinding *record) {
  if (access->actor != ACTOR_THREAD) return phrase("a kernel");
  static const uint32_t first[3];
  bool is_any_block = is_in_shared(record) && memcmp(access->block, first, sizeof first) == 0;
  if (record->numbers[NUMBER_GRID_BLOCKS] == 1 || is_any_block)
    return phrase("thread %s",
                  coordinates(access->thread, record->numbers[NUMBER_BLOCK_DIMENSIONS]).text);
  return phrase("thread %s of block %s",
                coordinates(access->thread, record->numbers[NUMBER_BLOCK_DIMENSIONS]).text,
                coordinates(access->block, 1).text);
}

static int64_t element_size(const TraceFinding *record) {
  return record->object.element_bytes ? record->object.element_bytes : 1;
}

static bool is_scalar(const TraceFinding *record) {
  return record->offset == 0 && record->object.bytes == (uint64_t)element_size(record);
}

static Phrase object(const TraceFinding *record) {
  return record->object.space == SPACE_LOCAL ? phrase("its local memory") : object_phrase(record);
}

static Phrase variable(const TraceFinding *record) {
  const char *index = ends_with(record->element, "]") ? strrchr(record->element, '[') : NULL;
  if (index) return phrase("%.*s[]", (int)(index - record->element), record->element);
  if (record->element[0]) return phrase("%s", record->element);
  if (!record->object.name[0]) return object(record);
  return phrase("%s%s", record->object.name, is_scalar(record) ? "" : "[]");
}

/** The element, for a sentence that has named the object. */
static Phrase element(const TraceFinding *record) {
  if (record->element[0]) return phrase("%s", record->element);
  const char *name = record->object.name;
  int64_t size = element_size(record), index = record->offset / size - (record->offset % size < 0);
  if (!name[0]) return phrase("element %s", number_phrase(index).text);
  return is_scalar(record) ? phrase("%s", name) : phrase("%s[%" PRId64 "]", name, index);
}

static Phrase cell(const TraceFinding *record) {
  if (record->object.name[0] || record->element[0]) return element(record);
  if (record->object.space == SPACE_LOCAL && record->kind == KIND_OUT_OF_BOUNDS)
    return phrase("an element of a local array");
  if (record->object.space == SPACE_LOCAL) return phrase("a local variable or array");
  return phrase("%s of %s", element(record).text, object(record).text);
}

static Phrase beyond(const TraceFinding *record) {
  const TraceObject *object = &record->object;
  uint64_t count = object->bytes / (uint64_t)element_size(record);
  if (record->offset < 0) return phrase("before its start");
  if (object->space == SPACE_LOCAL) return phrase("past its end");
  if (object->space == SPACE_DYNAMIC_SHARED)
    return phrase("but the launch reserved %s bytes of shared memory", grouped(object->bytes).text);
  if (record->element[0] && record->detail[0])
    return phrase("past the end of %s, which is a %s", object->name, record->detail);
  if (record->element[0] && strpbrk(strchrnul(record->element, '['), "."))
    return phrase("past the end of an array of %s bytes", grouped(object->bytes).text);
  return phrase("past its end: it has room for %s element%s of %" PRId64 " byte%s",
                grouped(count).text, plural(count), element_size(record),
                plural((uint64_t)element_size(record)));
}

/** at_phrase(), with the functions that lie between that line and the access, and its callers. */
static Phrase at(const TraceAccess *access, const TraceAccess *first) {
  return phrase("%s%s%s", at_phrase(&access->place, &first->place).text,
                only_if(access->callers[0], phrase(" (%s)", access->callers)).text,
                only_if(access->inside[0], phrase(" (in %s)", access->inside)).text);
}

static Phrase integer(int64_t bytes, bool is_unsigned) {
  static const char *const names[] = {[1] = "char", [2] = "short", [4] = "int", [8] = "long long"};
  const char *name = ENTRY(names, bytes, NULL);
  if (!name) return phrase("its type");
  return phrase("%s %s, which ends at %s",
                is_unsigned  ? "an unsigned"
                : bytes == 4 ? "an"
                             : "a",
                name, grouped(UINT64_MAX >> (64 - 8 * bytes + !is_unsigned)).text);
}

static Phrase use(const TraceFinding *record) {
  const TracePlace *here = &record->access.place, *there = &record->other.place;
  if (!there->line || (there->line == here->line && strcmp(there->file, here->file) == 0))
    return phrase("%s", "");
  return phrase(", and it is used%s", at(&record->other, &record->access).text);
}

static Phrase written(const TraceFinding *record) {
  int64_t bytes = record->numbers[0];
  return only_if(bytes > 0 && bytes <= record->offset,
                 phrase("; the written part ends after %s of %s bytes", number_phrase(bytes).text,
                        grouped(record->object.bytes).text));
}

void explain_kernel_finding(const TraceFinding *record, Finding *finding) {
  static const char *const past[] = {"used", "read", "wrote", "updated", "freed"};
  static const char *const fetches[] = {"tex1Dfetch", "tex1D",        "tex2D",
                                        "tex3D",      "tex1DLayered", "tex2DLayered"};
  static const char *const textures[] = {"linear memory", "a 1-D array", "2-D memory",
                                         "a 3-D array",   "1-D layers",  "2-D layers"};
  const TraceAccess *access = &record->access, *other = &record->other;
  const int64_t *numbers = record->numbers;
  bool has_atomic = access->action == ACTION_ATOMIC || other->action == ACTION_ATOMIC;
  bool has_read = access->action == ACTION_READ || other->action == ACTION_READ;
  const Fact facts[] = {
      {"{who}", thread(access, record)},
      {"{other}", thread(other, record)},
      {"{does}", phrase("%s", action_verb(access->action))},
      {"{other_did}", phrase("%s", ENTRY(past, other->action, "used"))},
      {"{at}", at(access, access)},
      {"{other_at}", at(other, access)},
      {"{other_does}", phrase("%s", action_verb(other->action))},
      {"{other_at_first}", at(other, other)},
      {"{at_second}", at(access, other)},
      {"{kernel}", phrase("%s", access->name)},
      {"{object}", object(record)},
      {"{variable}", variable(record)},
      {"{element}", element(record)},
      {"{cell}", cell(record)},
      {"{beyond}", beyond(record)},
      {"{use}", use(record)},
      {"{written}", written(record)},
      {"{offset}", number_phrase(record->offset)},
      {"{bytes}", phrase("%s", grouped(record->bytes).text)},
      {"{detail}", phrase("%s", record->detail)},
      {"{number0}", number_phrase(numbers[0])},
      {"{number1}", number_phrase(numbers[1])},
      {"{number2}", number_phrase(numbers[2])},
      {"{integer}", integer(numbers[2], numbers[3])},
      {"{at_least}", only_if(numbers[3], phrase("at least "))},
      {"{fetch}", phrase("%s", ENTRY(fetches, numbers[0], ""))},
      {"{right_fetch}", phrase("%s", ENTRY(fetches, numbers[1], ""))},
      {"{texture}", phrase("%s", ENTRY(textures, numbers[1], ""))},
      {"{fetch_type}", phrase("%s", numbers[2] ? "floats" : "integers")},
      {"{texture_type}", phrase("%s", numbers[2] ? "integers" : "floats")},
      {"{blocks}", number_phrase(numbers[NUMBER_GRID_BLOCKS])},
      {"{address}", phrase("0x%" PRIx64, (uint64_t)numbers[0])},
      {"{mask}", phrase("0x%08x", (unsigned)numbers[0])},
      {"{callers}", phrase("0x%08x", (unsigned)numbers[1])},
      {"{volatile}", only_if(numbers[0], phrase(", and volatile does not make them"))},
      {"{same_thread}",
       only_if(numbers[1],
               phrase("The two have the same threadIdx: does the index lack blockIdx? "))},
      {"{own_atomic}",
       only_if(has_atomic && has_read,
               phrase(" If the read is only to learn what the thread's own atomic did, "
                      "use the value that the atomic returns instead."))},
      {"{across_blocks}",
       phrase("%s", has_atomic ? "A final value can be read only in a later launch."
                    : is_scalar(record)
                        ? "If blocks combine their values in this one cell, that takes an atomic. "
                          "Otherwise split the work into two launches."
                        : "Write to a second array, or split the work into two launches.")},
      {"{no_grid_barrier}",
       only_if(numbers[0], phrase("__syncthreads() holds only the threads of one block. "))},
  };
  wording_fill(wording_for(record), facts, LENGTH(facts), finding);
}
