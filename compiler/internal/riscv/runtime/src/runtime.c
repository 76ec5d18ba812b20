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

int getch(void) { return (unsigned char)take_byte(); }
int getint(void) { return scan_int(); }
float getfloat(void) { return scan_float(); }

int getarray(int *array) {
  int count = scan_int();
  for (int i = 0; i < count; i++) array[i] = scan_int();
  return count;
}

int getfarray(float *array) {
  int count = scan_int();
  for (int i = 0; i < count; i++) array[i] = scan_float();
  return count;
}

void putch(int byte) { put_byte(byte); }
void putint(int value) { put_int(value); }
void putfloat(float value) { put_float(value); }

void putarray(int count, const int *array) {
  put_int(count), put_byte(':');
  for (int i = 0; i < count; i++) put_byte(' '), put_int(array[i]);
  put_byte('\n');
}

void putfarray(int count, const float *array) {
  put_int(count), put_byte(':');
  for (int i = 0; i < count; i++) put_byte(' '), put_float(array[i]);
  put_byte('\n');
}
