#include "grader/toolchain/dialect/unsupported.h"

#include "grader/support/source.h"
#include "grader/support/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/** Part of CUDA that the emulator lacks. No pattern may match a likely misspelling of something
 * that it has, since that is the learner's own error. */
typedef struct {
  const char *what;
  const char *patterns; /**< for fnmatch(), separated by spaces */
} Family;

static const Family headers[] = {
    {"NVIDIA's libraries", "cublas*.h cufft*.h curand*.h cusolver*.h cusparse*.h cudnn*.h npp*.h "
                           "nccl.h nvjpeg.h cutlass/* cute/* library_types.h"},
    {"CUDA's C++ libraries", "thrust/* cub/* cuda/* nv/target"},
    {"floats of 8 bits and fewer", "cuda_fp[468].h"},
    {"profiling", "nvToolsExt?*.h nvtx3/* cupti*.h nvml.h cudaProfiler.h cuda_occupancy.h"},
    {"graphics", "cuda_*_interop.h cudaGL.h cudaEGL.h surface_*.h"},
    {"compiling at run time", "nvrtc.h nvJitLink.h nvvm.h"},
    {"asynchronous work inside kernels", "cuda_awbarrier*.h"},
    {"the toolkit's inner headers", "crt/* host_config.h common_functions.h "
                                    "device_double_functions.h cudaTypedefs.h"},
};

static const Family names[] = {
    {"the driver API",
     "cuInit cuCtx* cuDevice* cuDriver* cuEvent* cuFunc* cuGet* cuLaunch* cuMem* cuModule* "
     "cuStream* CUcontext CUdevice* CUevent CUfunction CUmodule CUresult CUstream CUDA_SUCCESS"},
    {"surfaces", "cuda*SurfaceObject* surf[123]D* surfCubemap* cudaBoundaryMode*"},
    {"cubemap and mipmapped textures",
     "tex[12]DLayered[GL]* texCubemap* tex[123]DLod tex[123]DGrad tex2Dgather cuda*Mipmapped* "
     "cudaResViewFormat* cudaGetTextureObjectResourceViewDesc"},
    {"floats of 8 bits and fewer", "__nv_*fp[468]*"},
    {"the compiler's inner functions", "__nv_[acd-gi-z]*"},
    {"textures of 16-bit floats", "cudaCreateChannelDescHalf*"},
    {"tensor cores on fewer than 8 bits", "experimental bmma_sync"},
    {"groups larger than a block", "this_cluster cluster_group this_multi_grid __cluster* "
                                   "cudaLaunchCooperativeKernel?* cudaOccupancyMax*Cluster*"},
    {"launch and stream attributes",
     "cudaLaunchAttribute[A-Z]* cudaStreamAttribute[A-Z]* cudaKernelNodeAttr* clusterDim "
     "programmatic* cudaStreamGetAttribute cudaStreamCopyAttributes "
     "cudaTriggerProgrammatic* cudaGridDependency* cudaFuncAttribute[CNR]*"},
    {"sharing with other programs and devices",
     "cudaIpc* cudaGraphics* cudaGL* cudaEGL* cudaVDPAU* cuda*External[MS]* "
     "cudaMemcpy3DPeer* cudaSetValidDevices"},
    {"memory pools of a program's own",
     "cudaMemPoolCreate cudaMemPoolDestroy cudaMemPoolProps cudaMemPool[EI]*port* "
     "cudaMemPool[GS]etAccess cudaMemPoolAttrUsed* cudaMemPoolAttrReserved* cudaMemPoolReuse* "
     "cudaDeviceSetMemPool cudaMem[GS]et*MemPool cudaMemAllocationType* cudaMemAccess*"},
    {"the rarer graph calls",
     "cudaGraphAddEvent* cudaGraphAddMemAllocNode cudaGraphAddMemFreeNode cudaMemAllocNodeParams "
     "cudaGraphAddMemcpyNode*Symbol cudaGraphAddNode cudaGraphNodeParams cudaGraphConditional* "
     "cudaGraphDebugDot* cudaGraphDestroyNode cudaGraph*Node[GS]et[ADEG]* "
     "cudaGraph*[cty]NodeSetParams cudaGraphMemcpyNodeSetParams1D cudaGraph*SetParams*Symbol "
     "cudaGraphExecNodeSetParams cudaGraph*[ty]NodeGetParams cudaGraphExec*hNodeSetParams "
     "cudaGraphNodeSetParams cudaGraphExecGetFlags cudaGraphInstantiate*Params "
     "cudaGraphNodeFindInClone cudaGraphRemoveDependencies cudaGraphNodeType[CEW]* "
     "cuda*UserObject* cudaDevice*GraphMem* cudaStreamBeginCaptureToGraph "
     "cudaStreamUpdateCaptureDependencies"},
    {"the rarer runtime calls",
     "cuda*BatchAsync cudaMemcpy*ArrayToArray cudaMemcpyToArrayAsync cudaMemcpyFromArrayAsync "
     "cudaMemRangeGetAttributes cudaArrayGet[MPS]* cudaDeviceGet*PCIBusId cudaDeviceGetTexture* "
     "cudaFuncGetName cudaFuncGetParamInfo cudaGetDriverEntryPoint* "
     "cudaGetFuncBySymbol cudaGetKernel cudaInitDevice cudaLibrary* cudaLogs* "
     "cudaOccupancyAvailable* cudaOccupancyMaxPotential*WithFlags cudaStreamGetId "
     "cudaStreamGetDevice "
     "maxSurface* maxTexture*Mipmap maxTexture*Cubemap* luid* cudaDevAttrMaxSurface* "
     "cudaDevAttrMaxTexture*[LCGM]*"},
    {"the rarer calls of NVTX", "nvtx[A-Z]*"},
    {"the rarer device functions",
     "__vi*16x2* __pipeline_arrive_on __mbarrier* __isConstant __isGridConstant "
     "__prof_trigger __brkpt [jy]n [jy]nf cyl_bessel* normf rnormf "
     "rnorm4d* remquo* scalbln* __fmaf_ieee*"},
};

