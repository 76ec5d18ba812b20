// The parts of the C library that compilers' output, and the contest's own sylib.c, call.

// A stream is the address of its descriptor.
static const int descriptors[] = {STDIN, STDOUT, STDERR};
const int *stdin = &descriptors[STDIN], *stdout = &descriptors[STDOUT], *stderr = &descriptors[STDERR];

// Sends the output that follows to another descriptor.
static NOINLINE void redirect(int file) {
  if ((file == STDERR) != output_is_stderr) flush(), output_is_stderr = file == STDERR;
}

static NOINLINE size_t length_of(const char *text) {
  size_t length = 0;
  while (text[length]) length++;
  return length;
}

static NOINLINE void write_bytes(int file, const char *bytes, size_t count) {
  redirect(file);
  while (count--) put_byte(*bytes++);
  redirect(STDOUT);
}

static NOINLINE int write_byte(int file, char byte) { return write_bytes(file, &byte, 1), (unsigned char)byte; }

static NOINLINE int write_text(int file, const char *text) {
  size_t length = length_of(text);
  return write_bytes(file, text, length), length;
}

static NOINLINE int write_formatted(int file, const char *format, const uint64_t *arguments) {
  redirect(file);
  long before = output_flushed + output_end;
  put_formatted(format, arguments);
  redirect(STDOUT);
  return output_flushed + output_end - before;
}

void putstr(const char *text) { write_text(STDOUT, text); }
int puts(const char *text) { return write_text(STDOUT, text) + write_text(STDOUT, "\n"); }
int fputs(const char *text, const int *stream) { return write_text(*stream, text), 1; }
int putchar(int byte) { return put_byte(byte), (unsigned char)byte; }
int putchar_unlocked(int byte) { return put_byte(byte), (unsigned char)byte; }
int putc(int byte, const int *stream) { return write_byte(*stream, byte); }
int fputc(int byte, const int *stream) { return write_byte(*stream, byte); }
size_t fwrite(const void *items, size_t size, size_t count, const int *stream) { return write_bytes(*stream, items, size * count), count; }
int fflush(const int *stream UNUSED) { return flush(), 0; }

// A va_list is the address of the next argument. start.s makes one for printf, fprintf and scanf.
int vprintf(const char *format, const uint64_t *arguments) { return write_formatted(STDOUT, format, arguments); }
int vfprintf(const int *stream, const char *format, const uint64_t *arguments) { return write_formatted(*stream, format, arguments); }
int __sysy_printf(const char *format, const uint64_t *arguments) { return write_formatted(STDOUT, format, arguments); }
int __sysy_fprintf(const int *stream, const char *format, const uint64_t *arguments) { return write_formatted(*stream, format, arguments); }

int getchar(void) { return take_byte(); }
int getchar_unlocked(void) { return take_byte(); }
int getc(const int *stream UNUSED) { return take_byte(); }
int fgetc(const int *stream UNUSED) { return take_byte(); }
int ungetc(int byte, const int *stream UNUSED) { return byte == END || !input_next ? END : (input[--input_next] = byte); }

static NOINLINE _Noreturn void die(const char *message) {
  enum { SIGABRT = 6 };
  transfer(SYS_WRITE, STDERR, (unsigned char *)message, length_of(message));
  __sysy_system_call(__sysy_system_call(0, 0, 0, 0, SYS_GETPID), SIGABRT, 0, 0, SYS_KILL);
  for (;;) __sysy_system_call(128 + SIGABRT, 0, 0, 0, SYS_EXIT_GROUP);
}

_Noreturn void abort(void) { die(""); }

_Noreturn void _exit(int status) {
  for (;;) __sysy_system_call(status, 0, 0, 0, SYS_EXIT_GROUP);
}

uintptr_t __stack_chk_guard = 0x5379735953797300;
_Noreturn void __stack_chk_fail(void) { die("*** stack smashing detected ***: terminated\n"); }

// Reads at most width bytes, for %c, or up to a blank, for %s. Returns whether there were any.
static bool scan_bytes(char *to, long width, bool is_word) {
  long count = 0;
  for (int byte; count < width && (byte = peek_byte()) != END && !(is_word && byte <= ' '); input_next++, count++)
    if (to) to[count] = byte;
  if (to && is_word && count) to[count] = 0;
  return count;
}

// Reads one conversion into to, unless that is null. Returns whether the input matched.
static bool scan_argument(const struct field *f, int letter, void *to) {
  scan_failed = false;
  if (letter == 'c' || letter == 's') return scan_bytes(to, f->width ? f->width : letter == 'c' ? 1 : INT64_MAX, letter == 's');
  if ((letter == 'd' || letter == 'u') && !f->width) {
    long value = scan_long();
    if (to && !scan_failed) copy_upwards(to, (const unsigned char *)&value, f->bits / 8);
  } else if (((letter | 0x20) == 'a' || (unsigned)(letter | 0x20) - 'e' < 3) && !f->width && f->bits == 32) {
    float value = scan_float();
    if (to && !scan_failed) *(float *)to = value;
  } else {
    die("scanf: the SysY runtime reads only %d, %u, %c, %s and, into a float, %a, %e, %f and %g\n");
  }
  return !scan_failed;
}

