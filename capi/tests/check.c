/* usage: PROGRAM [PREFIX | -PREFIX]...
 * Runs the tests whose names start with a PREFIX, or all but those that start with a -PREFIX. */
#define _GNU_SOURCE
#include "check.h"
#include "runner.h"

#include <unistd.h>
#ifndef _WIN32
#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#endif

static struct {
  const char *name;
  void (*run)(void);
} tests[256];
static size_t test_count;

void register_test(const char *name, void (*run)(void)) {
  CHECK(test_count < COUNT(tests));
  tests[test_count].name = name;
  tests[test_count++].run = run;
}

void fail_test(const char *file, int line, const char *what) {
  fprintf(stderr, "%s:%d: failed: %s\n  last error: %s\n", file, line, what, ohbf_last_error());
  _exit(1);
}

long soak_count(long small, long large) { return getenv("OHBF_SOAK") ? large : small; }

unsigned patience(void) { return (unsigned)soak_count(120, 1800); }

static bool is_selected(const char *name, char **prefixes) {
  bool by_default = true;
  for (; *prefixes; prefixes++) {
    const bool wanted = **prefixes != '-';
    const char *prefix = *prefixes + !wanted;
    if (strncmp(name, prefix, strlen(prefix)) == 0) return wanted;
    by_default = by_default && !wanted;
  }
  return by_default;
}

#ifndef _WIN32
bool has_sha256(const void *data, size_t len, const char *hex) {
  char command[128];
  snprintf(command, sizeof command, "sha256sum | grep -q ^%s", hex);
  FILE *digest = popen(command, "w");
  CHECK(digest && fwrite(data, 1, len, digest) == len);
  return pclose(digest) == 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
  (void)status, (void)type, (void)walk;
  return remove(path);
}

bool passes(const char *name) {
  char scratch[] = "/tmp/ohbf-test-XXXXXX";
  CHECK(mkdtemp(scratch));
  char *arguments[] = {"test", "--run", (char *)name, scratch, NULL};
  posix_spawnattr_t own_group;
  posix_spawnattr_init(&own_group);
  posix_spawnattr_setflags(&own_group, POSIX_SPAWN_SETPGROUP);
  pid_t pid;
  OK(posix_spawn(&pid, "/proc/self/exe", NULL, &own_group, arguments, environ));
  siginfo_t end;
  OK(waitid(P_PID, (id_t)pid, &end, WEXITED | WNOWAIT));
  kill(-pid, SIGKILL); /* children that a failed test left hanging */
  waitpid(pid, NULL, 0);
  nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
  if (end.si_code != CLD_EXITED) fprintf(stderr, "%s: %s\n", name, strsignal(end.si_status));
  if (end.si_status != 0) fprintf(stderr, "FAIL %s\n", name);
  return end.si_status == 0;
}
#endif

#ifdef __SANITIZE_ADDRESS__
/* This thread is one of them. A test that has used up its descriptors sees none. */
static int running_threads(void) {
  DIR *threads = opendir("/proc/self/task");
  if (!threads) return 0;
  int running = 0;
  for (const struct dirent *thread; (thread = readdir(threads));) {
    if (thread->d_name[0] == '.') continue;
    char path[300], status[128] = "";
    snprintf(path, sizeof path, "%s/stat", thread->d_name);
    const int fd = openat(dirfd(threads), path, O_RDONLY);
    if (fd < 0) continue;
    running += read(fd, status, sizeof status - 1) > 0 && !strstr(status, ") S ");
    close(fd);
  }
  closedir(threads);
  return running;
}

/* ASan does not guard its allocator across a fork, as the C library does. A thread of the runtime
 * that is still starting can hold one of its locks, and the child would wait for that forever. So a
 * fork first waits, for some seconds at most, to find the other threads asleep three times over. */
static void await_sleeping_threads(void) {
  for (int looks = 0, quiet = 0; looks < 5000 && quiet < 3; looks++) {
    usleep(1000);
    quiet = running_threads() > 1 ? 0 : quiet + 1;
  }
}

__attribute__((constructor)) static void make_forks_wait(void) {
  pthread_atfork(await_sleeping_threads, NULL, NULL);
}
#endif

static int run_here(const char *name, const char *scratch) {
  OK(chdir(scratch));
#ifndef _WIN32
  alarm(patience());
#endif
  size_t i = 0;
  while (strcmp(tests[i].name, name) != 0) CHECK(++i < test_count);
  tests[i].run();
  return 0;
}

int main(int argc, char **argv) {
  if (argc == 4 && strcmp(argv[1], "--run") == 0) return run_here(argv[2], argv[3]);
  const char *kernel = getenv("OHBF_KERNEL");
  CHECK(!kernel || strcmp(kernel, ohbf_kernel()) == 0);
  int ran = 0, failed = 0;
  for (size_t i = 0; i < test_count; i++) {
    if (!is_selected(tests[i].name, argv + 1)) continue;
    ran++;
    failed += !passes(tests[i].name);
  }
  printf("%s (%s): %d of %d passed\n", argv[0], ohbf_kernel(), ran - failed, ran);
  return failed || !ran;
}
