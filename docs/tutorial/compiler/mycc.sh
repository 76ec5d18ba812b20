#!/bin/sh
# Stands in for your compiler. It is called as: mycc.sh -S -o OUT.s IN.sy -O1
sysy -O0 -S -o "$3" "$4" || exit
sed -i 's/\bremw\b/remuw/' "$3" # The bug: % treats its operands as unsigned.
