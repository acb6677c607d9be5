/* Filters that live in a file that processes share. */
#include "kinds.h"

#include <sched.h>
#include <sys/mount.h>
#include <time.h>

enum { KEYS = 20000, RACERS = 4, NOBODY = 65534 };

/* What racing processes have in common, apart from the filter. */
static struct {
  pthread_barrier_t start;
  atomic_uchar times_new[KEYS];
} * common;

static void prepare_barrier(unsigned processes) {
  common = mmap(NULL, sizeof *common, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  CHECK(common != MAP_FAILED);
  pthread_barrierattr_t among_processes;
  OK(pthread_barrierattr_init(&among_processes));
  OK(pthread_barrierattr_setpshared(&among_processes, PTHREAD_PROCESS_SHARED));
  OK(pthread_barrier_init(&common->start, &among_processes, processes));
}

static void meet(void) { pthread_barrier_wait(&common->start); }

static void race(void (*run)(ohbf_filter *f, int racer), ohbf_filter *f) {
  pid_t racers[RACERS];
  prepare_barrier(RACERS);
  for (int i = 0; i < RACERS; i++) {
    if ((racers[i] = fork_child())) continue;
    len_of(f); /* restarts the library before the race */
    meet();
    run(f, i);
    end_child();
  }
  for (int i = 0; i < RACERS; i++) CHECK(succeeds(racers[i]));
}

static void create_and_add(ohbf_filter *original, int racer) {
  ohbf_filter *f;
  OK(ohbf_share(original, "live", &f));
  OK(ohbf_add_u64(f, racer));
}

TEST(shared_creators_all_get_one_file) {
  EACH_VARIANT(v) {
    race(create_and_add, new_variant(v));
    ohbf_filter *f;
    OK(ohbf_open("live", OPTIONS(.flags = OHBF_SHARED), &f));
    CHECK(has_range(f, 0, RACERS) && len_of(f) == RACERS);
    CHECK(details_of(f).flags & OHBF_SHARED && describe(f).flags == OHBF_CONCURRENT);
    OK(unlink("live"));
  }
}

static void test_and_add_all(ohbf_filter *f, int racer) {
  for (uint64_t key = 0; key < KEYS; key++) {
    const ohbf_keys batch = ohbf_keys_u64(&key, 1);
    bool was;
    if (racer == 0) OK(ohbf_test_and_add_many(f, &batch, &was));
    if (racer == 1) OK(ohbf_test_and_add(f, &key, sizeof key, &was));
    if (racer >= 2) OK(ohbf_test_and_add_u64(f, key, &was));
    common->times_new[key] += !was;
  }
}

TEST(shared_keys_are_new_once_among_forked_children) {
  EACH_VARIANT(v) {
    ohbf_filter *f = share_variant(v, "live");
    OK(unlink("live")); /* so the children can only have stayed attached */
    race(test_and_add_all, f);
    uint64_t fresh = 0;
    for (int key = 0; key < KEYS; fresh += common->times_new[key++])
      CHECK(common->times_new[key] <= 1);
    CHECK(fresh > KEYS - 20 && has_range(f, 0, KEYS));
    CHECK(len_of(f) == (kind_of(v) == OHBF_KIND_COUNTING ? RACERS * KEYS : fresh));
  }
}

TEST(shared_file_must_have_the_same_parameters) {
  EACH_VARIANT(v) {
    ohbf_filter *f = share_variant(v, "live"), *other;
    add_range(f, 0, 100);
    EACH_VARIANT(w) {
      if (w == v) continue;
      FAILS(ohbf_share(new_variant(w), "live", &other), OHBF_ERR_MISMATCH, "another filter");
      CHECK(!other);
    }
    FAILS(ohbf_open("live", OPTIONS(.flags = OHBF_SHARED, .seed = 1), &other), OHBF_ERR_MISMATCH,
          "seed");
    CHECK(equal(f, share_variant(v, "live")) && len_of(f) == 100);
    OK(unlink("live"));
  }
}

static void read_as_nobody(int variant) {
  if (geteuid() == 0) OK(setuid(NOBODY));
  ohbf_filter *f = share_variant(variant, "live");
  bool was;
  CHECK(details_of(f).flags & OHBF_READ_ONLY && count_range(f, 0, 100) == 0);
  meet();
  meet(); /* the parent has added the keys in between */
  CHECK(has_range(f, 0, KEYS) && ohbf_contains_u64(f, KEYS - 1) == 1);
  CHECK(details_of(f).stages == (kind_of(variant) == OHBF_KIND_GROWING ? 5 : 1));
  FAILS(ohbf_add_u64(f, KEYS), OHBF_ERR_READ_ONLY, "may not write");
  FAILS(ohbf_test_and_add(f, "a", 1, &was), OHBF_ERR_READ_ONLY, "may not write");
  FAILS(ohbf_clear(f), OHBF_ERR_READ_ONLY, "may not write");
  IN_CHILD(CHECK(has_range(f, 0, KEYS) && ohbf_add_u64(f, KEYS) == OHBF_ERR_READ_ONLY));
}

TEST(shared_reader_without_write_permission_sees_adds) {
  OK(chmod(".", 0755));
  prepare_barrier(2);
  EACH_VARIANT(v) {
    ohbf_filter *f = share_variant(v, "live");
    OK(chmod("live", 0444));
    const pid_t reader = fork_child();
    if (!reader) {
      read_as_nobody(v);
      end_child();
    }
    meet();
    add_range(f, 0, KEYS);
    meet();
    CHECK(succeeds(reader));
    OK(unlink("live"));
  }
}

static double seconds(void) {
  struct timespec now;
  OK(clock_gettime(CLOCK_MONOTONIC, &now));
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* The locks end a file of one stage. docs/format.md has the layout. */
static void hold_every_lock(const char *path) {
  uint32_t locks[4096];
  for (size_t i = 0; i < COUNT(locks); i++) locks[i] = 1;
  const int fd = open(path, O_WRONLY);
  const off_t start = lseek(fd, 0, SEEK_END) - (off_t)sizeof locks;
  CHECK(pwrite(fd, locks, sizeof locks, start) == sizeof locks);
  OK(close(fd));
}

static void *wait_for_a_lock(void *f) {
  const double start = seconds();
  bool was;
  OK(ohbf_test_and_add_u64(f, 7, &was));
  CHECK(!was && seconds() - start >= 1 && seconds() - start < 5 && has_range(f, 7, 8));
  return NULL;
}

TEST(shared_lock_that_was_left_held_is_taken_over) {
  pthread_t waiters[VARIANTS];
  EACH_VARIANT(v) {
    ohbf_filter *f = share_variant(v, "live");
    hold_every_lock("live");
    OK(unlink("live"));
    waiters[v] = start_thread(wait_for_a_lock, f);
  }
  EACH_VARIANT(v) OK(pthread_join(waiters[v], NULL));
}

TEST(shared_file_loads_as_a_snapshot_and_is_not_saved_over) {
  EACH_VARIANT(v) {
    ohbf_filter *f = share_variant(v, "live"), *snapshot, *sealed;
    add_range(f, 0, 3000);
    OK(ohbf_sync(f));
    OK(ohbf_load("live", NULL, &snapshot));
    OK(ohbf_save(f, "sealed"));
    OK(ohbf_load("sealed", NULL, &sealed));
    CHECK(equal(snapshot, f) && equal(sealed, f) && !(details_of(snapshot).flags & OHBF_SHARED));
    add_range(f, 3000, 3100);
    CHECK(count_range(snapshot, 3000, 3100) == 0);
    INVALID(ohbf_save(snapshot, "live"), "live shared file");
    FAILS(ohbf_share(f, "sealed", &sealed), OHBF_ERR_MISMATCH, "not a live one");
    FAILS(ohbf_set_metadata(f, "a", 1), OHBF_ERR_READ_ONLY, "fixed");
    CHECK(has_range(share_variant(v, "live"), 0, 3100));
    OK(unlink("live"));
  }
}

TEST(shared_file_that_is_cut_is_an_error) {
  EACH_VARIANT(v) {
    ohbf_filter *f = share_variant(v, "live");
    add_range(f, 0, 3000);
    OK(ohbf_free(f));
    struct stat file;
    OK(stat("live", &file));
    for (off_t size = file.st_size - 1; size > 0; size /= 4) {
      OK(truncate("live", size));
      FAILS(ohbf_open("live", OPTIONS(.flags = OHBF_SHARED), &f), OHBF_ERR_CORRUPT, "ohbf");
      FAILS(ohbf_load("live", NULL, &f), OHBF_ERR_CORRUPT, "live");
      FAILS(ohbf_inspect("live", NULL, NULL, NULL, 0), OHBF_ERR_CORRUPT, "live");
    }
    OK(unlink("live"));
  }
}

/* Creates and grows files where there is room for 256 KiB. */
static void run_out_of_room(int cause) {
  EACH_VARIANT(v) {
    const ohbf_options options = variant_options(v);
    ohbf_filter *f;
    CHECK(ohbf_share(new_filter(1000000, 0.01, &options), "live", &f) == OHBF_ERR_IO);
    CHECK(ohbf_last_errno() == cause && !f && access("live", F_OK) != 0);
    f = share_small(v, "live");
    uint64_t keys = 0;
    while (ohbf_add_u64(f, keys++) == OHBF_OK) continue;
    for (int i = 0; i < 5000; i++)
      CHECK(ohbf_add_u64(f, keys++) == OHBF_ERR_CANNOT_GROW && ohbf_last_errno() == cause);
    CHECK(details_of(f).stages > 1 && has_range(f, 0, keys));
    OK(ohbf_free(f));
    OK(ohbf_load("live", NULL, &f));
    CHECK(has_range(f, 0, keys));
    OK(unlink("live"));
  }
}

TEST(shared_file_at_a_file_size_limit) {
  signal(SIGXFSZ, SIG_DFL); /* which would kill the process */
  set_limit(RLIMIT_FSIZE, 256 << 10);
  run_out_of_room(EFBIG);
}

/* The child mounts a small file system that only it can see, and that ends with it. */
static void run_on_a_small_disk(void) {
  if (unshare(CLONE_NEWNS) != 0) {
    CHECK(errno == EPERM);
    fputs("mounting is not permitted here, so only a file-size limit stands for a full disk\n",
          stderr);
    return;
  }
  OK(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL));
  OK(mkdir("disk", 0700));
  OK(mount("tmpfs", "disk", "tmpfs", 0, "size=256k"));
  OK(chdir("disk"));
  run_out_of_room(ENOSPC);
}

TEST(shared_file_on_a_full_disk) { IN_CHILD(run_on_a_small_disk()); }

/* A daemon closes every descriptor after it forks, and the numbers then go to other files. */
static void grow_without_the_descriptor(ohbf_filter *f) {
  CHECK(len_of(f) == 0); /* a child needs the descriptor for its first use of the filter */
  for (int fd = 3; fd < 64; fd++) close(fd);
  int last = 0;
  while (last < 63) CHECK((last = open("bystander", O_RDWR | O_CREAT, 0600)) >= 0);
  ohbf_status status = OHBF_OK;
  for (uint64_t key = 0; key < 3000; key++) status = ohbf_add_u64(f, key);
  FAILS(status, OHBF_ERR_CANNOT_GROW, "descriptor");
  OK(ohbf_free(f));
  for (int fd = 3; fd < 64; fd++) CHECK(fcntl(fd, F_GETFD) >= 0);
}

TEST(shared_child_that_closes_its_descriptors_harms_no_file) {
  ohbf_filter *f = share_variant(VARIANTS - 1, "live");
  IN_CHILD(grow_without_the_descriptor(f));
  struct stat bystander;
  OK(stat("bystander", &bystander));
  CHECK(bystander.st_size == 0 && has_range(f, 0, 3000));
}

/* A process that cannot reach a stage says so, but only for as long as the stage is in use. */
static void miss_a_stage_until_a_clear(ohbf_filter *f) {
  for (int fd = 3; fd < 64; fd++) close(fd);
  meet();
  meet(); /* the parent has grown the file in between */
  FAILS(ohbf_contains_u64(f, KEYS), OHBF_ERR_CANNOT_GROW, "every key reads as present");
  meet();
  meet(); /* and now it has cleared it */
  CHECK(ohbf_contains_u64(f, KEYS) == 0);
}

TEST(shared_child_that_misses_a_stage_says_so) {
  ohbf_filter *f = share_variant(VARIANTS - 1, "live");
  prepare_barrier(2);
  const pid_t child = fork_child();
  if (!child) {
    len_of(f);
    miss_a_stage_until_a_clear(f);
    end_child();
  }
  meet();
  add_range(f, 0, 3000);
  meet();
  meet();
  OK(ohbf_clear(f));
  meet();
  CHECK(succeeds(child));
}
