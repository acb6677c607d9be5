/* A forked child keeps filters of every kind, wherever they lie. */
#include "kinds.h"

enum { KEYS = 4000 }; /* which give a growing filter three stages */

enum { OWN, CONCURRENT, LOADED, OPENED, VIEW, NEW_METADATA, NO_METADATA, CLEARED, STORAGES };

typedef struct {
  ohbf_filter *filter;
  char *viewed; /* the block under a view */
  char *before; /* its saved bytes at the fork */
  uint64_t size;
  ohbf_details details;
} subject;

static subject subjects[VARIANTS][STORAGES];

static subject make_subject(int variant, int storage) {
  ohbf_filter *first = new_variant(variant), *original;
  OK(ohbf_copy(first, OPTIONS(.metadata = "first", .metadata_len = 5), &original));
  if (kind_of(variant) == OHBF_KIND_EXPIRING) OK(ohbf_advance(original, 100 * HOUR_NS));
  add_range(first, 0, KEYS);
  add_range(original, 0, KEYS);
  OK(ohbf_save(original, "saved"));

  subject s = {.filter = original};
  if (storage == OWN) s.filter = first;
  if (storage == CONCURRENT) OK(ohbf_copy(first, OPTIONS(.flags = OHBF_CONCURRENT), &s.filter));
  if (storage == LOADED) OK(ohbf_load("saved", NULL, &s.filter));
  if (storage == OPENED) OK(ohbf_open("saved", NULL, &s.filter));
  if (storage == VIEW) s.viewed = saved_at_odd_address(original, &s.size);
  if (storage == VIEW) OK(ohbf_view(s.viewed + 1, s.size, NULL, &s.filter));
  if (storage == NEW_METADATA) OK(ohbf_set_metadata(s.filter, "set later", 9));
  if (storage == NO_METADATA) OK(ohbf_set_metadata(s.filter, NULL, 0));
  if (storage == CLEARED) OK(ohbf_clear(s.filter));
  if (s.filter != first) OK(ohbf_free(first));
  if (s.filter != original) OK(ohbf_free(original));
  s.before = saved_at_odd_address(s.filter, &s.size);
  s.details = details_of(s.filter);
  return s;
}

static void expect_unchanged(subject *s, int storage) {
  uint64_t size;
  char *now = saved_at_odd_address(s->filter, &size);
  const ohbf_details details = details_of(s->filter);
  CHECK(size == s->size && memcmp(now + 1, s->before + 1, size) == 0);
  CHECK(memcmp(&details, &s->details, sizeof details) == 0);
  CHECK(count_range(s->filter, 0, KEYS) == (storage == CLEARED ? 0 : KEYS));
  free(now);
}

static void change(subject *s, int storage) {
  if (storage == VIEW) {
    FAILS(ohbf_add_u64(s->filter, KEYS), OHBF_ERR_READ_ONLY, "view");
    return;
  }
  add_range(s->filter, 0, 3 * KEYS);
  OK(ohbf_set_metadata(s->filter, "the child's", 11));
  CHECK(has_range(s->filter, 0, 3 * KEYS));
  CHECK(details_of(s->filter).stages == (s->details.kind == OHBF_KIND_GROWING ? 4 : 1));
}

static void expect_changed(subject *s, int storage) {
  if (storage == VIEW) return;
  CHECK(has_range(s->filter, 0, 3 * KEYS) && has_metadata(s->filter, "the child's"));
}

static void release(subject *s, int storage) {
  (void)storage;
  OK(ohbf_free(s->filter));
  CHECK(ohbf_contains_u64(s->filter, 0) == OHBF_ERR_BAD_HANDLE);
}

static void for_all(void (*visit)(subject *, int storage)) {
  EACH_VARIANT(v) {
    for (int storage = 0; storage < STORAGES; storage++) visit(&subjects[v][storage], storage);
  }
}

static void make_subjects(void) {
  EACH_VARIANT(v) {
    for (int storage = 0; storage < STORAGES; storage++)
      subjects[v][storage] = make_subject(v, storage);
  }
}

static void use_in_child_and_grandchild(void) {
  for_all(expect_unchanged);
  for_all(change);
  force_collections();
  IN_CHILD(for_all(expect_changed), for_all(release));
  for_all(expect_changed);
  for_all(release);
}

TEST(fork_keeps_every_kind_in_every_storage) {
  make_subjects();
  IN_CHILD(use_in_child_and_grandchild());
  for_all(expect_unchanged);
  for_all(release);
}

TEST(fork_lets_a_child_free_every_kind_unused) {
  make_subjects();
  IN_CHILD(for_all(release), make_subjects(), for_all(expect_unchanged));
  IN_CHILD(IN_CHILD(for_all(expect_unchanged))); /* through a child that never used them */
  for_all(expect_unchanged);
}

TEST(fork_lets_a_child_free_a_shared_filter_unused) {
  EACH_VARIANT(v) {
    ohbf_filter *f = share_variant(v, "live");
    add_range(f, 0, KEYS);
    IN_CHILD(OK(ohbf_free(f)), add_range(share_variant(v, "live"), KEYS, 3 * KEYS));
    CHECK(has_range(f, 0, 3 * KEYS));
    OK(unlink("live"));
  }
}
