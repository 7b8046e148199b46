#!/bin/sh
# mutation.sh [--list | --resume | --survivors] [EXERCISE…]
#
# Makes small changes to each exercise's solution, grades each such mutant on the emulator, and lists
# those that pass. A mutant that is right belongs in bench/mutation/right/EXERCISE.txt, as its name,
# " // " and the reason. The run fails if any other passes, or if one that is listed does not.
#
#   --list        only names the mutants
#   --resume      keeps the verdicts of earlier runs
#   --survivors   keeps them too, but grades again each mutant whose verdict failed the run
#
# ONLY is a regular expression that picks mutants by name. A mutant has to fail on all of SEEDS.
# A lower GPUCOURSE_INSTRUCTION_BUDGET ends the endless mutants sooner.
set -eu
cd "${0%/*}/.."
mode=afresh
case ${1-} in
  --list | --resume | --survivors) mode=${1#--} && shift ;;
  -*) echo "mutation.sh: there is no option $1" >&2 && exit 2 ;;
esac
[ $# -gt 0 ] || for check in week*/*/check.c; do set -- "$@" "$(basename "${check%/*}")"; done
tab=$(printf '\t')

# The mutants get a cache of their own. They are to show what the cases catch, so nvcc has no say.
mkdir -p build/mutation
work=$(mktemp -d "$PWD/build/mutation/run.XXXXXX")
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
# Nobody reads their reports, so the work that only improves those is left out.
export GPUCOURSE_WORKSPACE="$work" GPUCOURSE_NVCC=none GPUCOURSE_WHY=off GPUCOURSE_CARD=none

# write_mutant LINE TEXT: the solution with that line replaced.
write_mutant() {
  echo '#include "../../bench/mutation/slips.h"'
  TEXT=$2 awk -v line="$1" '{ print NR == line ? ENVIRON["TEXT"] : $0 }' "$solution"
}

# The mutant's code without its line numbers, from what the last check left in the cache.
compiled_form() {
  find "$work/build/cache" -name "${file##*/}" -newer "$work/began" | while read -r copy; do
    # Some steps of a build leave no object.
    (cd "${copy%/*}" && objdump --disassemble --reloc --full-contents unit.o 2>/dev/null) |
      awk '/^(Contents|Disassembly) of/ { wanted = $4 ~ /^\.(text|data|rodata)/ } wanted'
    [ ! -f "${copy%/*}/unit.ptx" ] ||
      grep -a -v -E '^\s*(\.loc|\.file|\.b[0-9]+ |//|\$?L.*(tmp|func))|^$' "${copy%/*}/unit.ptx"
  done | cksum
}

grade() {
  for seed in ${SEEDS:-1}; do
    code=0
    nice build/bin/gpucourse check "$exercise" --backend emulator --seed "$seed" --file "$file" \
      >"$work/output" 2>&1 </dev/null || code=$?
    [ $code = 1 ] || break
  done
  case $code in
    0) if [ "$(compiled_form)" = "$original" ]; then echo same; else echo passes; fi ;;
    1) if grep -q -E 'compile error|cannot be built' "$work/output"; then echo refused; else echo fails; fi ;;
    3) echo unsupported ;;
    *) cat "$work/output" >&2 && exit 2 ;;
  esac
}

# judge PROGRAM: runs awk's PROGRAM on each mutant's `name`, latest `verdict`, and whether that is `amiss`.
judge() {
  awk -F "$tab" -v exercise="$exercise" -v mode="$mode" '
    FILENAME == ARGV[1] { if (sub(/ +\/\/ .+/, "")) right[$0] = 1; next }
    FILENAME == ARGV[2] { verdicts[$2] = $1; next }
    { name = $1; verdict = verdicts[name]; made[name] = 1
      amiss = verdict != "" && (name in right ? verdict !~ /passes|same/ : verdict ~ /passes|unsupported/) }
    '"$1" "$right" "$verdicts" "$work/mutants"
}

grade_mutants() {
  touch "$work/began"
  write_mutant 0 "" >"$file"
  ./gpucourse check "$exercise" --backend emulator --file "$file" >"$work/output" ||
    { cat "$work/output" >&2 && exit 2; }
  original=$(compiled_form)
  [ "${original#* }" != 0 ] || { echo "mutation.sh: the cache lacks the object of $solution" >&2 && exit 2; }
  # shellcheck disable=SC2016 # This is awk.
  judge 'name ~ ENVIRON["ONLY"] && (mode == "afresh" || verdict == "" || mode == "survivors" && amiss)' \
    >"$work/wanted"
  while IFS=$tab read -r name line text; do
    touch "$work/began"
    write_mutant "$line" "$text" >"$file"
    verdict=$(grade)
    printf '%s\t%s\n' "$verdict" "$name" >>"$verdicts"
    # Each mutant leaves a program of some megabytes.
    find "$work/build/cache" -name program -newer "$work/began" -printf '%h\0' | xargs -0 rm -rf
  done <"$work/wanted"
}

report() {
  judge '
    { count[verdict]++; faults += amiss; if (name in right && verdict == "passes") listed++ }
    amiss { print exercise ": " (name in right ? "is listed as right, but " : "") verdict ": " name }
    END {
      for (name in right) if (!(name in made)) { print exercise ": no such mutant: " name; faults++ }
      printf "%s: %d mutants: %d do not compile, %d fail, %d compile to the same code, ", exercise,
        FNR, count["refused"], count["fails"], count["same"]
      printf "%d are listed as right, %d are amiss, %d are not graded\n", listed, faults, count[""]
      exit faults > 0
    }'
}

status=0
for exercise; do
  solution=$(find solutions -name "$exercise.cu" -o -name "$exercise.c")
  [ -n "$solution" ] || { echo "mutation.sh: there is no exercise $exercise" >&2 && exit 2; }
  file=$work/mutant_${solution##*/}
  verdicts=build/mutation/$exercise.verdicts
  right=bench/mutation/right/$exercise.txt
  [ -f "$right" ] || right=/dev/null
  touch "$verdicts"
  awk -f bench/mutation/mutate.awk "$solution" >"$work/mutants"
  if [ "$mode" = list ]; then
    judge 'name ~ ENVIRON["ONLY"] { print exercise ": " name }'
  else
    grade_mutants
    report || status=1
  fi
done
exit $status
