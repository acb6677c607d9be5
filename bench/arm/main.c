// Makes single calls on each kind of filter, for count.py to count their instructions.
// It prints each filter's name, and calls mark before and after its adds and its lookups.
#include <stdio.h>
#include <stdlib.h>

#include <ohbf.h>

enum { CALLS = 100 };

typedef struct {
  const char *name;
  uint32_t layout, hash, kind;
  uint64_t ttl_ns;
  uint64_t capacity, keys; // the keys are added beforehand, and every instruction is slow to trace
} recipe;

static const recipe recipes[] = {
    {"the default", 0, 0, 0, 0, 1000000, CALLS},
    {"partitioned with XXH3", OHBF_LAYOUT_PARTITIONED, OHBF_HASH_XXH3, 0, 0, 1000000, CALLS},
    {"blocked", OHBF_LAYOUT_BLOCKED, 0, 0, 0, 1000000, CALLS},
    {"counting", OHBF_LAYOUT_BLOCKED, 0, OHBF_KIND_COUNTING, 0, 1000000, CALLS},
    {"expiring", OHBF_LAYOUT_BLOCKED, 0, 0, 3600000000000, 1000000, CALLS},
    {"grown to 7 times its capacity", OHBF_LAYOUT_BLOCKED, 0, 0, 0, 1024, 7 * 1024},
};

static void require(bool ok) {
  if (ok) return;
  printf("a call failed or a key was lost: %s\n", ohbf_last_error()); // qemu's log has stderr
  exit(1);
}

__attribute__((noinline)) void mark(void) { __asm__ volatile(""); }

// Adds new keys, and looks up old ones that are spread over the stages.
__attribute__((noinline)) bool measure(ohbf_filter *f, uint64_t keys) {
  bool ok = true;
  mark();
  for (uint64_t key = keys; key < keys + CALLS; key++) ok &= ohbf_add(f, &key, 8) == OHBF_OK;
  mark();
  mark();
  for (uint64_t i = 0; i < CALLS; i++) {
    uint64_t key = i * keys / CALLS;
    ok &= ohbf_contains(f, &key, 8) == 1;
  }
  mark();
  return ok;
}

int main(void) {
  for (const recipe *r = recipes; r < recipes + sizeof recipes / sizeof *r; r++) {
    ohbf_options options = OHBF_OPTIONS_INIT;
    options.layout = r->layout;
    options.hash = r->hash;
    options.kind = r->kind;
    options.ttl_ns = r->ttl_ns;
    ohbf_filter *f;
    require(ohbf_new(r->capacity, 0.01, &options, &f) == OHBF_OK);
    for (uint64_t key = 0; key < r->keys; key++) require(ohbf_add(f, &key, 8) == OHBF_OK);
    require(ohbf_contains(f, &r->keys, 8) >= 0); // so that no lookup has a first call's work
    require(measure(f, r->keys));
    require(ohbf_free(f) == OHBF_OK);
    printf("%s\t%d\n", r->name, CALLS);
  }
}
