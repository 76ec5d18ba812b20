// starttime and stoptime. What they execute does not depend on the time, so counts repeat.
void __sysy_timer_started(void), __sysy_timer_stopped(void);

// Pairs beyond this many appear only in the total.
enum { MAX_TIMERS = 1024, CLOCK_MONOTONIC = 1 };

static struct timer {
  int start_line, stop_line;
  long nanoseconds;
} timers[MAX_TIMERS];
static long timer_count, total_nanoseconds, started_at;
static int started_line;
static bool timing;

static long now(void) {
  long time[2];
  __sysy_system_call(CLOCK_MONOTONIC, (long)time, 0, 0, SYS_CLOCK_GETTIME);
  return time[0] * 1000000000 + time[1];
}

void _sysy_starttime(int line) {
  timing = true, started_line = line;
  started_at = now();
  __sysy_timer_started();
}

void _sysy_stoptime(int line) {
  if (!timing) return;
  __sysy_timer_stopped();
  long elapsed = now() - started_at;
  timing = false, total_nanoseconds += elapsed;
  if (timer_count == MAX_TIMERS) return;
  struct timer *timer = &timers[timer_count++];
  timer->start_line = started_line, timer->stop_line = line, timer->nanoseconds = elapsed;
}

static NOINLINE void put_labelled(const char *label, uint64_t value, long digits) {
  put_text(label), put_digits(value, 10, digits, false);
}

static NOINLINE void put_duration(const char *label, uint64_t nanoseconds) {
  uint64_t microseconds = nanoseconds / 1000, seconds = microseconds / 1000000;
  put_labelled(label, seconds / 3600, 1);
  put_labelled("H-", seconds / 60 % 60, 1);
  put_labelled("M-", seconds % 60, 1);
  put_labelled("S-", microseconds % 1000000, 1);
  put_text("us\n");
}

// Standard output must have been flushed.
void __sysy_report_timers(void) {
  output_file = STDERR, output_is_file = true;
  for (long i = 0; i < timer_count; i++) {
    put_labelled("Timer@", timers[i].start_line, 4);
    put_labelled("-", timers[i].stop_line, 4);
    put_duration(": ", timers[i].nanoseconds);
  }
  put_duration("TOTAL: ", total_nanoseconds);
  flush();
}
