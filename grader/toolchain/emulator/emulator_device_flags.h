/** @file
 * What clang is told when it compiles device code to PTX for the emulator.
 */
#ifndef GRADER_TOOLCHAIN_EMULATOR_EMULATOR_DEVICE_FLAGS_H
#define GRADER_TOOLCHAIN_EMULATOR_EMULATOR_DEVICE_FLAGS_H

/** The flags, beside those that both passes take. One build serves both the counters, which need
 * -O2, and the checks, which need the program as it was written:
 * - a variable that is never given a value draws a warning;
 * - with -fmath-errno, the built-ins behind std::sin become calls that the executor can supply;
 * - an endless loop stays, and so does a branch around a variable's only assignment, as in
 *   `if (lane == 0) start = ...; __shfl_sync(mask, start, 0)`;
 * - a switch becomes plain branches;
 * - like statements on two sides of a branch are not merged, which would lose their lines;
 * - an instruction that has lost its line says so, and does not take its neighbour's;
 * - under a sanitizer the optimiser makes no load that the source does not, as it otherwise would
 *   for `t == 0 ? sum : 0`. This one needs no start-up code, and all its checks are turned off. */
#define EMULATOR_DEVICE_FLAGS(clang_major)                                                         \
  "--cuda-device-only", "-Wuninitialized", "-Wno-sometimes-uninitialized", "-gline-tables-only",   \
      "-fmath-errno", "-fno-finite-loops", "-fno-jump-tables", "-Xclang",                          \
      (clang_major) < 15 ? "-disable-noundef-analysis" : "-no-enable-noundef-analysis", "-Xclang", \
      "-fsanitize=kernel-hwaddress", "-mllvm", "-hwasan-instrument-reads=0", "-mllvm",             \
      "-hwasan-instrument-writes=0", "-mllvm", "-hwasan-instrument-atomics=0", "-mllvm",           \
      "-hwasan-instrument-byval=0", "-mllvm", "-hwasan-instrument-stack=0", "-mllvm",              \
      "-hwasan-instrument-mem-intrinsics=0", EMULATOR_OPTIMISER_FLAGS

/** Those of them that matter from LLVM's IR on. */
#define EMULATOR_OPTIMISER_FLAGS                                                                   \
  "-O2", "-Xclang", "-target-feature", "-Xclang", "+ptx64", "-mllvm",                              \
      "-simplifycfg-hoist-common=false", "-mllvm", "-simplifycfg-sink-common=false", "-mllvm",     \
      "-enable-tail-merge=false", "-mllvm", "-use-unknown-locations=Enable"

/** Further flags for the builds that estimate registers and look for overruns. nvcc inlines nearly
 * every call, and unrolls a loop over a thread's own array at least as far as this does. */
#define EMULATOR_UNROLLING_FLAGS                                                                   \
  "-mllvm", "-unroll-threshold=2000", "-mllvm", "-inline-threshold=5000"

#endif
