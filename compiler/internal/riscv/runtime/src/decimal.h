// Exact decimal numbers, which make the reading and printing of floats correctly rounded.

// A double has at most 767 significant digits.
enum { DECIMAL_DIGITS = 800 };

// The value is the digits, least significant first, times 10 to the exponent.
struct decimal {
  long count, exponent;
  unsigned char digits[DECIMAL_DIGITS];
};

static NOINLINE void decimal_multiply_add(struct decimal *d, uint64_t factor, uint64_t carry) {
  for (long i = 0; i < d->count || carry; i++) {
    if (i < d->count) carry += d->digits[i] * factor;
    else d->count++;
    d->digits[i] = carry % 10;
    carry /= 10;
  }
}

// Multiplies by 2 to the power. Halving is multiplying by five and moving the point.
static NOINLINE void decimal_scale(struct decimal *d, long power) {
  uint64_t base = 2;
  if (power < 0) d->exponent += power, base = 5, power = -power;
  while (power > 0) {
    uint64_t factor = 1;
    for (; power > 0 && factor < 1ul << 56; power--) factor *= base;
    decimal_multiply_add(d, factor, 0);
  }
}

// Returns the digit that stands for 10 to the place.
static int decimal_digit(const struct decimal *d, long place) {
  long i = place - d->exponent;
  return i >= 0 && i < d->count ? d->digits[i] : 0;
}

// Returns the place of the first digit, which is 0 for zero.
static long decimal_top(const struct decimal *d) { return d->count ? d->exponent + d->count - 1 : 0; }

static NOINLINE bool decimal_any_below(const struct decimal *d, long place) {
  for (long i = 0; i < d->count && i < place - d->exponent; i++)
    if (d->digits[i]) return true;
  return false;
}

// Drops the digits below the place, rounding to nearest and ties to even.
static NOINLINE void decimal_round(struct decimal *d, long place) {
  long dropped = place - d->exponent;
  if (dropped <= 0) return;
  int first = decimal_digit(d, place - 1);
  bool up = first > 5 || (first == 5 && (decimal_any_below(d, place - 1) || decimal_digit(d, place) % 2));
  d->count = d->count > dropped ? d->count - dropped : 0;
  d->exponent = place;
  for (long i = 0; i < d->count; i++) d->digits[i] = d->digits[i + dropped];
  decimal_multiply_add(d, 1, up);
}

// Divides by 2 to the shift, which is from 1 to 63, rounding to nearest and ties to even.
static uint64_t shift_rounding(uint64_t value, long shift) {
  uint64_t half = 1ul << (shift - 1);
  return (value + half - 1 + (value >> shift & 1)) >> shift;
}

enum { DOUBLE_FRACTION_BITS = 52, DOUBLE_BIAS = 1023 };
#define DOUBLE_SIGN (1ul << 63)
#define DOUBLE_INFINITY (0x7fful << DOUBLE_FRACTION_BITS)

static uint64_t double_bits(double value) { return (union { double value; uint64_t bits; }){value}.bits; }
static double double_from(uint64_t bits) { return (union { uint64_t bits; double value; }){bits}.value; }

// A finite double is its significand times 2 to its exponent less DOUBLE_FRACTION_BITS.
static long double_exponent(uint64_t bits) {
  long field = (bits & DOUBLE_INFINITY) >> DOUBLE_FRACTION_BITS;
  return (field ? field : 1) - DOUBLE_BIAS;
}

static uint64_t double_significand(uint64_t bits) {
  uint64_t one = 1ul << DOUBLE_FRACTION_BITS;
  return (bits & (one - 1)) | (bits & DOUBLE_INFINITY ? one : 0);
}
