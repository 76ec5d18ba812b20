/* The SysY runtime for RV32IM under Linux, with no libc. Like that of PKU's course,
 * it has no floats and no putf. Each function is weak, so a compiler's own version wins. */

#define RUNTIME __attribute__((weak))

typedef __SIZE_TYPE__ size_t;
typedef long long int64;
typedef unsigned long long uint64;

enum { READ = 63, WRITE = 64, EXIT_GROUP = 94, CLOCK_GETTIME64 = 403 };
enum { CLOCK_MONOTONIC = 1, EINTR = 4, END = -1 };

static long system_call(long number, long first, const void *second, long third) {
  register long a0 __asm__("a0") = first, a2 __asm__("a2") = third, a7 __asm__("a7") = number;
  register const void *a1 __asm__("a1") = second;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
  return a0;
}

/* Output. */

struct stream {
  int length;
  char bytes[1 << 14];
};

static struct stream out, err;

static void flush(struct stream *stream) {
  for (int done = 0; done < stream->length;) {
    long written = system_call(WRITE, stream == &out ? 1 : 2, stream->bytes + done, stream->length - done);
    if (written > 0) done += written;
    else if (written != -EINTR) break;
  }
  stream->length = 0;
}

static void write_byte(struct stream *stream, int byte) {
  if (stream->length == sizeof stream->bytes) flush(stream);
  stream->bytes[stream->length++] = byte;
}

static void write_text(struct stream *stream, const char *text) {
  while (*text) write_byte(stream, *text++);
}

static void write_digits(struct stream *stream, unsigned value, int width) {
  if (value >= 10 || width > 1) write_digits(stream, value / 10, width - 1);
  write_byte(stream, '0' + value % 10);
}

static void write_int(int value) {
  if (value < 0) write_byte(&out, '-');
  write_digits(&out, value < 0 ? -(unsigned)value : value, 1);
}

RUNTIME void putint(int value) { write_int(value); }
RUNTIME void putch(int character) { write_byte(&out, character); }
RUNTIME void putstr(const char *text) { write_text(&out, text); }

RUNTIME void putarray(int count, const int *array) {
  write_int(count);
  write_byte(&out, ':');
  for (int i = 0; i < count; i++) {
    write_byte(&out, ' ');
    write_int(array[i]);
  }
  write_byte(&out, '\n');
}

/* Input. */

static unsigned char input[1 << 14];
static int input_at, input_length;

static int peek(void) {
  if (input_at == input_length) {
    flush(&out); /* A prompt shows before the program waits. */
    long count;
    do count = system_call(READ, 0, input, sizeof input);
    while (count == -EINTR);
    if (count <= 0) return END;
    input_at = 0, input_length = count;
  }
  return input[input_at];
}

/* Reads as scanf("%d") does where long has 64 bits, and leaves *value alone if there is no number. */
static void read_int(int *value) {
  while (peek() == ' ' || (peek() >= '\t' && peek() <= '\r')) input_at++;
  int is_negative = peek() == '-';
  if (is_negative || peek() == '+') input_at++;
  if (peek() < '0' || peek() > '9') return;
  uint64 magnitude = 0, limit = (uint64)__LONG_LONG_MAX__ + is_negative;
  for (; peek() >= '0' && peek() <= '9'; input_at++) {
    magnitude = magnitude > __LONG_LONG_MAX__ / 10 ? limit : magnitude * 10 + (peek() - '0');
    if (magnitude > limit) magnitude = limit;
  }
  *value = is_negative ? -magnitude : magnitude;
}

#ifdef SYSY_BUAA
/* Returns the byte that lies some way after the next one. It sees no further than the buffer is long. */
static int peek_ahead(int distance) {
  while (input_at + distance >= input_length) {
    input_length -= input_at;
    for (int i = 0; input_at > 0 && i < input_length; i++) input[i] = input[input_at + i];
    input_at = 0;
    long count = system_call(READ, 0, input + input_length, sizeof input - input_length);
    if (count > 0) input_length += count;
    else if (count != -EINTR) return END;
  }
  return input[input_at + distance];
}

/* Takes the rest of the line if that is blank, and otherwise nothing. */
static void take_line_end(void) {
  int blanks = 0, byte;
  while ((byte = peek_ahead(blanks)) == ' ' || byte == '\t' || byte == '\r') blanks++;
  if (byte == '\n') input_at += blanks + 1;
}

/* It reads CRLF as one newline. */
RUNTIME int getchar(void) {
  if (peek() == '\r' && peek_ahead(1) == '\n') input_at++;
  return peek() == END ? END : input[input_at++];
}

/* It knows the course's %d and %c, and %%. */
RUNTIME int printf(const char *format, ...) {
  __builtin_va_list arguments;
  __builtin_va_start(arguments, format);
  for (; *format; format++) {
    int conversion = *format == '%' ? format[1] : 0;
    if (conversion == 'd') write_int(__builtin_va_arg(arguments, int));
    else write_byte(&out, conversion == 'c' ? __builtin_va_arg(arguments, int) : *format);
    format += conversion == 'd' || conversion == 'c' || conversion == '%';
  }
  __builtin_va_end(arguments);
  return 0;
}
#endif

RUNTIME int getint(void) {
  int value = 0;
  read_int(&value);
#ifdef SYSY_BUAA
  take_line_end();
#endif
  return value;
}

RUNTIME int getch(void) { return peek() == END ? 255 : input[input_at++]; }

