/* The library leaves its host's signals, descriptors and limits as they were. */
#include "support.h"

#include <setjmp.h>
#include <sys/time.h>

TEST(host_can_sigwait) {
  const int signals[] = {SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGUSR1, SIGPIPE};
  sigset_t set, before;
  sigemptyset(&set);
  for (size_t i = 0; i < COUNT(signals); i++) sigaddset(&set, signals[i]);
  OK(pthread_sigmask(SIG_BLOCK, &set, &before));
  CHECK(!sigismember(&before, SIGTERM));
  for (size_t i = 0; i < COUNT(signals); i++) {
    force_collections(); /* which starts more of the runtime's threads */
    OK(kill(getpid(), signals[i]));
    usleep(10000); /* time for the wrong thread to take it */
    int received;
    CHECK(sigwait(&set, &received) == 0 && received == signals[i]);
  }
}

static sigjmp_buf recovery;

static void recover(int signal_number) { siglongjmp(recovery, signal_number); }

static void touch_a_forbidden_page(void) {
  *(volatile char *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
}

TEST(host_keeps_its_own_segv_handler) {
  OK(sigaction(SIGSEGV, &(struct sigaction){.sa_handler = recover}, NULL));
  static volatile int faults;
  if (sigsetjmp(recovery, 1)) faults++;
  ohbf_filter *f = new_filter(100, 0.01, NULL);
  INVALID(ohbf_add(f, NULL, 1), "NULL");
  INVALID(ohbf_add_many(f, NULL), "NULL");
  CHECK(ohbf_len(NULL, NULL) == OHBF_ERR_BAD_HANDLE);
  force_collections();
  if (!faults) touch_a_forbidden_page();
  CHECK(faults == 1);
}

static atomic_int ticks;

static void use_much_stack(int signal_number) {
  volatile char scratch[16 << 10];
  for (size_t i = 0; i < sizeof scratch; i++) scratch[i] = (char)signal_number;
  ticks++;
}

TEST(host_handler_may_lack_an_alternate_stack) {
  ohbf_filter *f = new_filter(1000, 0.01, NULL);
  signal(SIGUSR1, use_much_stack);
  keep_signalling(SIGUSR1);
  for (uint64_t i = 0; ticks < 300; i++) {
    CHECK(!ohbf_add_u64(f, i) && ohbf_contains_u64(f, i) == 1);
    if (i % 8 == 0) OK(ohbf_free(new_filter(1000, 0.01, NULL)));
  }
}

/* Counts the descriptors that will not survive an exec: those of this process's own making. */
static int own_descriptors(bool count_the_poller) {
  int count = 0;
  for (int fd = 3; fd < 256; fd++) {
    char path[32], target[256] = "";
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    if (readlink(path, target, sizeof target - 1) < 0 || !(fcntl(fd, F_GETFD) & FD_CLOEXEC))
      continue;
    count += count_the_poller || !strstr(target, "anon_inode:[event");
  }
  return count;
}

TEST(host_descriptors_are_not_held) {
  ohbf_filter *f = new_filter(1000, 0.01, NULL), *loaded, *mapped;
  add_range(f, 0, 1000);
  CHECK(own_descriptors(true) == 0);
  CHECK(!ohbf_save(f, "f") && !ohbf_load("f", NULL, &loaded) && !ohbf_open("f", NULL, &mapped));
  force_collections();
  CHECK(own_descriptors(false) == 0 && own_descriptors(true) <= 2);
}

/* Runs again with settings that the library finds as it loads. */
TEST(host_keeps_its_file_limit_and_sigpipe) {
  if (!getenv("OHBF_AGAIN")) {
    set_limit(RLIMIT_NOFILE, 100);
    signal(SIGPIPE, SIG_IGN);
    OK(setenv("OHBF_AGAIN", "1", 1));
    OK(execl("/proc/self/exe", "test", "--run", __func__ + strlen("test_"), ".", (char *)NULL));
  }
  new_filter(1000, 0.01, NULL);
  struct rlimit limit;
  CHECK(getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur == 100);
  CHECK(signal(SIGPIPE, SIG_DFL) == SIG_IGN);
}

static ohbf_filter *early;

__attribute__((constructor)) static void before_main(void) { ohbf_new(10, 0.1, NULL, &early); }

TEST(host_may_call_from_a_constructor) { OK(ohbf_add(early, "a", 1)); }

TEST(crash_in_a_forked_host_is_its_own) {
  new_filter(1000, 0.01, NULL);
  for (int called = 0; called < 2; called++) {
    const pid_t child = fork_child();
    if (!child) {
      if (called) ohbf_kernel();
      touch_a_forbidden_page();
      end_child();
    }
    CHECK(dies_of(child, SIGSEGV));
  }
}
