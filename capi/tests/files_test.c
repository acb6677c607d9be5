/* Saving and loading: by path, buffer and stream, and when they go wrong. */
#include "support.h"

#ifndef _WIN32
#include <glob.h>
#endif

static ohbf_filter *filled(uint64_t count, const ohbf_options *options) {
  ohbf_filter *f = new_filter(count, 0.01, options);
  add_range(f, 0, count);
  return f;
}

static bool file_holds(const char *path, const ohbf_filter *f) {
  ohbf_filter *loaded;
  OK(ohbf_load(path, NULL, &loaded));
  return equal(loaded, f) && len_of(loaded) == len_of(f);
}

struct tape {
  unsigned char bytes[8192];
  size_t at, end;
};

static struct tape record(const ohbf_filter *f) {
  struct tape tape = {.at = 0};
  uint64_t size;
  OK(ohbf_saved_size(f, &size));
  OK(ohbf_save_buffer(f, tape.bytes, tape.end = size));
  return tape;
}

static ptrdiff_t write_a_little(void *context, const void *data, size_t len) {
  struct tape *tape = context;
  if (len > 3) len = 3;
  memcpy(tape->bytes + tape->end, data, len);
  tape->end += len;
  return (ptrdiff_t)len;
}

static ptrdiff_t read_a_little(void *context, void *out, size_t len) {
  struct tape *tape = context;
  if (len > 5) len = 5;
  if (len > tape->end - tape->at) len = tape->end - tape->at;
  memcpy(out, tape->bytes + tape->at, len);
  tape->at += len;
  return (ptrdiff_t)len;
}

TEST(files_round_trip) {
  for (int i = 0; i < SHAPES; i++) {
    ohbf_options options = shape(i, 0);
    options.seed = (uint64_t)i;
    ohbf_filter *f = filled(1000, &options), *copies[5];
    const struct tape saved = record(f);
    struct tape twice = {.at = 0};
    CHECK(!ohbf_save_stream(f, write_a_little, &twice));
    CHECK(!ohbf_save_stream(f, write_a_little, &twice) && twice.end == 2 * saved.end);
    OK(ohbf_save(f, "filter"));
    OK(ohbf_load("filter", NULL, &copies[0]));
    OK(ohbf_open("filter", &options, &copies[1]));
    OK(ohbf_load_buffer(saved.bytes, saved.end, NULL, &copies[2]));
    OK(ohbf_load_stream(read_a_little, &twice, NULL, &copies[3]));
    OK(ohbf_load_stream(read_a_little, &twice, NULL, &copies[4]));
    for (size_t j = 0; j < COUNT(copies); j++) {
      CHECK(count_range(copies[j], 0, 1000) == 1000);
      const struct tape again = record(copies[j]);
      CHECK(memcmp(&again, &saved, sizeof saved) == 0);
    }
  }
}

TEST(files_that_are_damaged_are_refused) {
  struct tape saved = record(filled(100, NULL));
  ohbf_filter *f;
  for (size_t len = 0; len < saved.end; len++) {
    struct tape cut = saved;
    cut.end = len;
    CHECK(ohbf_load_buffer(cut.bytes, len, NULL, &f) == OHBF_ERR_CORRUPT && !f);
    CHECK(ohbf_load_stream(read_a_little, &cut, NULL, &f) == OHBF_ERR_CORRUPT && !f);
  }
  FAILS(ohbf_load_buffer(saved.bytes, saved.end + 1, NULL, &f), OHBF_ERR_CORRUPT, "follow");
  for (size_t bit = 0; bit < 8 * saved.end; bit++) {
    saved.bytes[bit / 8] ^= 1 << bit % 8;
    const ohbf_status status = ohbf_load_buffer(saved.bytes, saved.end, NULL, &f);
    CHECK(status == OHBF_ERR_CORRUPT || status == OHBF_ERR_UNSUPPORTED);
    saved.bytes[bit / 8] ^= 1 << bit % 8;
  }
  saved.bytes[saved.end - 1] ^= 1;
  OK(ohbf_load_buffer(saved.bytes, saved.end, OPTIONS(.flags = OHBF_SKIP_CHECKSUM), &f));
  saved.bytes[8] += 2;
  FAILS(ohbf_load_buffer(saved.bytes, saved.end, NULL, &f), OHBF_ERR_UNSUPPORTED, "version");
}

/* A valid header for one partition of 2^43 bits, as little-endian words. */
static const uint64_t terabyte[16] = {
    0x1a0a0d4642484f89, 0x0001010100000001, 0, 0, 1ull << 43, 0, 0, 0xff1073045f00068b, 1ull << 43};

TEST(files_that_claim_a_terabyte_are_refused) {
  struct tape tape = {.end = sizeof terabyte};
  memcpy(tape.bytes, terabyte, sizeof terabyte);
  ohbf_filter *f;
  FAILS(ohbf_load_buffer(terabyte, sizeof terabyte, NULL, &f), OHBF_ERR_CORRUPT, "truncated");
  FAILS(ohbf_load_stream(read_a_little, &tape, NULL, &f), OHBF_ERR_CORRUPT, "truncated");
}

