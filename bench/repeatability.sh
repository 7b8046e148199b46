#!/bin/sh
# repeatability.sh COUNT (EXERCISE | solutions/weekNN/NAME_naive.cu)…: grades the speed of each
# plain solution or naive answer COUNT times, as `check` does, each time on new inputs.
# LOAD='BUSY_MS IDLE_MS [BLOCKS]' has another process use the GPU meanwhile. Needs a GPU and nvcc.
set -eu
cd "${0%/*}/.."
count=${1:?how many gradings}
shift
make -s -j"$(nproc)" all build/bin/repeatability
if [ -n "${LOAD-}" ]; then
  [ -n "$(find build/bin -name gpu_load -newer bench/gpu_load.cu)" ] ||
    nvcc -O2 -arch=native bench/gpu_load.cu -o build/bin/gpu_load
  : >build/gpu_load.log
  # shellcheck disable=SC2086 # LOAD is several words.
  build/bin/gpu_load 600 $LOAD >build/gpu_load.log &
  trap 'kill $! && echo "The other process was busy $(wc -l <build/gpu_load.log) times." || exit 1' EXIT
  until [ -s build/gpu_load.log ]; do kill -0 $! && sleep 1 || exit 1; done
fi

echo "| answer | full points | fewer | not measured | its time over the solution's |"
echo "|---|---|---|---|---|"
for answer; do
  case $answer in
    *_naive.cu) build/bin/repeatability "$count" "$(basename "$answer" _naive.cu)" "$answer" ;;
    *) build/bin/repeatability "$count" "$answer" ;;
  esac
done
