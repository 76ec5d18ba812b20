// Reading numbers as scanf's %d and %a do.

static bool is_digit(int byte) { return (unsigned)byte - '0' < 10; }

static int skip_blanks(void) {
  int byte;
  while ((unsigned)(byte = peek_byte()) <= ' ') input_next++;
  return byte;
}

// Takes a sign if byte, the next one, is one. Returns whether it is a minus.
static bool take_sign(int byte) {
  if (byte == '-' || byte == '+') input_next++;
  return byte == '-';
}

// Set by a read that finds no number, which then gives 0.
static bool scan_failed;

// A number beyond 64 bits saturates, as in strtol.
static inline __attribute__((always_inline)) long scan_long(void) {
  bool negative = take_sign(skip_blanks());
  if (!is_digit(peek_byte())) return scan_failed = true, 0;
  uint64_t value = 0;
  do {
    const unsigned char *next = input + input_next;
    for (uint64_t digit; (digit = *next - (uint64_t)'0') < 10; next++)
      value = (value > INT64_MAX / 10 ? INT64_MAX / 10 + 1 : value) * 10 + digit;
    input_next = next - input;
  } while (input_next == input_end && refill() != END);
  if (value > INT64_MAX) return negative ? INT64_MIN : INT64_MAX;
  return negative ? -value : value;
}

static NOINLINE int scan_int(void) { return scan_long(); }

// Takes as much of the lower-case word as comes next, in either case. Returns whether all of it did.
static NOINLINE bool take_word(const char *word) {
  for (; *word; word++, input_next++)
    if ((peek_byte() | 0x20) != *word) return false;
  return true;
}

static NOINLINE long scan_exponent(const char *letter) {
  if (!take_word(letter)) return 0;
  bool negative = take_sign(peek_byte());
  long value = 0;
  for (int byte; is_digit(byte = peek_byte()); input_next++)
    if (value < 1l << 40) value = value * 10 + (byte - '0');
  return negative ? -value : value;
}

enum { FLOAT_FRACTION_BITS = 23, FLOAT_BIAS = 127, FLOAT_INFINITY = 0x7f800000, FLOAT_NAN = 0x7fc00000 };

// Returns the bits of the float nearest to significand * 2^exponent. The significand is
// below 2^61; if it is inexact it has over 30 bits, and a lowest bit of one that says so.
static NOINLINE uint32_t nearest_float(uint64_t significand, long exponent) {
  enum { TOP = 60 };
  if (!significand) return 0;
  for (; significand < 1ul << (TOP - 7); exponent -= 8) significand <<= 8;
  for (; significand < 1ul << TOP; exponent--) significand <<= 1;
  long field = exponent + TOP + FLOAT_BIAS, shift = TOP - FLOAT_FRACTION_BITS;
  if (field >= 255) return FLOAT_INFINITY;
  if (field < 1) shift += 1 - field, field = 1;
  if (shift > 63) return 0;
  // The leading one adds itself to the field, as does a carry out of the fraction.
  return ((field - 1) << FLOAT_FRACTION_BITS) + shift_rounding(significand, shift);
}

// Takes the next digit in the base, and a point before it if none was seen. Returns -1 at the end.
static int take_digit(int base, bool *after_point) {
  for (;; input_next++) {
    int byte = peek_byte(), letter = (byte | 0x20) - 'a';
    if (is_digit(byte)) return input_next++, byte - '0';
    if (letter >= 0 && letter < base - 10) return input_next++, letter + 10;
    if (byte != '.' || *after_point) return -1;
    *after_point = true;
  }
}

static uint32_t scan_hexadecimal(void) {
  uint64_t significand = 0;
  long exponent = 0;
  bool after_point = false;
  for (int digit; (digit = take_digit(16, &after_point)) >= 0;) {
    if (significand < 1ul << 56) significand = significand << 4 | digit;
    else significand |= digit != 0, exponent += 4;
    if (after_point) exponent -= 4;
  }
  return nearest_float(significand, exponent + scan_exponent("p"));
}

static NOINLINE uint32_t scan_decimal(bool any_digit) {
  enum { KEPT = 120 }; // more than any value halfway between two floats has
  struct decimal d;
  d.count = d.exponent = 0;
  bool after_point = false, inexact = false;
  for (int digit; (digit = take_digit(10, &after_point)) >= 0;) {
    if (d.count == KEPT) inexact |= digit != 0, d.exponent++;
    else if (d.count || digit) d.digits[d.count++] = digit;
    d.exponent -= after_point, any_digit = true;
  }
  if (!any_digit) return scan_failed = true, 0;
  for (long low = 0, high = d.count - 1; low < high; low++, high--) {
    unsigned char digit = d.digits[low];
    d.digits[low] = d.digits[high], d.digits[high] = digit;
  }
  d.exponent += scan_exponent("e");
  long top = decimal_top(&d);
  if (!d.count || top < -50) return 0;
  if (top > 40) return FLOAT_INFINITY;

  long shift = 40 - top * 10 / 3; // brings the whole part to about 40 bits
  decimal_scale(&d, shift);
  uint64_t whole = 0;
  for (long place = decimal_top(&d); place >= 0; place--) whole = whole * 10 + decimal_digit(&d, place);
  return nearest_float(whole | inexact | decimal_any_below(&d, 0), -shift);
}

static NOINLINE float scan_float(void) {
  bool negative = take_sign(skip_blanks());
  uint32_t bits;
  switch (peek_byte()) {
  case 'i':
  case 'I':
    if (!take_word("inf")) return scan_failed = true, 0;
    take_word("inity");
    bits = FLOAT_INFINITY;
    break;
  case 'n':
  case 'N':
    if (!take_word("nan")) return scan_failed = true, 0;
    bits = FLOAT_NAN;
    break;
  case '0':
    input_next++;
    if (take_word("x")) {
      bits = scan_hexadecimal();
      break;
    }
    bits = scan_decimal(true);
    break;
  default:
    bits = scan_decimal(false);
  }
  return (union { uint32_t bits; float value; }){bits | (uint32_t)negative << 31}.value;
}
