#include "support.h"

ohbf_options shape(int index, uint32_t flags) {
  return *OPTIONS(.flags = flags, .layout = 1 + index % 2, .hash = 1 + index / 2);
}

ohbf_filter *new_filter(uint64_t capacity, double rate, const ohbf_options *options) {
  ohbf_filter *f;
  OK(ohbf_new(capacity, rate, options, &f));
  return f;
}

ohbf_info describe(const ohbf_filter *f) {
  ohbf_info info = OHBF_INFO_INIT;
  OK(ohbf_describe(f, &info));
  return info;
}

uint64_t len_of(const ohbf_filter *f) {
  uint64_t len;
  OK(ohbf_len(f, &len));
  return len;
}

bool equal(const ohbf_filter *a, const ohbf_filter *b) {
  bool same;
  OK(ohbf_equal(a, b, &same));
  return same;
}

double measure(ohbf_status (*what)(const ohbf_filter *, double *), const ohbf_filter *f) {
  double value;
  OK(what(f, &value));
  return value;
}

enum { RUN = 512 };

static ohbf_keys next_run(uint64_t *integers, uint64_t first, uint64_t end) {
  size_t n = 0;
  for (; n < RUN && first + n < end; n++) integers[n] = first + n;
  return ohbf_keys_u64(integers, n);
}

void add_range(ohbf_filter *f, uint64_t first, uint64_t end) {
  for (uint64_t integers[RUN]; first < end; first += RUN) {
    const ohbf_keys keys = next_run(integers, first, end);
    OK(ohbf_add_many(f, &keys));
  }
}

uint64_t count_range(const ohbf_filter *f, uint64_t first, uint64_t end) {
  uint64_t found = 0;
  for (uint64_t integers[RUN]; first < end; first += RUN) {
    const ohbf_keys keys = next_run(integers, first, end);
    bool present[RUN];
    OK(ohbf_contains_many(f, &keys, present));
    for (size_t i = 0; i < keys.count; i++) found += present[i];
  }
  return found;
}

ptrdiff_t discard(void *context, const void *data, size_t len) {
  (void)context, (void)data;
  return (ptrdiff_t)len;
}

/* Each save leaves a 256 KiB buffer behind, and the first collection comes at 4 MiB. */
void force_collections(void) {
  ohbf_filter *f = new_filter(220000, 0.01, BLOCKED);
  for (int i = 0; i < 48; i++) OK(ohbf_save_stream(f, discard, NULL));
  OK(ohbf_free(f));
}

uint64_t next_random(uint64_t *state) {
  uint64_t x = *state += 0x9e3779b97f4a7c15;
  x = (x ^ x >> 32) * 0xd6e8feb86659fd93;
  return x ^ x >> 32;
}

pthread_t start_thread(void *(*run)(void *), void *argument) {
  pthread_t thread;
  OK(pthread_create(&thread, NULL, run, argument));
  return thread;
}

#ifndef _WIN32
long status_bytes(const char *field) {
  char text[8192] = "";
  const int fd = open("/proc/self/status", O_RDONLY);
  CHECK(read(fd, text, sizeof text - 1) > 0 && strstr(text, field));
  OK(close(fd));
  return atol(strstr(text, field) + strlen(field) + 1) * 1024;
}

void set_limit(int resource, rlim_t value) {
  struct rlimit limit;
  OK(getrlimit(resource, &limit));
  limit.rlim_cur = value < limit.rlim_max ? value : limit.rlim_max;
  OK(setrlimit(resource, &limit));
}

void keep_signalling(int signal_number) {
  timer_t timer;
  struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = signal_number};
  OK(timer_create(CLOCK_MONOTONIC, &event, &timer));
  OK(timer_settime(timer, 0, &(struct itimerspec){{0, 500000}, {0, 500000}}, NULL));
}

pid_t fork_child(void) {
  const pid_t pid = fork();
  CHECK(pid >= 0);
  if (pid == 0) {
    alarm(100);
    set_limit(RLIMIT_CORE, 0);
  }
  return pid;
}

void end_child(void) { _exit(0); }

static int status_of(pid_t child) {
  int status;
  while (waitpid(child, &status, 0) < 0) CHECK(errno == EINTR);
  return status;
}

bool succeeds(pid_t child) {
  const int status = status_of(child);
  if (WIFSIGNALED(status)) fprintf(stderr, "the child: %s\n", strsignal(WTERMSIG(status)));
  return status == 0;
}

bool dies_of(pid_t child, int signal_number) {
  const int status = status_of(child);
  return WIFSIGNALED(status) && WTERMSIG(status) == signal_number;
}
#endif
