// starttime and stoptime. What they execute does not depend on the time, so counts repeat.
void __sysy_timer_started(void), __sysy_timer_stopped(void);

// Pairs beyond this many appear only in the total.
enum { MAX_TIMERS = 1024 };
enum { CLOCK_REALTIME, CLOCK_MONOTONIC, CLOCK_PROCESS_CPUTIME_ID };

static struct timer {
  int start_line, stop_line;
  long nanoseconds;
} timers[MAX_TIMERS];
static long timer_count, total_nanoseconds, started_at;
static int started_line;
static bool timing;

static long now(long clock) {
  long time[2];
  __sysy_system_call(clock, (long)time, 0, 0, SYS_CLOCK_GETTIME);
  return time[0] * 1000000000 + time[1];
}

static void start_timer(int line) {
  timing = true, started_line = line;
  started_at = now(CLOCK_MONOTONIC);
  __sysy_timer_started();
}

static void stop_timer(int line) {
  if (!timing) return;
  __sysy_timer_stopped();
  long elapsed = now(CLOCK_MONOTONIC) - started_at;
  timing = false, total_nanoseconds += elapsed;
  if (timer_count == MAX_TIMERS) return;
  struct timer *timer = &timers[timer_count++];
  timer->start_line = started_line, timer->stop_line = line, timer->nanoseconds = elapsed;
}

void _sysy_starttime(int line) { start_timer(line); }
void _sysy_stoptime(int line) { stop_timer(line); }

// Some courses' runtimes have these as functions, where the contest's has macros.
void starttime(void) { start_timer(0); }
void stoptime(void) { stop_timer(0); }

// Writes the label, then the digit of value for power and those after it. Leading zeros above
// padded are overwritten rather than branched round, so that every value takes the same steps.
// In a single loop, clang would take the greater of value and padded, which becomes a branch.
static NOINLINE unsigned char *append_number(unsigned char *next, const char *label, uint64_t value, uint64_t power, uint64_t padded) {
  while (*label) *next++ = *label++;
  for (; power > padded; power /= 10) {
    *next = '0' + value / power % 10;
    next += value >= power;
  }
  for (; power; power /= 10) *next++ = '0' + value / power % 10;
  return next;
}

static NOINLINE unsigned char *append_duration(unsigned char *next, const char *label, uint64_t nanoseconds) {
  uint64_t microseconds = nanoseconds / 1000, seconds = microseconds / 1000000;
  next = append_number(next, label, seconds / 3600, 10000, 1);
  next = append_number(next, "H-", seconds / 60 % 60, 10, 1);
  next = append_number(next, "M-", seconds % 60, 10, 1);
  next = append_number(next, "S-", microseconds % 1000000, 100000, 1);
  return append_number(next, "us\n", 0, 0, 0);
}

// Standard output must have been flushed.
void __sysy_report_timers(void) {
  enum { LONGEST_LINE = 56 };
  _Static_assert((MAX_TIMERS + 1) * LONGEST_LINE <= BUFFER_SIZE, "the report must fit in the buffer");
  unsigned char *next = output;
  for (long i = 0; i < timer_count; i++) {
    next = append_number(next, "Timer@", timers[i].start_line, 1000000000, 1000);
    next = append_number(next, "-", timers[i].stop_line, 1000000000, 1000);
    next = append_duration(next, ": ", timers[i].nanoseconds);
  }
  transfer(SYS_WRITE, STDERR, output, append_duration(next, "TOTAL: ", total_nanoseconds) - output);
}