int __sysy_scanf(const char *format, const uint64_t *arguments) {
  int stored = 0;
  for (struct call c = {format, arguments}; *c.format; c.format++) {
    unsigned char letter = *c.format;
    if (letter <= ' ') {
      skip_blanks();
      continue;
    }
    struct field f;
    bool converts = letter == '%' && *++c.format != '%', discards = converts && *c.format == '*';
    if (converts) c.format += discards, parse_field(&c, &f);
    if (letter == '%' && *c.format != 'c') skip_blanks();
    if (peek_byte() == END) return stored ? stored : END;
    if (!converts) {
      if (peek_byte() != letter) break;
      input_next++;
    } else if (scan_argument(&f, *c.format, discards ? NULL : (void *)*c.arguments++)) {
      stored += !discards;
    } else {
      break;
    }
  }
  return stored;
}

// Blocks have sizes that are powers of two, and a freed one waits for the next request of its size.
struct block {
  struct block *next_free;
  long log_size;
};
static struct block *free_blocks[64];
static unsigned char *heap_next, *heap_end;

static NOINLINE void *allocate(size_t size, bool zeroed) {
  enum { PROT_READ_WRITE = 3, MAP_PRIVATE_ANONYMOUS_NORESERVE = 0x4022, LEAST_MAPPING = 1 << 20 };
  if (size >> 48) return NULL;
  long log_size = 5;
  while (1ul << log_size < size + sizeof(struct block)) log_size++;
  struct block *block = free_blocks[log_size];
  if (block) {
    free_blocks[log_size] = block->next_free;
    return fill(block + 1, 0, zeroed ? size : 0);
  }
  long bytes = 1l << log_size;
  if (heap_end - heap_next < bytes) {
    long length = larger(bytes, LEAST_MAPPING);
    long start = __sysy_system_call(0, length, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS_NORESERVE, SYS_MMAP);
    if (start < 0) return NULL;
    heap_next = (unsigned char *)start, heap_end = heap_next + length;
  }
  block = (struct block *)heap_next, heap_next += bytes;
  block->log_size = log_size;
  return block + 1;
}

static void release(void *memory) {
  if (!memory) return;
  struct block *block = (struct block *)memory - 1;
  block->next_free = free_blocks[block->log_size], free_blocks[block->log_size] = block;
}

void *malloc(size_t size) { return allocate(size, false); }
void *calloc(size_t count, size_t size) { return (double)count * size > 0x1p48 ? NULL : allocate(count * size, true); }
void free(void *memory) { release(memory); }

void *realloc(void *memory, size_t size) {
  size_t room = memory ? (1ul << ((struct block *)memory - 1)->log_size) - sizeof(struct block) : 0;
  if (memory && size <= room) return memory;
  void *moved = allocate(size, false);
  if (moved) copy_upwards(moved, memory, room), release(memory);
  return moved;
}

static NOINLINE int compare(const unsigned char *a, const unsigned char *b, size_t size) {
  for (; size; a++, b++, size--)
    if (*a != *b) return *a - *b;
  return 0;
}

void bzero(void *destination, size_t size) { fill(destination, 0, size); }
int memcmp(const void *a, const void *b, size_t size) { return compare(a, b, size); }
int bcmp(const void *a, const void *b, size_t size) { return compare(a, b, size); }
size_t strlen(const char *text) { return length_of(text); }
int strcmp(const char *a, const char *b) { return compare((const void *)a, (const void *)b, length_of(a) + 1); }
char *strcpy(char *to, const char *from) { return copy_upwards(to, (const void *)from, length_of(from) + 1); }

int abs(int x) { return x < 0 ? -(unsigned)x : (unsigned)x; }
double fabs(double x) { return __builtin_fabs(x); }
float fabsf(float x) { return __builtin_fabsf(x); }

double sqrt(double x) {
  __asm__("fsqrt.d %0, %1" : "=f"(x) : "f"(x));
  return x;
}

float sqrtf(float x) {
  __asm__("fsqrt.s %0, %1" : "=f"(x) : "f"(x));
  return x;
}

int gettimeofday(long time[2], void *zone UNUSED) {
  if (time) __sysy_system_call(CLOCK_REALTIME, (long)time, 0, 0, SYS_CLOCK_GETTIME), time[1] /= 1000;
  return 0;
}

long clock(void) { return now(CLOCK_PROCESS_CPUTIME_ID) / 1000; }
