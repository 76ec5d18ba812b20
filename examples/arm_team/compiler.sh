#!/bin/sh
# Compiles programs of the form `int main() { putint(7); return 42; }` for AArch64.
printf '.globl main\nmain:\n  stp x29, x30, [sp, #-16]!\n'
sed -n -e 's/.*putint(\([0-9]*\));.*/  mov w0, #\1; bl putint/p' -e 's/.*return \([0-9]*\);.*/  mov w0, #\1/p'
printf '  ldp x29, x30, [sp], #16\n  ret\n'
