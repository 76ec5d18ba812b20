// What compilers call by themselves. Every access is aligned, as boards need.
typedef uint64_t __attribute__((may_alias)) word;
typedef uint32_t __attribute__((may_alias)) half_word;

static inline __attribute__((always_inline)) void *fill(void *destination, int byte, size_t size) {
  unsigned char *to = destination, *end = to + size;
  word pattern = (unsigned char)byte * 0x0101010101010101ul;
  while (to < end && (uintptr_t)to % 8) *to++ = byte;
  for (unsigned char *stop = to + ((end - to) & -64); to != stop; to += 64) {
#pragma clang loop unroll(full)
    for (int i = 0; i < 8; i++) ((word *)to)[i] = pattern;
  }
  for (; end - to >= 8; to += 8) *(word *)to = pattern;
  if (end - to >= 4) *(half_word *)to = pattern, to += 4;
  while (to < end) *to++ = byte;
  return destination;
}

void *memset(void *destination, int byte, size_t size) { return fill(destination, byte, size); }

static NOINLINE void *copy_upwards(void *destination, const unsigned char *from, size_t size) {
  unsigned char *to = destination, *end = to + size;
  uintptr_t skew = (uintptr_t)to ^ (uintptr_t)from;
  if (skew % 8 == 0) {
    while (to < end && (uintptr_t)to % 8) *to++ = *from++;
    for (unsigned char *stop = to + ((end - to) & -64); to != stop; to += 64, from += 64) {
#pragma clang loop unroll(full)
      for (int i = 0; i < 8; i++) ((word *)to)[i] = ((const word *)from)[i];
    }
    for (; end - to >= 8; to += 8, from += 8) *(word *)to = *(const word *)from;
  }
  if (skew % 4 == 0 && (uintptr_t)to % 4 == 0)
    for (; end - to >= 4; to += 4, from += 4) *(half_word *)to = *(const half_word *)from;
  while (to < end) *to++ = *from++;
  return destination;
}

void *memcpy(void *destination, const void *source, size_t size) { return copy_upwards(destination, source, size); }

void *memmove(void *destination, const void *source, size_t size) {
  if ((uintptr_t)destination - (uintptr_t)source >= size) return copy_upwards(destination, source, size);
  unsigned char *start = destination, *to = start + size;
  const unsigned char *from = (const unsigned char *)source + size;
  if (((uintptr_t)to | (uintptr_t)from) % 4 == 0)
    while (to - start >= 4) *(half_word *)(to -= 4) = *(const half_word *)(from -= 4);
  while (to > start) *--to = *--from;
  return destination;
}

// Code for a core without the M extension calls these, which are libgcc's.
int64_t __muldi3(uint64_t x, uint64_t y) { return x * y; }
int64_t __divdi3(int64_t x, int64_t y) { return x / y; }
int64_t __moddi3(int64_t x, int64_t y) { return x % y; }
uint64_t __udivdi3(uint64_t x, uint64_t y) { return x / y; }
uint64_t __umoddi3(uint64_t x, uint64_t y) { return x % y; }
int __divsi3(int x, int y) { return x / y; }
int __modsi3(int x, int y) { return x % y; }

// Long division of the significands, which is exact.
static NOINLINE double remainder_of(double x, double y) {
  uint64_t sign = double_bits(x) & DOUBLE_SIGN, dividend = double_bits(x) & ~DOUBLE_SIGN, divisor = double_bits(y) & ~DOUBLE_SIGN;
  if (!divisor || divisor > DOUBLE_INFINITY || dividend >= DOUBLE_INFINITY) return __builtin_nan("");
  if (dividend < divisor) return x;
  long exponent = double_exponent(divisor);
  uint64_t modulus = double_significand(divisor), rest = double_significand(dividend) % modulus;
  for (long steps = double_exponent(dividend) - exponent; steps > 0; steps--) {
    rest <<= 1;
    if (rest >= modulus) rest -= modulus;
  }
  for (; rest < 1ul << DOUBLE_FRACTION_BITS && exponent > 1 - DOUBLE_BIAS; exponent--) rest <<= 1;
  return double_from(sign | (((uint64_t)(exponent + DOUBLE_BIAS - 1) << DOUBLE_FRACTION_BITS) + rest));
}

double fmod(double x, double y) { return remainder_of(x, y); }
float fmodf(float x, float y) { return remainder_of(x, y); }
