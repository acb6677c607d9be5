/* On arm64 a call holds back each signal whose handler lacks SA_ONSTACK. Other signals, and the
 * host's own code, notice nothing of it on any CPU. */
#include "support.h"

static atomic_int plain_signals, onstack_signals;

static void count_signal(int signal_number) {
  if (signal_number == SIGUSR1)
    plain_signals++;
  else
    onstack_signals++;
}

static void handle(int signal_number, int flags) {
  const struct sigaction action = {.sa_handler = count_signal, .sa_flags = flags | SA_RESTART};
  OK(sigaction(signal_number, &action, NULL));
}

/* The pipe opens when the caller is inside ohbf_load, which waits there until it closes. */
static void *signal_the_caller(void *caller) {
  const int fd = open("pipe", O_WRONLY);
  CHECK(fd >= 0);
  OK(pthread_kill(*(pthread_t *)caller, SIGUSR1));
  OK(pthread_kill(*(pthread_t *)caller, SIGUSR2));
  while (!onstack_signals) usleep(1000);
#ifdef __aarch64__
  usleep(20000);
  CHECK(plain_signals == 0);
#else
  while (!plain_signals) usleep(1000);
#endif
  OK(close(fd));
  return NULL;
}

TEST(host_gets_the_signals_sent_during_a_call) {
  ohbf_filter *f = new_filter(1000, 0.01, NULL);
  OK(ohbf_add_u64(f, 1)); /* so that the library has looked at the handlers before they change */
  handle(SIGUSR1, 0);
  handle(SIGUSR2, SA_ONSTACK);
  OK(mkfifo("pipe", 0600));
  pthread_t self = pthread_self();
  const pthread_t sender = start_thread(signal_the_caller, &self);
  CHECK(ohbf_load("pipe", NULL, &f) == OHBF_ERR_CORRUPT);
  CHECK(plain_signals == 1 && onstack_signals == 1);
  OK(pthread_join(sender, NULL));
}

static void check_that_only_sighup_is_blocked(void) {
  sigset_t mask;
  OK(pthread_sigmask(SIG_BLOCK, NULL, &mask));
  for (int n = 1; n <= SIGRTMAX; n++) CHECK((sigismember(&mask, n) == 1) == (n == SIGHUP));
}

static ptrdiff_t write_and_check_the_mask(void *calls, const void *data, size_t len) {
  (void)data;
  check_that_only_sighup_is_blocked();
  OK(ohbf_free(new_filter(1000, 0.01, NULL)));
  check_that_only_sighup_is_blocked();
  ++*(int *)calls;
  return len < 100 ? (ptrdiff_t)len : 100;
}

TEST(host_keeps_its_signal_mask_between_calls_and_in_callbacks) {
  handle(SIGUSR1, 0);
  handle(SIGHUP, 0);
  sigset_t mask;
  CHECK(!sigemptyset(&mask) && !sigaddset(&mask, SIGHUP));
  OK(pthread_sigmask(SIG_SETMASK, &mask, NULL));
  ohbf_filter *f = new_filter(1000, 0.01, NULL);
  check_that_only_sighup_is_blocked();
  OK(ohbf_add_u64(f, 1));
  INVALID(ohbf_add(f, NULL, 1), "NULL");
  check_that_only_sighup_is_blocked();
  int calls = 0;
  OK(ohbf_save_stream(f, write_and_check_the_mask, &calls));
  CHECK(calls > 1);
  check_that_only_sighup_is_blocked();
}

/* A refusal and a callback both leave Go for C, which is where a signal does the most harm. */
TEST(host_handler_may_interrupt_refusals_and_streams) {
  ohbf_filter *f = new_filter(1000, 0.01, NULL);
  handle(SIGUSR1, 0);
  keep_signalling(SIGUSR1);
  while (plain_signals < 300) INVALID(ohbf_add(f, NULL, 1), "NULL");
  while (plain_signals < 600) OK(ohbf_save_stream(f, discard, NULL));
}
