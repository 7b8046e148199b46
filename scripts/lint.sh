#!/bin/sh
# Runs clang-format, clang-tidy and shellcheck over every file in the repository, or over those named.
# With no file named, it checks the layout too.
set -eu
cd "${0%/*}/.."

if [ $# -gt 0 ]; then
  files=$(printf '%s\n' "$@")
else
  files=$(git ls-files --cached --others --exclude-standard)
fi
matching() { printf '%s\n' "$files" | grep -E "$1" || true; }
# With its default budget of paths for each function, the analyser takes many times as long.
tidy() {
  xargs -r -P "$(nproc)" -I {} clang-tidy --quiet "$@" -Xclang -analyzer-config -Xclang max-nodes=7500 2>&1
}

status=0
if [ $# -eq 0 ]; then
  echo layout
  scripts/check_includes.py || status=1
  unlisted=$(git ls-files | cut -d / -f 1 | uniq | grep -v '^[.]' | grep -vxF "$(packaging/contents.sh)" || true)
  for part in $unlisted; do
    echo "packaging/contents.txt does not say where $part goes"
    status=1
  done
fi

echo clang-format
matching '\.(c|h|hpp|cu|cuh)$' | xargs -r clang-format --dry-run --Werror || status=1

echo shellcheck
matching '\.(ba)?sh$|/run_autograder$|^gpucourse$|^\.ci/run$' | xargs -r shellcheck || status=1

log=$(mktemp)
trap 'rm -f "$log" "$log.pch"' EXIT
exercises=$(for folder in week*/*/; do printf -- '-iquote %s ' "$folder"; done)
switches='-DFIXED=1'
mpi=$(mpicc -show | tr ' ' '\n' | sed -n 's/^-I/-isystem /p')

echo clang-tidy
# Some test answers claim that they do not compile.
files=$(printf '%s\n' "$files" | grep -vxF "$(grep -rlx '// expect: does not compile.*' tests/answers)" || true)
# Only these of GCC's headers are shown to clang, which would otherwise take its stdatomic.h too.
mkdir -p build/directive_headers
ln -sf "$(cc -print-file-name=include/omp.h)" "$(cc -print-file-name=include/openacc.h)" build/directive_headers
# CUDA is read as the emulator reads it, so that linting needs no toolkit. Its prelude is read once.
cuda='-x cuda -std=c++17 --cuda-host-only -nocudainc -nocudalib --cuda-path=/nonexistent
  -Xclang -target-sdk-version=11.0 -Xclang -fno-cuda-host-device-constexpr
  -I. -isystem emulator/include -isystem emulator/include/emulator/standard'
prelude=$log.pch
# shellcheck disable=SC2086 # The flags are several words.
"$(dirname "$(readlink -f "$(command -v clang-tidy)")")/clang" $cuda -include cuda_runtime.h \
  -S -Xclang -emit-pch /dev/null -o "$prelude"
# shellcheck disable=SC2086 # Both lists are several words.
{
  matching '\.c$' |
    tidy {} -- -std=c11 -D_GNU_SOURCE -DWITH_ZLIB -I. -Iemulator/include -Ireco/library $exercises $switches \
      -idirafter build/directive_headers || status=1
  # What calls CUB or cuBLAS, launches from a kernel or uses a removed API cannot be read so.
  matching '\.cu$' | grep -v -e thrust -e '_library\.cu$' -e '/children\.cu$' -e /old_code/ \
    -e /sanitizer_logs/faults.cu |
    tidy {} -- $cuda -include-pch "$prelude" $mpi $exercises $switches || status=1
  # Thrust throws, its own headers trip the analyser, and its skeleton leaves values unused.
  # Its test answers may name CUDA's policies, which only the host model and nvcc have.
  matching 'thrust.*\.cu$' | grep -v '^tests/answers/' |
    tidy --checks='-*.NonNullParamChecker,-*.DeadStores,-*-exception-escape' {} \
      -- -x c++ -std=c++17 -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP -I. \
      $exercises $switches || status=1
} >"$log"
grep -v -E 'warnings? (and [0-9]+ errors? )?generated' "$log" || true
exit $status
