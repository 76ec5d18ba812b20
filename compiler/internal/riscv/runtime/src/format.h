// Printing as printf does.

// One conversion of a format, and the state of its field.
struct field {
  long width, precision; // the precision is negative if there is none
  bool left, zeros, alternate, upper;
  char sign;  // for a positive number, or 0
  int bits;   // of an integer argument
};

static NOINLINE void put_repeated(int byte, long count) {
  while (count-- > 0) put_byte(byte);
}

// Writes what comes before a body of the length. Returns how many blanks must follow it.
static NOINLINE long open_field(const struct field *f, int sign, bool hexadecimal, long length) {
  long gap = f->width - length - (sign != 0) - 2 * hexadecimal;
  if (!f->left && !f->zeros) put_repeated(' ', gap);
  if (sign) put_byte(sign);
  if (hexadecimal) put_byte('0'), put_byte(f->upper ? 'X' : 'x');
  if (!f->left && f->zeros) put_repeated('0', gap);
  return f->left ? gap : 0;
}

static NOINLINE long count_digits(uint64_t value, uint64_t base) {
  long count = 0;
  for (; value; value /= base) count++;
  return count;
}

static void put_digit(int digit, bool upper) { put_byte(digit + (digit < 10 ? '0' : upper ? 'A' - 10 : 'a' - 10)); }

// Writes the value in at least count digits.
static NOINLINE void put_digits(uint64_t value, uint64_t base, long count, bool upper) {
  unsigned char digits[22];
  long used = 0;
  for (; value; value /= base) digits[used++] = value % base;
  put_repeated('0', count - used);
  while (used) put_digit(digits[--used], upper);
}

static long larger(long a, long b) { return a > b ? a : b; }

static NOINLINE void format_text(struct field *f, const char *text, long length) {
  long after = open_field(f, 0, false, length);
  for (long i = 0; i < length; i++) put_byte(text[i]);
  put_repeated(' ', after);
}

static NOINLINE void format_integer(struct field *f, uint64_t value, uint64_t base, bool is_signed) {
  int unused = 64 - f->bits, sign = 0;
  value <<= unused;
  if (is_signed) sign = (int64_t)value < 0 ? '-' : f->sign;
  value = (sign == '-' ? -value : value) >> unused;
  if (f->precision >= 0) f->zeros = false;
  else f->precision = 1;
  long length = larger(count_digits(value, base) + (f->alternate && base == 8), f->precision);
  long after = open_field(f, sign, f->alternate && base == 16 && value, length);
  put_digits(value, base, length, f->upper);
  put_repeated(' ', after);
}

static uint64_t magnitude(long value) { return value < 0 ? -value : value; }

static long exponent_length(long exponent, long least) { return 2 + larger(count_digits(magnitude(exponent), 10), least); }

static NOINLINE void put_exponent(int letter, long exponent, long least) {
  put_byte(letter), put_byte(exponent < 0 ? '-' : '+');
  put_digits(magnitude(exponent), 10, least, false);
}

static void format_hexadecimal(struct field *f, int sign, uint64_t bits) {
  uint64_t significand = double_significand(bits);
  long exponent = significand ? double_exponent(bits) : 0, digits = DOUBLE_FRACTION_BITS / 4;
  if (f->precision < 0) {
    for (; digits && significand % 16 == 0; digits--) significand /= 16;
    f->precision = digits;
  } else if (f->precision < digits) {
    significand = shift_rounding(significand, 4 * (digits - f->precision));
    digits = f->precision;
  }
  bool point = f->precision || f->alternate;
  long after = open_field(f, sign, true, 1 + point + f->precision + (f->width ? exponent_length(exponent, 1) : 0));
  put_digit(significand >> 4 * digits, false);
  if (point) put_byte('.');
  for (long i = digits - 1; i >= 0; i--) put_digit(significand >> 4 * i & 15, f->upper);
  put_repeated('0', f->precision - digits);
  put_exponent(f->upper ? 'P' : 'p', exponent, 1);
  put_repeated(' ', after);
}

// The style is e, f or g.
static NOINLINE void format_decimal(struct field *f, int sign, uint64_t bits, int style) {
  struct decimal d;
  d.count = d.exponent = 0;
  decimal_multiply_add(&d, 1, double_significand(bits));
  decimal_scale(&d, double_exponent(bits) - DOUBLE_FRACTION_BITS);
  long decimals = f->precision < 0 ? 6 : f->precision;
  if (style == 'g' && decimals) decimals--;
  decimal_round(&d, (style == 'f' ? 0 : decimal_top(&d)) - decimals);

  long top = decimal_top(&d);
  bool scientific = style == 'e' || (style == 'g' && (top < -4 || top > decimals));
  long units = scientific ? top : 0, first = larger(top, units);
  if (style == 'g') {
    decimals += units - top;
    while (!f->alternate && decimals && !decimal_digit(&d, units - decimals)) decimals--;
  }
  bool point = decimals || f->alternate;
  long after = open_field(f, sign, false, first - units + 1 + point + decimals + (scientific ? exponent_length(top, 2) : 0));
  for (long place = first; place >= units - decimals; place--) {
    put_byte('0' + decimal_digit(&d, place));
    if (place == units && point) put_byte('.');
  }
  if (scientific) put_exponent(f->upper ? 'E' : 'e', top, 2);
  put_repeated(' ', after);
}

