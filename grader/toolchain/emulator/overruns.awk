# awk -v output=OUTPUT.ll -f overruns.awk INPUT.ll INPUT.ll
#
# Rewrites clang's unoptimised LLVM IR so that an access outside a thread's own array leaves a trace.
#
# Once the optimiser has unrolled a loop and knows that an index is outside its array, it drops the
# access. So after each access through a pointer, the optimiser is asked how many bytes are left there,
# and if it knows that none are, the code calls __emulator_overrun. Elsewhere the question folds away.
#
# The output is empty if no function has an array of its own, or a constant one.

BEGIN {
  NAME = "%[-A-Za-z0-9._]+"
  TYPE_NAME = "%(\"[^\"]+\"|[-A-Za-z0-9._]+)"
  printf "" >output
}

function emit(text) {
  print text >output
}

function holds_array(type,    name) {
  if (type ~ /\[[0-9]+ x /) return 1
  while (match(type, TYPE_NAME "\\*?")) {
    name = substr(type, RSTART, RLENGTH)
    type = substr(type, RSTART + RLENGTH)
    if (name in members && holds_array(members[name])) return 1
  }
  return 0
}

# `operand` is a pointer's type and name.
function check(operand, is_store,    pointer) {
  if (!is_optimised || operand ~ /addrspace\(/ || !match(operand, NAME "$")) return
  if ((pointer = substr(operand, RSTART)) in is_variable) return
  if (byte_pointer != "ptr") {
    emit("  %checked." ++cast_count " = bitcast " operand " to i8*")
    pointer = "%checked." cast_count
  }
  emit("  call void @check_room(" byte_pointer " " pointer ", i32 " is_store ")" place)
}

# What follows the last comma outside brackets.
function last_operand(text,    i, depth, letter) {
  for (i = length(text); i > 0; i--) {
    letter = substr(text, i, 1)
    depth += (letter ~ /[])}>]/) - (letter ~ /[[({<]/)
    if (letter == "," && !depth) break
  }
  return substr(text, i + 2)
}

# A struct is copied by a call with a fixed length.
function check_copy(line,    is_store, operand) {
  for (is_store = 1; is_store >= 0 && match(line, "[^(,]*,"); is_store--) {
    operand = substr(line, RSTART, RLENGTH - 1)
    line = substr(line, RSTART + RLENGTH)
    if (operand ~ "^ ?(i8\\*|ptr) [a-z0-9 ]*" NAME "$" && match(operand, NAME)) check(byte_pointer " " substr(operand, RSTART), is_store)
  }
}

NR == FNR {
  if (match($0, "^" TYPE_NAME " = type ")) members[substr($0, 1, RLENGTH - 8)] = substr($0, RLENGTH)
  if (/^  [^ ]+ = alloca /) has_array = has_array || holds_array(substr($0, index($0, "alloca")))
  if (/^@__const\./) has_array = 1
  if (/^  (store|[^ ]+ = load) .*, ptr %/) byte_pointer = "ptr"
  if (/^declare .*@llvm\.objectsize\.i64/) has_question = 1
  if (/^attributes .* optnone /) is_left_alone[$2] = 1
  next
}
!has_array { exit }
FNR == 1 && !byte_pointer { byte_pointer = "i8*" }
/^define / {
  split("", is_variable)
  is_optimised = !match($0, / #[0-9]+ /) || !(substr($0, RSTART + 1, RLENGTH - 2) in is_left_alone)
}
/^  [^ ]+ = alloca / { is_variable[$1] = 1 }
{
  emit($0)
  place = match($0, /, !dbg ![0-9]+/) ? substr($0, RSTART, RLENGTH) : ""
}
/^  ([^ ]+ = load|store) / && !/ (atomic|volatile) / && match($0, /, align [0-9]+/) {
  check(last_operand(substr($0, 1, RSTART - 1)), $1 == "store")
}
/^  call void @llvm\.memcpy\..*, i64 [1-9][0-9]*, i1 false\)/ { check_copy(substr($0, index($0, "(") + 1)) }

END {
  if (!has_array) exit
  question = "@llvm.objectsize.i64.p0" (byte_pointer == "ptr" ? "" : "i8")
  if (!has_question) emit("declare i64 " question "(" byte_pointer ", i1, i1, i1)")
  emit("declare void @__emulator_overrun(i32) nounwind")
  emit("define internal void @check_room(" byte_pointer " %address, i32 %is_store) alwaysinline nounwind {")
  emit("  %room = call i64 " question "(" byte_pointer " %address, i1 false, i1 true, i1 false)")
  emit("  %has_none = icmp eq i64 %room, 0")
  emit("  br i1 %has_none, label %outside, label %inside")
  emit("outside:\n  call void @__emulator_overrun(i32 %is_store)\n  br label %inside")
  emit("inside:\n  ret void\n}")
}
