// The library as the contest defines it, on top of the C library.
#include <stdarg.h>
#include <stdio.h>

int getint(void) { int value = 0; return scanf("%d", &value) == 1 ? value : 0; }
int getch(void) { return (char)getchar(); }
float getfloat(void) { float value = 0; return scanf("%a", &value) == 1 ? value : 0; }

int getarray(int *array) {
  int count = getint();
  for (int i = 0; i < count; i++) array[i] = getint();
  return count;
}

int getfarray(float *array) {
  int count = getint();
  for (int i = 0; i < count; i++) array[i] = getfloat();
  return count;
}

void putint(int value) { printf("%d", value); }
void putch(int byte) { putchar(byte); }
void putfloat(float value) { printf("%a", value); }

void putarray(int count, int *array) {
  printf("%d:", count);
  for (int i = 0; i < count; i++) printf(" %d", array[i]);
  putchar('\n');
}

void putfarray(int count, float *array) {
  printf("%d:", count);
  for (int i = 0; i < count; i++) printf(" %a", array[i]);
  putchar('\n');
}

void putf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vprintf(format, arguments);
  va_end(arguments);
}

void _sysy_starttime(int line) {}
void _sysy_stoptime(int line) {}