TEST(files_must_match_the_options) {
  ohbf_filter *f;
  OK(ohbf_save(filled(100, NULL), "plain"));
  FAILS(ohbf_load("plain", OPTIONS(.seed = 1), &f), OHBF_ERR_MISMATCH, "seed");
  OK(ohbf_load("plain", OPTIONS(.flags = OHBF_CONCURRENT), &f));
  CHECK(describe(f).flags == OHBF_CONCURRENT);
  const ohbf_options *external = OPTIONS(.hash = OHBF_HASH_EXTERNAL);
  OK(ohbf_save(new_filter(100, 0.01, external), "external"));
  FAILS(ohbf_open("external", NULL, &f), OHBF_ERR_EXTERNAL_HASH, "external");
  OK(ohbf_open("external", external, &f));
}

static ptrdiff_t write_badly(void *result, const void *data, size_t len) {
  (void)data, (void)len;
  errno = ENOSPC;
  return *(ptrdiff_t *)result;
}

static ptrdiff_t read_badly(void *result, void *out, size_t len) {
  return write_badly(result, out, len);
}

static ptrdiff_t free_while_saving(void *f, const void *data, size_t len) {
  (void)data;
  ohbf_free(f);
  return (ptrdiff_t)len;
}

TEST(files_survive_bad_callbacks) {
  ohbf_filter *f = filled(100, NULL), *loaded;
  FAILS(ohbf_save_stream(f, write_badly, &(ptrdiff_t){-1}), OHBF_ERR_IO, "write callback");
  CHECK(ohbf_last_errno() == ENOSPC);
  FAILS(ohbf_save_stream(f, write_badly, &(ptrdiff_t){0}), OHBF_ERR_IO, "returned 0");
  FAILS(ohbf_save_stream(f, write_badly, &(ptrdiff_t){9999}), OHBF_ERR_IO, "9999");
  FAILS(ohbf_load_stream(read_badly, &(ptrdiff_t){-1}, NULL, &loaded), OHBF_ERR_IO, "read");
  CHECK(ohbf_last_errno() == ENOSPC);
  FAILS(ohbf_load_stream(read_badly, &(ptrdiff_t){9999}, NULL, &loaded), OHBF_ERR_IO, "9999");
  OK(ohbf_save_stream(f, free_while_saving, f));
  CHECK(ohbf_clear(f) == OHBF_ERR_BAD_HANDLE);
}

TEST(files_that_are_mapped_never_change) {
  ohbf_filter *f = filled(1000, NULL), *mapped;
  OK(ohbf_save(f, "filter"));
  OK(chmod("filter", 0444));
  OK(ohbf_open("filter", NULL, &mapped));
  add_range(mapped, 1000, 2000);
  CHECK(count_range(mapped, 0, 2000) == 2000 && file_holds("filter", f));
  OK(ohbf_save(mapped, "filter"));
  CHECK(count_range(mapped, 0, 2000) == 2000 && file_holds("filter", mapped));
}

#ifndef _WIN32 /* which maps no file and has no limits to set */
TEST(files_cut_short_under_a_mapping_give_errors) {
  ohbf_filter *mapped;
  OK(ohbf_save(filled(100000, BLOCKED), "filter"));
  OK(ohbf_open("filter", NULL, &mapped));
  OK(truncate("filter", 0));
  double ratio;
  FAILS(ohbf_contains(mapped, "alice", 5), OHBF_ERR_INTERNAL, "cut short");
  FAILS(ohbf_fill_ratio(mapped, &ratio), OHBF_ERR_INTERNAL, "cut short");
  OK(ohbf_free(mapped));
}

TEST(files_outlive_a_full_disk) {
  ohbf_filter *old = filled(100, NULL);
  OK(ohbf_save(old, "filter"));
  signal(SIGXFSZ, SIG_IGN);
  set_limit(RLIMIT_FSIZE, 50000);
  const ohbf_status status = ohbf_save(filled(100000, BLOCKED), "filter");
  set_limit(RLIMIT_FSIZE, RLIM_INFINITY);
  FAILS(status, OHBF_ERR_IO, "filter");
  CHECK(ohbf_last_errno() == EFBIG && file_holds("filter", old));
  glob_t left;
  CHECK(glob(".ohbf-*", 0, NULL, &left) == GLOB_NOMATCH);
}

TEST(fork_killed_during_a_save_leaves_the_old_file) {
  ohbf_filter *old = filled(100, NULL);
  OK(ohbf_save(old, "filter"));
  const pid_t child = fork_child();
  if (!child) {
    ohbf_filter *large = filled(100000, BLOCKED);
    set_limit(RLIMIT_FSIZE, 50000); /* whose signal comes in the middle of the bits */
    ohbf_save(large, "filter");
    end_child();
  }
  CHECK(dies_of(child, SIGXFSZ) && file_holds("filter", old));
}
#endif
