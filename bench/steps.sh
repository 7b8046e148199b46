#!/bin/sh
# steps.sh [EXERCISE…]: times tuned solutions with one step undone at a time, as steps.txt lists them.
# Needs a GPU and nvcc. With WRITE_ONLY=1 it only writes the edited files, to build/steps/.
set -eu
cd "${0%/*}/.."
# shellcheck disable=SC2046 # The names are single words.
[ $# -gt 0 ] || set -- $(awk '/^[a-z]/ && !seen[$1]++ { print $1 }' bench/steps.txt)

write_files() {
  rm -rf "build/steps/$1"
  mkdir -p "build/steps/$1"
  grep "^$1 " bench/steps.txt | while read -r _ step command; do
    file=build/steps/$1/$step.cu
    [ -f "$file" ] || cp solutions/week*/"$1"_tuned.cu "$file"
    sed -i.before "$command" "$file"
    ! cmp -s "$file" "$file.before" || { echo "$file: this changes nothing: $command" >&2 && exit 1; }
    rm "$file.before"
  done
}

time_files() {
  name=$1
  set --
  for file in "build/steps/$name"/*.cu; do set -- "$@" --file "$file"; done
  ./gpucourse bench "$name" "$@"
}

for exercise; do
  write_files "$exercise"
  [ -n "${WRITE_ONLY-}" ] || time_files "$exercise"
done
