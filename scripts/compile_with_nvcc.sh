#!/bin/sh
# compile_with_nvcc.sh [--to-ptx] [NVCC]: compiles every demo, skeleton, solution, driver and
# benchmark with warnings as errors. It needs MPI's headers, and no GPU.
# Each demo is linked with its skeleton and with its solution. The other files, and with --to-ptx all
# of them, stop at PTX: nvcc has then read both host and device code, in a third of the time.
set -eu
cd "${0%/*}/.."
mode=--link
case ${1-} in --to-ptx | --link) mode=$1 && shift ;; esac
nvcc=${1:-nvcc}
mkdir -p build/nvcc

compile() {
  "$nvcc" -std=c++17 -arch=sm_75 --extended-lambda -Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror "$@"
}

compile_exercise() {
  folder=$1
  name=${folder##*/}
  out=build/nvcc/$name
  mkdir -p "$out"
  if [ "$mode" = --link ]; then stage=-c; else stage=-ptx; fi
  # A skeleton has gaps, so it leaves things unused.
  compile $stage -diag-suppress 177,550 -Xcompiler -Wno-unused,-Wno-unused-parameter \
    "$folder/$name.cu" -o "$out/skeleton.o"
  compile $stage -I"$folder" "solutions/$folder.cu" -o "$out/solution.o"
  compile $stage "$folder/main.cu" -o "$out/main.o"
  compile -ptx -I. "$folder/drive.cu" -o "$out/drive.ptx"
  [ "$mode" = --link ] || return 0
  for answer in skeleton solution; do
    "$nvcc" -arch=sm_75 --no-device-link "$out/main.o" "$out/$answer.o" -o "$out/$answer"
  done
}

if [ $# -eq 2 ]; then
  # shellcheck disable=SC2046 # The folders are several words.
  case $2 in
    */main.cu) compile_exercise "${2%/*}" ;;
    *_ranks.cu) compile -ptx $(mpicc -show | tr ' ' '\n' | sed -n 's/^-I/-isystem /p') "$2" -o build/nvcc/ranks.ptx ;;
    *) compile -ptx -I. $(printf -- '-I%s ' week*/*/) "$2" -o "build/nvcc/${2##*/}.ptx" ;;
  esac
  echo "compiled ${2%/main.cu}"
  exit
fi
"$nvcc" --version | grep release
# The smallest toolkits come without cuBLAS.
left_out='^$'
echo '#include <cublas_v2.h>' | "$nvcc" -E -x cu - >/dev/null 2>&1 || left_out=matmul_library
printf '%s\n' bench/*.cu reco/device/*.cu slides/code/*.cu week*/*/main.cu grader/*/*.cu \
  solutions/*/*_tuned.cu solutions/*/*_naive.cu solutions/*/*_library.cu | grep -v "$left_out" |
  xargs -P "$(nproc)" -n 1 "scripts/${0##*/}" "$mode" "$nvcc"
