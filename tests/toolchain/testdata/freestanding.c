/* Prints what the helpers of the riscv32 runtime give, which must be what libc and libgcc give. */

typedef long long int64;
typedef unsigned long long uint64;
void putint(int), putch(int), putstr(const char *);
void *memset(void *, int, __SIZE_TYPE__), *memcpy(void *, const void *, __SIZE_TYPE__), *memmove(void *, const void *, __SIZE_TYPE__);
int memcmp(const void *, const void *, __SIZE_TYPE__);

static void show(uint64 value) {
  putint(value >> 32), putch(' '), putint(value), putch('\n');
}

static void show_bytes(const char *bytes) {
  for (int i = 0; i < 24; i++) putch(bytes[i]);
  putch('\n');
}

static volatile int64 values[] = {1, -1, 7, -7, 1000000007, 1LL << 32, -(1LL << 40) - 3, __LONG_LONG_MAX__, -__LONG_LONG_MAX__};
enum { COUNT = sizeof values / sizeof *values };

__attribute__((constructor)) static void first(void) { putstr("constructed\n"); }

int main(void) {
  for (int i = 0; i < COUNT * COUNT; i++) {
    int64 a = values[i / COUNT], b = values[i % COUNT];
    show(a / b), show(a % b), show((uint64)a / b), show((uint64)a % b);
    show((uint64)a * b), show((uint64)a << i % 64), show(a >> i % 64), show((uint64)a >> i % 64);
  }
  for (int at = 0; at < 8; at++)
    for (int size = 0; size < 14; size++) {
      char bytes[24];
      memcpy(bytes, "abcdefghijklmnopqrstuvwx", 24);
      memmove(bytes + at, bytes + 3, size), show_bytes(bytes);
      int order = memcmp(bytes, "abcdef\377hijklmn", size);
      putint((order > 0) - (order < 0));
      memset(bytes + at, 256 + '*', size), show_bytes(bytes);
    }
  return 300;
}
