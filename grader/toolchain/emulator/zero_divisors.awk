# awk -v output=OUTPUT.ll -f zero_divisors.awk INPUT.ll
#
# Rewrites clang's unoptimised LLVM IR so that an integer division by zero stays a division.
#
# The optimiser takes it that no divisor is zero, and so turns `1 / n` into a comparison and `n / n`
# into 1. So if the divisor is zero, the operands become a 1 and a 0 that it cannot see into.
# Where it knows that the divisor is never zero, this folds away.

function make(name, instruction) {
  print "  %" name "." NR " = " instruction place >output
  return "%" name "." NR
}

function hidden(name, operand, number,    move, opaque) {
  move = "\"mov.u" substr(type, 2) " $0, " number ";\", \"=" (type == "i32" ? "r" : "l") "\""
  opaque = make("opaque_" name, "call " type " asm " move "() nounwind readnone willreturn")
  return make(name, "select i1 " is_zero ", " type " " opaque ", " type " " operand)
}

/^  [^ ]+ = [su](div|rem) i(32|64) [^ ]+, (%|0)/ {
  place = match($0, /, !dbg ![0-9]+/) ? substr($0, RSTART, RLENGTH) : ""
  gsub(/,/, "")
  type = $4
  is_zero = make("is_zero", "icmp eq " type " " $6 ", 0")
  $0 = "  " $1 " = " $3 " " type " " hidden("dividend", $5, 1) ", " hidden("divisor", $6, 0) place
}
{ print >output }
