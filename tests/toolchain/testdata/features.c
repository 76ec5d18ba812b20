// What clang makes of this has variadic definitions, structs as values, vectors and most intrinsics.
#include <stdarg.h>
int getint(void), printf(const char *, ...), vprintf(const char *, va_list);

struct small { int a; float b; };
struct wide { long a, b; };
struct large { int items[9]; };
struct __attribute__((packed)) fields { int low : 20, high : 3; char after; };

#define APART __attribute__((noinline))

APART void say(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vprintf(format, arguments);
  va_end(arguments);
}

APART double total(int count, ...) {
  va_list arguments, again;
  va_start(arguments, count);
  va_copy(again, arguments);
  double sum = va_arg(again, int);
  while (count--) sum += va_arg(arguments, int), sum += va_arg(arguments, double);
  return sum;
}

APART struct small twice(struct small s) { return (struct small){s.a * 2, s.b * 2}; }
APART struct wide swapped(struct wide w) { return (struct wide){w.b, w.a}; }
APART struct large bumped(struct large l, int i) { return l.items[i]++, l; }

APART void integers(int x, int y) {
  unsigned u = x;
  unsigned long w = (unsigned long)x * 0x100000003;
  int r;
  unsigned ur;
  long lr;
  unsigned long ulr;
  printf("%d %d %d ", __builtin_popcount(u), __builtin_popcountl(w), u ? __builtin_clz(u) + 40 * __builtin_ctz(u) + 2000 * __builtin_clzl(w) : 0);
  printf("%x %lx %x %x %x ", __builtin_bswap32(u), __builtin_bswap64(w), __builtin_bswap16(u), __builtin_bitreverse32(u), __builtin_rotateleft32(u, y));
  printf("%d%d%d", __builtin_add_overflow(x, y, &r), __builtin_sub_overflow(x, y, &r), __builtin_mul_overflow(x, y, &r));
  printf("%d%d%d", __builtin_add_overflow(u, (unsigned)y, &ur), __builtin_sub_overflow(u, (unsigned)y, &ur), __builtin_mul_overflow(u, (unsigned)y, &ur));
  printf("%d%d ", __builtin_mul_overflow((long)w, (long)y, &lr), __builtin_mul_overflow(w, (unsigned long)(unsigned)y, &ulr));
  printf("%d %d %d\n", __builtin_elementwise_add_sat(x, y), __builtin_elementwise_sub_sat(x, y), (x > y) - (x < y));
}

APART void floats(float x) {
  printf("%a %a %a %a %a ", __builtin_floorf(x), __builtin_ceilf(x), __builtin_truncf(x), __builtin_roundf(x), __builtin_rintf(x));
  printf("%a %a %a ", __builtin_floor(x * 1.1), __builtin_sqrtf(__builtin_fabsf(x)), __builtin_sqrt(x * (double)x + 1));
  printf("%a %a %a %a\n", __builtin_fmaf(x, x, 0.1f), __builtin_copysignf(2, x), __builtin_fminf(x, 1), __builtin_fmax(x, 1));
}

APART int loops(int n) {
  int a[n], sum = 0, most = 0;
  for (int i = 0; i < n; i++) a[i] = i * i - 7 * i;
  for (int i = 0; i < n; i++) sum += a[i] > 3 ? a[i] : -a[i], most = a[i] > most ? a[i] : most;
  return sum + most;
}

static struct fields fields = {-5, 2, 'x'};
__attribute__((constructor)) static void prepare(void) { fields.low += getint(); }

int main(void) {
  int n = getint();
  say("%d %f %s %d %d %d %d %d %d\n", n, total(2, n, 1.5, 2, 0.25), "text", 1, 2, 3, 4, 5, 6);
  struct small s = twice((struct small){n, 1.5f});
  struct wide w = swapped((struct wide){n, -1});
  struct large l = {{1, 2, 3}}, m = bumped(l, n % 9);
  printf("%d %a %ld %ld %d %d %d\n", s.a, s.b, w.a, w.b, l.items[n % 9], m.items[n % 9], loops(n));
  printf("%d %d %c\n", fields.low, fields.high, fields.after);
  static const int edges[] = {0, 1, -1, 40, 65536, -65536, 2147483647, -2147483647 - 1};
  for (int i = 0; i < 64; i++) integers(edges[i / 8], edges[i % 8]);
  static const float reals[] = {0.0f, -0.0f, 0.3f, -0.3f, 0.49999997f, 0.5f, -0.5f, 1.5f, 2.5f, -2.5f, -3, 8388607.5f, 1e20f, -1e20f};
  for (int i = 0; i < 14; i++) floats(reals[i]);
  return 3;
}
