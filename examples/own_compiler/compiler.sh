#!/bin/sh
# Compiles programs of the form `int main() { return 42; }`.
value=$(sed -n 's/.*return \([0-9][0-9]*\);.*/\1/p')
if [ -z "$value" ]; then
  echo "error: expected a number after return" >&2
  exit 1
fi
printf '.globl main\nmain:\n  li a0, %s\n  ret\n' "$value"
