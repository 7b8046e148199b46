#include "grader/toolchain/dialect/dialect.h"

#include "grader/support/source.h"

#include <fnmatch.h>
#include <string.h>

#define UNDECLARED(name) "use of undeclared identifier '" name "'|unknown type name '" name "'|"
#define GROUPS_LACK(name) "no member named '" name "' in namespace 'cooperative_groups'|"
#define HOST_CALL                                                                                  \
  "*call to __host__ function from __[gd]|reference to __host__ function|"                         \
  "only the host has"

// The first that fits counts.
static const KnownMessage errors[] = {
    {"*__emulator_index*in __host__ function|*call to __device__ function from "
     "__host__*operator ?i[mn]*3()",
     ANYWHERE, NVCC_CANNOT_LINK,
     .advice = "threadIdx, blockIdx, blockDim and gridDim exist only in __global__ and __device__ "
               "functions. "
               "On the host, declare a dim3 of your own."},
    {"no setter defined for property", ANYWHERE, NVCC_REFUSES,
     .advice = "threadIdx, blockIdx, blockDim and gridDim can only be read. The launch sets them."},

    // Calls and variables across the two sides
    {"*'erf*inv*'*call to __device__ function from __host__|*'erfcx*'*call to __device__ function "
     "from __host__|"
     "*'normcdfinv*'*call to __device__ function from __host__",
     ANYWHERE, NVCC_ACCEPTS, .advice = "The emulator has this function only for kernels."},
    {HOST_CALL, IN_BOTH, NVCC_ACCEPTS,
     .advice =
         "This __host__ __device__ function calls one that only the host has. nvcc merely warns, "
         "and on a GPU the kernel then leaves out its work. Call a function that the device has "
         "too."},
    {"only the host has", ANYWHERE, NVCC_REFUSES,
     .advice = "In device code, the arguments of a maths function must be all float or all double. "
               "Cast an integer, and write a float constant as 1.0f."},
    {"reference to __host__ function*limits:", ANYWHERE, NVCC_REFUSES,
     .advice = "std::numeric_limits is for the host. Use FLT_MAX from <float.h>, INT_MAX or "
               "INFINITY, or a "
               "constexpr variable outside the function."},
    {"no matching function for call to 'm[ia][nx]'*call to __host__ function from __[gd]", ANYWHERE,
     NVCC_REFUSES,
     .advice = "std::min and std::max are for the host. Device code has min and max with no std::, "
               "and fminf and fmaxf."},
    {HOST_CALL, ANYWHERE, NVCC_REFUSES,
     .advice = "Device code can call only functions that are marked __device__. That leaves out "
               "constexpr "
               "functions with no such mark, and nearly all of std::."},
    {"*call to __device__ function from __host__ function", ANYWHERE, NVCC_REFUSES,
     .advice =
         "Host code cannot call a __device__ function. Mark a function __host__ __device__ if both "
         "sides need it."},
    {"reference to __device__ function '*' in __host__ __device__", IN_BOTH, NVCC_REFUSES,
     .advice = "A __host__ __device__ function can use what only the device has under #ifdef "
               "__CUDA_ARCH__."},
    {"reference to __host__ variable", ANYWHERE, NVCC_REFUSES,
     .advice =
         "Device code cannot reach a host variable. Pass its value as an argument, or declare it "
         "__constant__."},
    {"reference to __global__ function * in __*__ function|*call to __global__ function from",
     ANYWHERE, NVCC_REFUSES,
     .advice = "Launch kernels from the host. A launch from device code (dynamic parallelism) "
               "needs -rdc=true, which `gpucourse run` takes and the exercises do not."},

    // Names that are missing
    {UNDECLARED("*printf") UNDECLARED("std[eo][ru][rt]") UNDECLARED("*puts") UNDECLARED("FILE"),
     ANYWHERE, NVCC_REFUSES, .advice = "It needs #include <stdio.h>."},
    {UNDECLARED("assert"), ANYWHERE, NVCC_REFUSES, .advice = "It needs #include <assert.h>."},
    {UNDECLARED("FLT_[EM][AIP]*") UNDECLARED("DBL_[EM][AIP]*"), ANYWHERE, NVCC_REFUSES,
     .advice = "It needs #include <float.h>."},
    {UNDECLARED("uint*_t") UNDECLARED("*INT[0-9]*_M[AI][NX]") UNDECLARED("SIZE_MAX"), ANYWHERE,
     NVCC_REFUSES, .advice = "It needs #include <stdint.h>."},
    {UNDECLARED("CUDART_*"), ANYWHERE, NVCC_REFUSES,
     .advice = "It needs #include <math_constants.h>."},
    {UNDECLARED("half") UNDECLARED("__half*"), ANYWHERE, NVCC_REFUSES,
     .advice = "If you mean the 16-bit float, it needs #include <cuda_fp16.h>."},
    {GROUPS_LACK("reduce") GROUPS_LACK("??clusive_scan") GROUPS_LACK("plus") GROUPS_LACK("less")
         GROUPS_LACK("greater"),
     ANYWHERE, NVCC_REFUSES,
     .advice = "It needs #include <cooperative_groups/reduce.h>, or scan.h for the scans."},
    {UNDECLARED("__shfl") UNDECLARED("__shfl_[dux]*[npr]") UNDECLARED("__ballot")
         UNDECLARED("__a[ln][ly]"),
     ANYWHERE, NVCC_REFUSES,
     .advice = "Today's cards have only the form that ends in _sync, whose first argument is a "
               "mask of lanes."},

    // Arguments of the wrong type
    {"call to 'm[ia][nx]' is ambiguous", ANYWHERE, NVCC_REFUSES,
     .advice = "Give both arguments the same type."},
    {"no matching function for call to 'atomic", ANYWHERE, NVCC_REFUSES,
     .advice =
         "Atomics take a plain pointer to int, unsigned or unsigned long long. Only atomicAdd also "
         "takes float and double, and atomicExch float."},
    {"no matching function for call to '__ld[gcl]", ANYWHERE, NVCC_REFUSES,
     .advice =
         "It loads a number, or a vector type such as float2 or float4, and no other struct."},

    // What nvcc lets through
    {"arithmetic on*pointer*to void", ANYWHERE, NVCC_ACCEPTS,
     .advice = "Cast the pointer to char * first."},
    {"cannot jump from switch*jump bypasses variable initialization", IN_DEVICE | IN_OTHER_FILE,
     NVCC_ACCEPTS, .advice = "Put braces around the statements of the case."},
    {"initialization is not supported for __shared__", ANYWHERE, NVCC_REFUSES,
     .advice = "A __shared__ variable takes no initialiser. Have a thread set it, and then wait at "
               "a barrier.",
     .code = "*[=({]*"},
    {"initialization is not supported for __shared__", ANYWHERE, NVCC_ACCEPTS,
     .advice =
         "Give the type no constructor and no default values, since none is run in shared memory."},
    {"variable-sized object may not be initialized", IN_HOST | IN_OTHER_FILE, NVCC_ACCEPTS,
     .advice = "Fill the array after its declaration."},
    {"invalid value '*'; must be positive|expected a for, while, or do-while loop to follow",
     ANYWHERE, NVCC_ACCEPTS, .advice = "Remove the #pragma unroll, which nvcc ignores there."},
    {"cannot pass * through variadic function", ANYWHERE, NVCC_ACCEPTS,
     .advice = "What the function then receives is undefined. Pass a number or a pointer."},
    {"*implicitly deleted because variant field*non-trivial copy assignment", ANYWHERE,
     NVCC_ACCEPTS, .advice = "Copy the union's vector member, and not the whole union."},
};

