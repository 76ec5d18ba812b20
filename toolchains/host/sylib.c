/* The SysY runtime on libc, for programs that the host's gcc links: what they
 * print through it and through printf stays in order. Each function is weak, so
 * a compiler's own version wins. It calls neither getchar nor putchar, nor getc nor
 * putc, which are names that programs give to functions of their own. */

#if !__has_include(<sys/types.h>)
#error "this gcc has no libc: on Debian or Ubuntu, install libc6-dev-arm64-cross, libc6-dev-armhf-cross or libc6-dev-riscv64-cross"
#endif

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#define RUNTIME __attribute__((weak))

/* Leaves *value alone if there is no number. With %d, one past 32 bits would depend on the width of long. */
static void scan_int(int *value) {
  long long wide;
  if (scanf("%lld", &wide) == 1) *value = wide;
}

static int read_int(void) {
  int value = 0;
  scan_int(&value);
  return value;
}

static float read_float(void) {
  float value = 0;
  return scanf("%a", &value) == 1 ? value : 0;
}

#ifdef SYSY_BUAA
/* Takes the rest of the line if that is blank, and otherwise nothing. glibc puts back any number of bytes. */
static int take_line_end(void) {
  int byte = fgetc(stdin);
  if (byte == '\n' || ((byte == ' ' || byte == '\t' || byte == '\r') && take_line_end())) return 1;
  ungetc(byte, stdin);
  return 0;
}

/* It reads CRLF as one newline. */
RUNTIME int getchar(void) {
  int byte = fgetc(stdin);
  if (byte != '\r') return byte;
  int next = fgetc(stdin);
  if (next == '\n') return next;
  ungetc(next, stdin);
  return byte;
}
#endif

RUNTIME int getint(void) {
  int value = read_int();
#ifdef SYSY_BUAA
  take_line_end();
#endif
  return value;
}

RUNTIME float getfloat(void) { return read_float(); }
RUNTIME int getch(void) { return (unsigned char)fgetc(stdin); }

RUNTIME int getarray(int *array) {
  int count = read_int();
  for (int i = 0; i < count; i++) scan_int(&array[i]);
  return count;
}

RUNTIME int getfarray(float *array) {
  int count = read_int();
  for (int i = 0; i < count; i++) (void)!scanf("%a", &array[i]);
  return count;
}

RUNTIME void putint(int value) { printf("%d", value); }
RUNTIME void putfloat(float value) { printf("%a", value); }
RUNTIME void putch(int character) { fputc(character, stdout); }

RUNTIME void putarray(int count, const int *array) {
  printf("%d:", count);
  for (int i = 0; i < count; i++) printf(" %d", array[i]);
  fputc('\n', stdout);
}

RUNTIME void putfarray(int count, const float *array) {
  printf("%d:", count);
  for (int i = 0; i < count; i++) printf(" %a", array[i]);
  fputc('\n', stdout);
}

RUNTIME void putf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vprintf(format, arguments);
  va_end(arguments);
}

static int start_line;
static long long started, total; /* In microseconds. */

static long long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000LL + time.tv_nsec / 1000;
}

/* It passes no long long, which ARM's fprintf misreads if the program keeps sp a multiple of only 4. */
static void report(long long microseconds) {
  long seconds = microseconds / 1000000, rest = microseconds % 1000000;
  fprintf(stderr, "%ldH-%ldM-%ldS-%ldus\n", seconds / 3600, seconds / 60 % 60, seconds % 60, rest);
}

RUNTIME void _sysy_starttime(int line) {
  start_line = line;
  started = now();
}

RUNTIME void _sysy_stoptime(int line) {
  long long elapsed = now() - started;
  total += elapsed;
  fprintf(stderr, "Timer@%04d-%04d: ", start_line, line);
  report(elapsed);
}

/* Some courses' runtimes have these too. */
RUNTIME void putstr(const char *text) { fputs(text, stdout); }
RUNTIME void starttime(void) { _sysy_starttime(0); }
RUNTIME void stoptime(void) { _sysy_stoptime(0); }

__attribute__((destructor)) static void report_total(void) {
  fputs("TOTAL: ", stderr);
  report(total);
}
