#!/bin/sh
# compile_with_nvcc.sh [--graded] [NVCC]: compiles every demo, skeleton, solution, driver and
# benchmark with warnings as errors. It needs MPI's headers, and no GPU.
# Each demo is linked with its solution. The other files stop at PTX: nvcc has then read both host and
# device code, in a third of the time. Nothing is run, so nothing is optimised, which needs nvcc 12.9.
# --graded takes only what a check or reco needs.
set -eu
cd "${0%/*}/.."
mode=--all
case ${1-} in --graded | --all) mode=$1 && shift ;; esac
nvcc=${1:-nvcc}
mkdir -p build/nvcc

compile() {
  "$nvcc" -std=c++17 -arch=sm_75 --extended-lambda --Ofast-compile=max -Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror "$@"
}

compile_exercise() {
  folder=$1
  name=${folder##*/}
  out=build/nvcc/$name
  mkdir -p "$out"
  compile -ptx -I. "$folder/drive.cu" -o "$out/drive.ptx"
  if [ "$mode" = --graded ]; then
    compile -ptx -I"$folder" "solutions/$folder.cu" -o "$out/solution.ptx"
    return
  fi
  # A skeleton has gaps, so it leaves things unused.
  compile -ptx -diag-suppress 177,550 "$folder/$name.cu" -o "$out/skeleton.ptx"
  compile --no-device-link -I"$folder" "$folder/main.cu" "solutions/$folder.cu" -o "$out/demo"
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
echo '#include <cublas_v2.h>' | "$nvcc" -E -x cu - >/dev/null 2>&1 || left_out='\(matmul\|tensor_cores\)_library'
set -- reco/device/*.cu week*/*/main.cu grader/*/*.cu
[ "$mode" = --graded ] || set -- "$@" bench/*.cu slides/code/*.cu \
  solutions/*/*_tuned.cu solutions/*/*_naive.cu solutions/*/*_library.cu
printf '%s\n' "$@" | grep -v "$left_out" |
  xargs -P "$(nproc)" -n 1 "scripts/${0##*/}" "$mode" "$nvcc"
