// As much of the runtime as the extension cases need, for g++.
#ifndef SYLIB_H
#define SYLIB_H
#include <stdio.h>
#define putf printf
static int getint() { int x = 0; return scanf("%d", &x) == 1 ? x : 0; }
static void putint(int x) { printf("%d", x); }
#endif