static int double_sign(const struct field *f, uint64_t bits) { return bits & DOUBLE_SIGN ? '-' : f->sign; }

// Writes infinity or NaN, if bits is one of them.
static NOINLINE bool format_special(struct field *f, uint64_t bits) {
  if ((bits & DOUBLE_INFINITY) != DOUBLE_INFINITY) return false;
  f->zeros = false;
  long after = open_field(f, double_sign(f, bits), false, 3);
  for (const char *name = bits << 12 ? "nan" : "inf"; *name; name++) put_byte(*name - 0x20 * f->upper);
  put_repeated(' ', after);
  return true;
}

static NOINLINE void format_exactly(struct field *f, uint64_t bits) {
  if (!format_special(f, bits)) format_hexadecimal(f, double_sign(f, bits), bits);
}

static void reset_field(struct field *f) {
  f->width = 0, f->precision = -1, f->bits = 32;
  f->left = f->zeros = f->alternate = f->upper = false, f->sign = 0;
}

static void put_float(float value) {
  struct field f;
  reset_field(&f);
  format_exactly(&f, double_bits(value));
}

struct call {
  const char *format;
  const uint64_t *arguments;
};

static NOINLINE long parse_count(struct call *c) {
  if (*c->format == '*') return c->format++, (int)*c->arguments++;
  long count = 0;
  while (is_digit(*c->format)) count = count * 10 + (*c->format++ - '0');
  return count;
}

// Reads what stands between a % and its letter.
static NOINLINE void parse_field(struct call *c, struct field *f) {
  reset_field(f);
  for (;; c->format++) {
    char flag = *c->format;
    if (flag == '-') f->left = true;
    else if (flag == '0') f->zeros = true;
    else if (flag == '#') f->alternate = true;
    else if (flag == '+' || flag == ' ') f->sign = larger(f->sign, flag);
    else break;
  }
  f->width = parse_count(c);
  if (f->width < 0) f->left = true, f->width = -f->width;
  if (*c->format == '.') c->format++, f->precision = parse_count(c);
  for (;; c->format++) {
    char size = *c->format;
    if (size == 'h') f->bits = larger(f->bits / 2, 8);
    else if (size == 'l' || size == 'z' || size == 'j' || size == 't') f->bits = 64;
    else break;
  }
}

// Writes one argument. Returns false if the letter is no conversion.
static bool format_argument(struct field *f, int letter, const uint64_t *argument) {
  f->upper = letter < 'a';
  switch (letter) {
  case 'd': case 'i':
    format_integer(f, *argument, 10, true);
    return true;
  case 'u': case 'o': case 'x': case 'X':
    format_integer(f, *argument, letter == 'u' ? 10 : letter == 'o' ? 8 : 16, false);
    return true;
  case 'p':
    if (!*argument) return f->zeros = false, format_text(f, "(nil)", 5), true;
    f->bits = 64, f->alternate = true;
    format_integer(f, *argument, 16, false);
    return true;
  case 'c':
    f->zeros = false;
    format_text(f, (const char *)argument, 1);
    return true;
  case 's': {
    const char *text = *argument ? (const char *)*argument : "(null)";
    long length = 0;
    while (length != f->precision && text[length]) length++;
    f->zeros = false;
    format_text(f, text, length);
    return true;
  }
  case 'a': case 'A':
    format_exactly(f, *argument);
    return true;
  case 'e': case 'E': case 'f': case 'F': case 'g': case 'G':
    if (!format_special(f, *argument)) format_decimal(f, double_sign(f, *argument), *argument, letter | 0x20);
    return true;
  }
  return false;
}

static NOINLINE void put_formatted(const char *format, const uint64_t *arguments) {
  struct call c = {format, arguments};
  while (*c.format) {
    const char *start = c.format++;
    if (*start == '%') {
      struct field f;
      parse_field(&c, &f);
      if (*c.format == '%') start = c.format++;
      else if (format_argument(&f, *c.format, c.arguments)) start = ++c.format, c.arguments++;
    }
    while (start < c.format) put_byte(*start++);
  }
}

// The body of putf.
void __sysy_format(const char *format, const uint64_t *arguments) { put_formatted(format, arguments); }
