// The SysY library. It is one translation unit, so that all it shares can be static:
// no function here calls a name that a program might define for itself.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "stream.h"

#include "decimal.h"
#include "scan.h"
#include "format.h"
#include "timer.h"
#include "support.h"
#include "libc.h"

int getch(void) { return (unsigned char)take_byte(); }
int getint(void) { return scan_int(); }
float getfloat(void) { return scan_float(); }

// As under scanf, an element that cannot be read keeps its value.
int getarray(int *array) {
  int count = scan_int();
  for (int i = 0; i < count; i++) {
    scan_failed = false;
    int value = scan_int();
    if (!scan_failed) array[i] = value;
  }
  return count;
}

int getfarray(float *array) {
  int count = scan_int();
  for (int i = 0; i < count; i++) {
    scan_failed = false;
    float value = scan_float();
    if (!scan_failed) array[i] = value;
  }
  return count;
}

// Other compilers do not always extend an argument's sign, and printf reads only the low 32 bits.
static int extended(int value) {
  __asm__("sext.w %0, %1" : "=r"(value) : "r"(value));
  return value;
}

void putch(int byte) { put_byte(byte); }
void putint(int value) { put_int(extended(value)); }
void putfloat(float value) { put_float(value); }

void putarray(int count, const int *array) {
  count = extended(count);
  put_int(count), put_byte(':');
  for (int i = 0; i < count; i++) put_byte(' '), put_int(array[i]);
  put_byte('\n');
}

void putfarray(int count, const float *array) {
  count = extended(count);
  put_int(count), put_byte(':');
  for (int i = 0; i < count; i++) put_byte(' '), put_float(array[i]);
  put_byte('\n');
}