// The flags of emulator_build.c make warnings of some of clang's errors. Host code also has to pass
// GCC, which is stricter than nvcc's own front end.
static const KnownMessage warnings[] = {
    {"constant expression evaluates to * which cannot be narrowed", IN_HOST | IN_BOTH,
     .verdict = NVCC_REFUSES},
    {"type '*' cannot be narrowed to", IN_HOST | IN_BOTH, .code = "[0-9.]*[0-9.fF]"},
    {"non-void * should return a value", IN_HOST | IN_BOTH, .verdict = NVCC_REFUSES},
    {"void * should not return a value", ANYWHERE, .verdict = NVCC_REFUSES},
    {"ISO C++ requires field designators to be specified in declaration order", ANYWHERE,
     .verdict = NVCC_REFUSES},
};

static bool fits(const KnownMessage *known, const ClangMessage *message) {
  if (!(known->spaces & message->space) || !clang_message_fits(message, known->messages))
    return false;
  if (!known->code) return true;
  const char *place = message->place ? message->place : "";
  char code[256];
  SET_TEXT(code, "%.*s", (int)strcspn(place, ",;}"), place);
  return fnmatch(known->code, code, 0) == 0;
}

KnownMessage dialect_of_error(ClangLog log) {
  for (ClangMessage message; clang_log_next(&log, &message);) {
    if (!message.is_error) continue;
    for (size_t i = 0; i < LENGTH(errors); i++)
      if (fits(&errors[i], &message)) return errors[i];
    break;
  }
  return (KnownMessage){.verdict = NVCC_REFUSES};
}

bool dialect_refuses_warning(ClangLog log, ClangMessage *warning) {
  while (clang_log_next(&log, warning))
    for (size_t i = 0; i < LENGTH(warnings); i++)
      if (source_is_users(warning->row) && fits(&warnings[i], warning)) return true;
  return false;
}
