// Buffered standard input and output.
#define NOINLINE __attribute__((noinline))
#define UNUSED __attribute__((unused))

long __sysy_system_call(long a, long b, long c, long d, long number);

enum { SYS_IOCTL = 29, SYS_READ = 63, SYS_WRITE = 64, SYS_PPOLL = 73, SYS_EXIT_GROUP = 94 };
enum { SYS_CLOCK_GETTIME = 113, SYS_KILL = 129, SYS_GETPID = 172, SYS_MMAP = 222 };
enum { EINTR = 4, EAGAIN = 11, POLLIN = 1, POLLOUT = 4, TCGETS = 0x5401 };
enum { STDIN, STDOUT, STDERR };
enum { END = -1, BUFFER_SIZE = 1 << 16 };

// Room for ungetc precedes the input. A zero follows it, so that a loop over digits needs no other test for its end.
enum { PUSHBACK = BUFFER_SIZE };
static unsigned char input[PUSHBACK + BUFFER_SIZE + 1], output[BUFFER_SIZE];
static long input_next, input_end, output_end, output_flushed;
static bool input_ended, output_checked, output_is_file, output_is_stderr;

// Reads or writes, and waits if the descriptor does not block by itself.
static NOINLINE long transfer(long call, int file, unsigned char *bytes, long size) {
  for (;;) {
    long done = __sysy_system_call(file, (long)bytes, size, 0, call);
    if (done != -EINTR && done != -EAGAIN) return done;
    int request[2] = {file, call == SYS_READ ? POLLIN : POLLOUT};
    __sysy_system_call((long)request, 1, 0, 0, SYS_PPOLL);
  }
}

static NOINLINE void flush(void) {
  for (long start = 0, done; start < output_end; start += done) {
    done = transfer(SYS_WRITE, STDOUT + output_is_stderr, output + start, output_end - start);
    if (done <= 0) break;
  }
  output_flushed += output_end, output_end = 0;
}

void __sysy_flush(void) { flush(); }

// A terminal sees each line as it ends.
static NOINLINE void end_line(void) {
  if (!output_checked) {
    long settings[8];
    output_checked = true;
    output_is_file = __sysy_system_call(STDOUT, TCGETS, (long)settings, 0, SYS_IOCTL) != 0;
  }
  if (!output_is_file || output_end == BUFFER_SIZE) flush();
}

static NOINLINE void put_byte(int byte) {
  long end = output_end;
  output[end] = byte;
  output_end = ++end;
  if (byte == '\n' && !output_is_file) end_line();
  else if (end == BUFFER_SIZE) flush();
}

static NOINLINE void put_int(int value) {
  enum { LONGEST = 11 };
  if (output_end >= BUFFER_SIZE - LONGEST) flush();
  unsigned char *next = output + output_end;
  uint64_t rest = value;
  if (value < 0) *next++ = '-', rest = -rest;
  for (uint64_t power = 10; power <= rest; power *= 10) next++;
  output_end = next + 1 - output;
  do {
    uint64_t quotient = rest * 0xcccccccd >> 35; // rest / 10, for 32 bits
    *next-- = '0' + rest - quotient * 10;
    rest = quotient;
  } while (rest);
}

// Flushes first, because the writer of the input may be waiting for the output.
static NOINLINE int refill(void) {
  if (input_ended) return END;
  flush();
  long size = transfer(SYS_READ, STDIN, input + PUSHBACK, BUFFER_SIZE);
  if (size <= 0) {
    input_ended = true;
    return END;
  }
  input_next = PUSHBACK, input_end = PUSHBACK + size, input[input_end] = 0;
  return input[PUSHBACK];
}

static int peek_byte(void) { return input_next < input_end ? input[input_next] : refill(); }

static int take_byte(void) {
  int byte = peek_byte();
  if (byte != END) input_next++;
  return byte;
}
