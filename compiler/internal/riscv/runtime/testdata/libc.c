// Calls each function that the runtime shares with the C library.
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/time.h>
#include <time.h>

static void twice(const char *format, ...) {
  va_list first, second;
  va_start(first, format);
  va_copy(second, first);
  vprintf(format, first);
  vfprintf(stderr, format, second);
}

static void reading(void) {
  int a = 0, b = 0;
  long wide = 0;
  short narrow[2] = {0, 3};
  float x = 0, y = 0;
  char word[9] = "", letter = 0;
  int count = scanf("%d,%d%3s%*s %c%f%a%*d%%%ld%hd", &a, &b, word, &letter, &x, &y, &wide, narrow);
  printf("%d: %d %d %s %c %a %a %ld %d %d\n", count, a, b, word, letter, x, y, wide, narrow[0], narrow[1]);
  printf("%d", scanf("%d", &a));
  printf("%d", scanf("%f", &x));
  printf("%d", scanf("!%d", &a));
  printf(" %d %a ", a, x);
  putchar(getchar()), ungetc('R', stdin), putchar_unlocked(getchar_unlocked()), putc(getc(stdin), stdout), fputc(fgetc(stdin), stderr);
  while (getchar() != EOF) putchar('.');
  printf("%d\n", scanf("%d", &a));
}

static void allocating(void) {
  long sum = 0;
  for (int i = 1; i < 3000; i++) { // more than there is memory for, unless blocks are used again
    char *small = calloc(i, 3), *large = malloc(100 << 20);
    sum += small[3 * i - 1] + (long)small % 16 + (long)large % 16;
    memset(small, 1, 3 * i);
    small = realloc(small, 20 * i);
    sum += small[3 * i - 1], large[(100 << 20) - 1] = 1;
    free(small), free(large);
  }
  free(NULL);
  printf("%ld %p %p %p\n", sum, malloc(-100), calloc(1ul << 40, 1ul << 40), (void *)0xab);
}

__attribute__((destructor)) static void last(void) { puts("last"); }

int main(void) {
  reading(), allocating();
  char text[8] = "1234567";
  bzero(text + 5, 1), fputs(text, stdout), puts(strcpy(text, "ab"));
  printf("%d %d %d %d %d\n", (int)strlen(text), strcmp(text, "abc") < 0, strcmp(text, "ab"), memcmp("a\xff", "a1", 2) > 0, bcmp("ax", "ay", 1));
  printf("%d %a %a %a %a\n", abs(-4), fabs(-1.5), fabsf(-2), sqrt(2), sqrtf(2));
  printf("%d\n", fprintf(stderr, "%d %d %d %d %d %d %d %f\n", 1, 2, 3, 4, 5, 6, 7, 8.5));
  printf("%d\n", printf("%70000d", 1));
  twice("%s %g\n", "both", 0.25);
  fwrite("abcdef", 2, 2, stdout), fflush(stdout);
  struct timeval time;
  gettimeofday(&time, NULL);
  printf("%d\n", time.tv_sec > 1000000000 && time.tv_usec < 1000000 && clock() > 0);
  exit(9);
}
