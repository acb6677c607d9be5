/* A program written for release 0.1.1. It calls every function and checks what comes back.
 *
 * usage: program SCRATCH_FILE */
#define main main_of_0_1_0
#include "../0.1.0/calls.c"
#undef main

#define SECOND 1000000000

static ohbf_filter *make_with(ohbf_options options) {
  ohbf_filter *f;
  OK(ohbf_new(1000, 0.001, &options, &f));
  return f;
}

static ohbf_details details_of(const ohbf_filter *f) {
  ohbf_details details = OHBF_DETAILS_INIT;
  OK(ohbf_get_details(f, &details));
  return details;
}

static void check_counting(void) {
  ohbf_options options = OHBF_OPTIONS_INIT;
  options.kind = OHBF_KIND_COUNTING;
  ohbf_filter *f = make_with(options), *plain;
  const uint64_t ids[] = {7, 8, 9};
  const ohbf_keys keys = ohbf_keys_u64(ids, 3);
  bool was[3];
  OK(ohbf_add(f, "alice", 5));
  OK(ohbf_add_many(f, &keys));
  OK(ohbf_flatten(f, NULL, &plain));
  CHECK(!ohbf_remove(f, "alice", 5, was) && was[0] && !ohbf_contains(f, "alice", 5));
  CHECK(!ohbf_remove_u64(f, 7, was) && was[0]);
  CHECK(!ohbf_remove_many(f, &keys, was) && !was[0] && was[1] && was[2]);
  CHECK(ohbf_contains(plain, "alice", 5) == 1);
  CHECK(ohbf_remove_u64(plain, 7, was) == OHBF_ERR_WRONG_KIND);
  OK(ohbf_free(plain));
  OK(ohbf_free(f));

  options.hash = OHBF_HASH_EXTERNAL;
  f = make_with(options);
  OK(ohbf_add_hash(f, ids, 3));
  CHECK(!ohbf_remove_hash(f, ids, 3, was) && was[0]);
  OK(ohbf_free(f));
}

static void check_expiring(void) {
  ohbf_options options = OHBF_OPTIONS_INIT;
  options.ttl_ns = SECOND;
  options.flags = OHBF_MANUAL_CLOCK;
  ohbf_filter *f = make_with(options);
  const ohbf_details details = details_of(f);
  CHECK(details.kind == OHBF_KIND_EXPIRING && details.ttl_ns == SECOND);
  OK(ohbf_add(f, "alice", 5));
  CHECK(!ohbf_advance(f, details.clock_ns + SECOND / 2) && ohbf_contains(f, "alice", 5) == 1);
  CHECK(!ohbf_advance(f, details.clock_ns + 2 * SECOND) && ohbf_contains(f, "alice", 5) == 0);
  OK(ohbf_free(f));
}

static void check_growing(void) {
  ohbf_options options = OHBF_OPTIONS_INIT;
  options.kind = OHBF_KIND_GROWING;
  options.threads = 2;
  ohbf_filter *f = make_with(options);
  for (uint64_t key = 0; key < 5000; key++) OK(ohbf_add_u64(f, key));
  int overfull;
  uint64_t threads;
  CHECK(details_of(f).stages > 1 && !ohbf_overfull(f, &overfull) && overfull == 0);
  CHECK(!ohbf_threads(f, &threads) && threads == 2);
  OK(ohbf_free(f));
}

static void check_metadata_and_sharing(const char *path) {
  ohbf_options options = OHBF_OPTIONS_INIT;
  options.metadata = "old";
  options.metadata_len = 3;
  ohbf_filter *f = make_with(options), *shared, *attached;
  char text[8];
  size_t len;
  CHECK(!ohbf_metadata(f, text, sizeof text, &len) && len == 3 && !memcmp(text, "old", 3));
  OK(ohbf_set_metadata(f, "newer", 5));

  OK(ohbf_share(f, path, &shared));
  ohbf_options attach = OHBF_OPTIONS_INIT;
  attach.flags = OHBF_SHARED;
  OK(ohbf_open(path, &attach, &attached));
  OK(ohbf_add(shared, "alice", 5));
  OK(ohbf_sync(shared));
  CHECK(ohbf_contains(attached, "alice", 5) == 1);

  ohbf_details details = OHBF_DETAILS_INIT;
  OK(ohbf_inspect(path, NULL, &details, text, sizeof text));
  CHECK(details.flags == OHBF_SHARED && details.capacity == 1000 && details.rate == 0.001);
  CHECK(details.metadata_len == 5 && !memcmp(text, "newer", 5));
  CHECK(!ohbf_free(f) && !ohbf_free(shared) && !ohbf_free(attached) && !remove(path));
}

static void check_views_and_subsets(void) {
  ohbf_filter *f = make(OHBF_LAYOUT_BLOCKED, 0), *view;
  static char saved[4096];
  uint64_t size;
  CHECK(!ohbf_saved_size(f, &size) && !ohbf_save_buffer(f, saved, sizeof saved));
  OK(ohbf_view(saved, size, NULL, &view));
  CHECK(ohbf_add(view, "alice", 5) == OHBF_ERR_READ_ONLY);
  OK(ohbf_add(f, "alice", 5));
  bool out[2];
  CHECK(!ohbf_contains_each((const ohbf_filter *[]){f, view}, 2, "alice", 5, out));
  CHECK(out[0] && !out[1]);
  CHECK(!ohbf_is_subset(view, f, &out[0]) && !ohbf_is_subset(f, view, &out[1]));
  CHECK(out[0] && !out[1]);
  CHECK(!ohbf_free(view) && !ohbf_free(f));
}

/* Checks that a batch of one has these bytes as its key. */
static void check_key(ohbf_keys keys, const char *key, size_t len) {
  ohbf_filter *f = make(OHBF_LAYOUT_BLOCKED, 0);
  CHECK(!ohbf_add_many(f, &keys) && ohbf_contains(f, key, len) == 1);
  OK(ohbf_free(f));
}

static void check_typed_keys(void) {
  const char next_day[16] = "\x80\x51\x01";
  check_key(ohbf_keys_instants((const int64_t[]){86400000}, 1000, 1), next_day, 16);
  check_key(ohbf_keys_dates((const int32_t[]){1}, 1), next_day, 16);
  check_key(ohbf_keys_decimals("\x96\0\0\0", 4, 2, 1), "1.5", 3);
  const struct {
    uint32_t len;
    char key[12];
  } short_view = {2, "ab"};
  check_key(ohbf_keys_views(&short_view, NULL, 0, 1), "ab", 2);
  const ohbf_keys letters = ohbf_keys_fixed("ab", 1, 2);
  check_key(ohbf_keys_indexed(&letters, (const uint32_t[]){1}, 1), "b", 1);
  const ohbf_keys columns[] = {ohbf_keys_fixed("x", 1, 1), ohbf_keys_fixed("yz", 2, 1)};
  check_key(ohbf_keys_rows(columns, 2, 1), "\1\0\0\0x\2\0\0\0yz", 11);
}

int main(int argc, char **argv) {
  CHECK(main_of_0_1_0(argc, argv) == 0);
  check_counting();
  check_expiring();
  check_growing();
  check_metadata_and_sharing(argv[1]);
  check_views_and_subsets();
  check_typed_keys();
  return 0;
}