RUNTIME int getarray(int *array) {
  int count = 0;
  read_int(&count);
  for (int i = 0; i < count; i++) read_int(&array[i]);
  return count;
}

/* What compilers call on their own. */

RUNTIME void *memset(void *to, int byte, size_t size) {
  char *at = to, *end = at + size;
  while (at < end && (size_t)at % 4) *at++ = byte;
  for (; end - at >= 4; at += 4) *(unsigned *)at = (unsigned char)byte * 0x01010101u;
  while (at < end) *at++ = byte;
  return to;
}

static void *move(char *to, const char *from, size_t size) {
  if (to < from)
    for (size_t i = 0; i < size; i++) to[i] = from[i];
  else
    while (size--) to[size] = from[size];
  return to;
}

RUNTIME void *memcpy(void *to, const void *from, size_t size) { return move(to, from, size); }
RUNTIME void *memmove(void *to, const void *from, size_t size) { return move(to, from, size); }

RUNTIME int memcmp(const void *left, const void *right, size_t size) {
  for (const unsigned char *a = left, *b = right; size--; a++, b++)
    if (*a != *b) return *a - *b;
  return 0;
}

struct division {
  uint64 quotient, remainder;
};

static struct division divide(uint64 dividend, uint64 divisor) {
  uint64 remainder = 0;
  for (int bit = 0; bit < 64; bit++) {
    int carry = remainder >> 63;
    remainder = remainder << 1 | dividend >> 63;
    dividend <<= 1;
    if (carry || remainder >= divisor) remainder -= divisor, dividend |= 1;
  }
  return (struct division){dividend, remainder};
}

static uint64 negated_if(int condition, uint64 value) { return condition ? -value : value; }
static struct division divide_magnitudes(int64 a, int64 b) { return divide(negated_if(a < 0, a), negated_if(b < 0, b)); }

RUNTIME uint64 __udivdi3(uint64 a, uint64 b) { return divide(a, b).quotient; }
RUNTIME uint64 __umoddi3(uint64 a, uint64 b) { return divide(a, b).remainder; }
RUNTIME int64 __divdi3(int64 a, int64 b) { return negated_if((a < 0) != (b < 0), divide_magnitudes(a, b).quotient); }
RUNTIME int64 __moddi3(int64 a, int64 b) { return negated_if(a < 0, divide_magnitudes(a, b).remainder); }

/* At -O2, clang compiles each of these to instructions, and not to a call of itself. */
RUNTIME uint64 __muldi3(uint64 a, uint64 b) { return a * b; }
RUNTIME uint64 __ashldi3(uint64 a, int count) { return a << count; }
RUNTIME uint64 __lshrdi3(uint64 a, int count) { return a >> count; }
RUNTIME int64 __ashrdi3(int64 a, int count) { return a >> count; }
RUNTIME unsigned __mulsi3(unsigned a, unsigned b) { return a * b; }
RUNTIME int __divsi3(int a, int b) { return a / b; }
RUNTIME int __modsi3(int a, int b) { return a % b; }
RUNTIME unsigned __udivsi3(unsigned a, unsigned b) { return a / b; }
RUNTIME unsigned __umodsi3(unsigned a, unsigned b) { return a % b; }
RUNTIME int __clzsi2(unsigned a) { return __builtin_clz(a); }
RUNTIME int __ctzsi2(unsigned a) { return __builtin_ctz(a); }
RUNTIME int __popcountsi2(unsigned a) { return __builtin_popcount(a); }

/* Timers. */

static int start_line;
static uint64 started, total; /* In microseconds. */

static uint64 now(void) {
  struct {
    int64 seconds, nanoseconds;
  } time = {0, 0};
  system_call(CLOCK_GETTIME64, CLOCK_MONOTONIC, &time, 0);
  return time.seconds * 1000000 + (unsigned)time.nanoseconds / 1000;
}

static void write_field(unsigned value, int width, const char *after) {
  write_digits(&err, value, width);
  write_text(&err, after);
}

static void report(uint64 microseconds) {
  struct division time = divide(microseconds, 1000000);
  unsigned seconds = time.quotient;
  write_field(seconds / 3600, 1, "H-");
  write_field(seconds / 60 % 60, 1, "M-");
  write_field(seconds % 60, 1, "S-");
  write_field(time.remainder, 1, "us\n");
  flush(&err);
}

RUNTIME void _sysy_starttime(int line) {
  start_line = line;
  started = now();
}

RUNTIME void _sysy_stoptime(int line) {
  uint64 elapsed = now() - started;
  total += elapsed;
  write_text(&err, "Timer@");
  write_field(start_line, 4, "-");
  write_field(line, 4, ": ");
  report(elapsed);
}

RUNTIME void starttime(void) { _sysy_starttime(0); }
RUNTIME void stoptime(void) { _sysy_stoptime(0); }

/* Start and end. */

int main(void);
extern void (*__init_array_start[])(void), (*__init_array_end[])(void);

__attribute__((used)) static void run(void) {
  for (void (**constructor)(void) = __init_array_start; constructor != __init_array_end; constructor++) (*constructor)();
  int code = main();
  flush(&out);
  write_text(&err, "TOTAL: ");
  report(total);
  system_call(EXIT_GROUP, code, 0, 0);
}

/* ld.lld addresses nothing through gp unless it is asked to, so gp needs no value. */
RUNTIME __attribute__((naked)) void _start(void) { __asm__("tail run"); }