/** A missing header that is one slip away from one of these is the learner's mistake. */
static const char *const usual_headers[] = {"cuda.h",
                                            "cuda_runtime.h",
                                            "cuda_runtime_api.h",
                                            "cooperative_groups.h",
                                            "device_launch_parameters.h",
                                            "assert.h",
                                            "float.h",
                                            "limits.h",
                                            "math.h",
                                            "stdbool.h",
                                            "stddef.h",
                                            "stdint.h",
                                            "stdio.h",
                                            "stdlib.h",
                                            "string.h",
                                            "time.h",
                                            "algorithm",
                                            "chrono",
                                            "cmath",
                                            "cstdio",
                                            "cstdlib",
                                            "iostream",
                                            "string",
                                            "vector"};

/** How compilers and the linker say that a name is missing; the name follows. */
static const char *const missing[] = {"use of undeclared identifier '",
                                      "unknown type name '",
                                      "no template named '",
                                      "no member named '",
                                      "no type named '",
                                      "undefined reference to `"};

/** Errors that mean a feature. */
static const struct {
  const char *pattern, *what;
} features[] = {
    {"*no * named * in*'cuda[':]*", "this part of libcu++, CUDA's C++ library"},
    {"*needs target feature*", "instructions newer than compute capability 7.5"},
};

static const char *family_of(const char *name, const Family *families, size_t count) {
  for (size_t i = 0; i < count; i++) {
    for (const char *next = families[i].patterns; *next; next += strspn(next, " ")) {
      char pattern[80];
      const size_t length = strcspn(next, " ");
      SET_TEXT(pattern, "%.*s", (int)length, next);
      if (fnmatch(pattern, name, 0) == 0) return families[i].what;
      next += length;
    }
  }
  return NULL;
}

/** Words the finding if the name that @p start points to belongs to one of the families. */
static bool name_family(Finding *finding, const char *start, const Family *families, size_t count) {
  SET_TEXT(finding->object, "%.*s", (int)strcspn(start, "'("), start);
  const char *what = family_of(finding->object, families, count);
  if (what) SET_TEXT(finding->message, "the emulator does not have %s (%s)", finding->object, what);
  return what;
}

/** Whether two names differ by one letter added, dropped or changed, or by two swapped. */
static bool is_one_slip_from(const char *name, const char *right) {
  while (*name && *name == *right) name++, right++;
  if (!*name || !*right) return strlen(name) + strlen(right) == 1;
  const bool swapped =
      name[0] == right[1] && name[1] == right[0] && strcmp(name + 2, right + 2) == 0;
  return swapped || strcmp(name + 1, right + 1) == 0 || strcmp(name + 1, right) == 0 ||
         strcmp(name, right + 1) == 0;
}

static bool is_misspelt_header(const char *name) {
  for (size_t i = 0; i < LENGTH(usual_headers); i++)
    if (is_one_slip_from(name, usual_headers[i])) return true;
  return false;
}

/** A missing <header> is some library that this machine lacks. A missing "header" is the
 * learner's own file, unless it is known to be NVIDIA's. */
static bool explain_header(const char *log, const char *start, Finding *finding) {
  if (name_family(finding, start, headers, LENGTH(headers))) return true;
  const bool is_helper = starts_with(finding->object, "helper_");
  char bracketed[sizeof finding->object + 2];
  SET_TEXT(bracketed, "<%s>", finding->object);
  if (!is_helper && (!strstr(log, bracketed) || is_misspelt_header(finding->object))) return false;
  SET_TEXT(finding->message, "the emulator does not have %s%s", finding->object,
           is_helper ? " (a helper of NVIDIA's samples, not part of CUDA)" : "");
  SET_TEXT(finding->next_step, "%s",
           is_helper ? "Name the samples' Common folder with -I, as for nvcc."
                     : "If this machine has that header, name its folder with -I.");
  return true;
}

