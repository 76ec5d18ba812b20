#pragma once
#define LIMIT 5
#define MAX(a, b) larger(a, b)
#define SHOW(x) putf(#x " = %d\n", x)
#define DEFINE_POWER(name, n)      \
  int power_##name(int x) {        \
    int result = 1, left = n;      \
    while (left) {                 \
      result = result * x;         \
      left = left - 1;             \
    }                              \
    return result;                 \
  }

int larger(int a, int b) {
  if (a > b) return a;
  return b;
}