static bool explain_error(const char *log, const char *error, Finding *finding) {
  if (strstr(error, "' file not found"))
    return explain_header(log, strchr(error, '\'') + 1, finding);
  for (size_t i = 0; i < LENGTH(missing); i++) {
    const char *found = strstr(error, missing[i]);
    if (found && name_family(finding, found + strlen(missing[i]), names, LENGTH(names)))
      return true;
  }
  for (size_t i = 0; i < LENGTH(features); i++) {
    if (fnmatch(features[i].pattern, error, 0) != 0) continue;
    SET_TEXT(finding->message, "the emulator does not have %s: %s", features[i].what,
             error + strlen("error: "));
    return true;
  }
  return false;
}

/** Libraries that the emulator has only in part, so that clang's refusal proves no mistake. */
static const struct {
  const char *name;
  const char *folder;   /**< of its headers */
  const char *signs[4]; /**< of it in an error's own words */
} partial_libraries[] = {
    {"Thrust", "/thrust/", {"thrust::", "'thrust'", "'device_vector", "'host_vector"}},
    {"libcu++", "/cuda/std/", {"cuda::std::"}},
};

/** @p report is the error's row and its notes. */
static bool involves_library(const char *report, const char *error, size_t library) {
  if (strstr(report, partial_libraries[library].folder)) return true;
  const char *const *signs = partial_libraries[library].signs;
  for (size_t i = 0; i < LENGTH(partial_libraries->signs) && signs[i]; i++)
    if (strstr(error, signs[i])) return true;
  return false;
}

/** @p later is the log after the error's @p row. */
static bool explain_library(const char *row, const char *later, const char *error,
                            Finding *finding) {
  // A name that the user's own code lacks is a slip, whichever library has a similar one.
  const bool is_slip = strstr(error, "undeclared identifier");
  const char *next_error = strstr(later, "error: ");
  const char *end = next_error ? memrchr(later, '\n', next_error - later) : later + strlen(later);
  Text report = {0};
  text_add(&report, row, strlen(row));
  if (end && !is_slip) text_add(&report, later, end - later);
  size_t library = 0;
  while (library < LENGTH(partial_libraries) &&
         !involves_library(report.data, is_slip ? "" : error, library))
    library++;
  text_free(&report);
  if (library == LENGTH(partial_libraries)) return false;
  SET_TEXT(finding->object, "%s", partial_libraries[library].name);
  SET_TEXT(finding->message, "the emulator has only part of %s, which does not take this: %.300s",
           partial_libraries[library].name, error + strlen("error: "));
  SET_TEXT(finding->next_step, "If nvcc compiles the program, run it on a GPU. "
                               "docs/emulator.md lists what the emulator has.");
  return true;
}

static void read_place(const char *row, Finding *finding) {
  const size_t length = strcspn(row, ":");
  char file[TRACE_FILE_BYTES];
  SET_TEXT(file, "%.*s", (int)length, row);
  if (!row[length] || !source_is_users(file)) return;
  SET_TEXT(finding->file, "%s", source_shown_name(file));
  finding->line = (int)strtol(row + length + 1, NULL, 10);
}

bool unsupported_in_log(const char *log, FindingList *findings) {
  // Only the first error counts: a mistake before the unsupported part is still the learner's.
  for (const char *next = log; *next; next += strspn(next, "\n")) {
    char row[1024];
    const size_t length = strcspn(next, "\n");
    SET_TEXT(row, "%.*s", (int)length, next);
    next += length;
    const char *error = strstr(row, "undefined reference to");
    if (!error) error = strstr(row, "error: ");
    if (!error) continue;
    Finding finding = {.kind = KIND_UNSUPPORTED};
    SET_TEXT(finding.next_step, "This is no mistake of yours: run the program on a GPU. "
                                "docs/emulator.md lists what the emulator has.");
    if (!explain_error(log, error, &finding) && !explain_library(row, next, error, &finding))
      return false;
    read_place(row, &finding);
    findings_add(findings, &finding);
    return true;
  }
  return false;
}

Finding unsupported_dialect(const char *file, int line, const char *error) {
  Finding finding = {.kind = KIND_UNSUPPORTED, .line = line};
  SET_TEXT(finding.file, "%s", file);
  SET_TEXT(finding.message, "nvcc accepts this, but the emulator's compiler, clang, does not: %s",
           error);
  SET_TEXT(finding.next_step,
           "This is no mistake of yours: write the line another way, or run the program on a GPU.");
  return finding;
}
