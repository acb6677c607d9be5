/* Filters of every kind that get more keys than their capacity. */
#include "kinds.h"

enum { KEYS = 20000 }; /* twenty times the capacity */

static double rate_of(const ohbf_filter *f) {
  const uint64_t far = UINT64_C(1) << 40, probes = 100000;
  return (double)count_range(f, far, far + probes) / (double)probes;
}

static int overfull(const ohbf_filter *f) {
  int answer;
  OK(ohbf_overfull(f, &answer));
  return answer;
}

static uint32_t growth_of(const ohbf_filter *f) {
  return details_of(f).flags & (OHBF_FIXED | OHBF_STRICT);
}

static ohbf_filter *overfilled(int variant, uint32_t flags) {
  ohbf_filter *f = new_small(variant, 0.01, flags);
  CHECK(details_of(f).stages == 1);
  add_singly(f, 0, KEYS / 2);
  add_range(f, KEYS / 2, KEYS);
  CHECK(has_range(f, 0, KEYS) && has_singly(f, 0, KEYS));
  return f;
}

#define EACH_BASIC_VARIANT(v) EACH_VARIANT(v) if (kind_of(v) != OHBF_KIND_GROWING)

TEST(growth_keeps_the_rate_by_default) {
  EACH_BASIC_VARIANT(v) {
    const ohbf_filter *f = overfilled(v, 0);
    CHECK(rate_of(f) < 0.015 && overfull(f) == 0 && growth_of(f) == 0);
    CHECK(details_of(f).stages == 6 && details_of(f).kind == kind_of(v));
  }
}

TEST(growth_that_is_strict_stays_under_the_rate) {
  EACH_VARIANT(v) {
    const ohbf_filter *f = overfilled(v, OHBF_STRICT);
    CHECK(rate_of(f) < 0.01 && overfull(f) == 0 && growth_of(f) == OHBF_STRICT);
    CHECK(details_of(f).stages == 5);
    CHECK(details_of(f).kind == (kind_of(v) == OHBF_KIND_PLAIN ? OHBF_KIND_GROWING : kind_of(v)));
  }
}

TEST(growth_is_off_in_a_fixed_filter) {
  EACH_BASIC_VARIANT(v) {
    const ohbf_filter *f = overfilled(v, OHBF_FIXED);
    CHECK(rate_of(f) > 0.9 && overfull(f) == 1 && growth_of(f) == OHBF_FIXED);
    CHECK(details_of(f).stages == 1);
    CHECK(describe(f).bit_count == describe(new_small(v, 0.01, 0)).bit_count);
  }
  ohbf_filter *f;
  OK(ohbf_from_sizes((const uint64_t[]){5, 7}, 2, NULL, &f));
  add_range(f, 0, KEYS);
  CHECK(growth_of(f) == OHBF_FIXED && details_of(f).stages == 1);
}

TEST(growth_does_not_come_of_duplicates) {
  EACH_BASIC_VARIANT(v) {
    ohbf_filter *f = new_small(v, 0.01, 0);
    for (int i = 0; i < 5; i++) add_singly(f, 0, 900), add_range(f, 0, 900);
    CHECK(details_of(f).stages == 1);
  }
}

TEST(growth_is_the_same_singly_in_batches_and_across_files) {
  EACH_VARIANT(v) {
    if (kind_of(v) == OHBF_KIND_EXPIRING) continue;
    ohbf_filter *singly = new_small(v, 0.01, 0), *saved = new_small(v, 0.01, 0);
    add_singly(singly, 0, KEYS);
    for (uint64_t first = 0; first < KEYS; first += 500) {
      add_range(saved, first, first + 500);
      if (first > 3000) continue;
      CHECK(!ohbf_save(saved, "saved") && !ohbf_free(saved));
      OK((first % 1000 ? ohbf_load : ohbf_open)("saved", NULL, &saved));
    }
    CHECK(equal(singly, saved) && len_of(singly) == len_of(saved));
    CHECK(details_of(saved).capacity == 1000 && details_of(saved).rate == 0.01);
  }
}

TEST(growth_options_that_contradict_are_refused) {
  ohbf_filter *f;
  INVALID(ohbf_new(10, 0.1, OPTIONS(.flags = OHBF_FIXED | OHBF_STRICT), &f), "fixed");
  INVALID(ohbf_new(10, 0.1, OPTIONS(.flags = OHBF_FIXED, .kind = OHBF_KIND_GROWING), &f), "fixed");
  INVALID(ohbf_from_sizes((const uint64_t[]){5, 7}, 2, OPTIONS(.flags = OHBF_STRICT), &f),
          "capacity");
}

TEST(growth_can_be_turned_off_when_loading) {
  ohbf_filter *f;
  OK(ohbf_save(new_small(0, 0.01, 0), "saved"));
  OK(ohbf_load("saved", OPTIONS(.flags = OHBF_FIXED), &f));
  add_range(f, 0, KEYS);
  CHECK(details_of(f).stages == 1 && growth_of(f) == OHBF_FIXED);
}

TEST(growth_lets_counted_keys_be_removed_from_any_stage) {
  EACH_VARIANT(v) {
    if (kind_of(v) != OHBF_KIND_COUNTING) continue;
    ohbf_filter *f = overfilled(v, 0), *flat;
    bool was;
    for (uint64_t key = 0; key < KEYS; key += 2) CHECK(!ohbf_remove_u64(f, key, &was) && was);
    OK(ohbf_flatten(f, NULL, &flat));
    for (uint64_t key = 1; key < KEYS; key += 2)
      CHECK(ohbf_contains_u64(f, key) == 1 && ohbf_contains_u64(flat, key) == 1);
    CHECK(count_range(f, 0, KEYS) < KEYS / 2 + 20 && details_of(flat).stages == 6);
  }
}

TEST(growth_of_an_expiring_stream_comes_to_rest) {
  EACH_VARIANT(v) {
    if (kind_of(v) != OHBF_KIND_EXPIRING) continue;
    ohbf_filter *f = new_small(v, 0.01, 0);
    uint64_t most_bits[2] = {0};
    for (uint64_t step = 0; step < 80; step++) { /* 8,000 keys are live */
      OK(ohbf_advance(f, step * HOUR_NS / 4));
      add_range(f, step * 2000, (step + 1) * 2000);
      CHECK(has_range(f, (step < 4 ? 0 : step - 4) * 2000, (step + 1) * 2000));
      if (describe(f).bit_count > most_bits[step / 40])
        most_bits[step / 40] = describe(f).bit_count;
    }
    CHECK(most_bits[1] <= most_bits[0] && rate_of(f) < 0.015);
  }
}

TEST(growth_refuses_a_union_that_would_lose_the_rate) {
  for (uint32_t flags = 0; flags <= OHBF_FIXED; flags += OHBF_FIXED) {
    ohbf_filter *f = new_small(0, 0.01, flags), *other = new_small(0, 0.01, flags), *before;
    add_range(f, 0, 1000);
    add_range(other, 1000, 2000);
    OK(ohbf_copy(f, NULL, &before));
    if (flags) {
      CHECK(!ohbf_union(f, other) && has_range(f, 0, 2000));
    } else {
      FAILS(ohbf_union(f, other), OHBF_ERR_MISMATCH, "capacity");
      CHECK(equal(f, before));
    }
  }
}

TEST(growth_leaves_union_but_not_intersection) {
  ohbf_filter *f = overfilled(0, 0), *empty = new_small(0, 0.01, 0);
  bool subset;
  CHECK(ohbf_intersect(empty, f) < 0 && strstr(ohbf_last_error(), "stage"));
  CHECK(ohbf_is_subset(empty, f, &subset) < 0 && strstr(ohbf_last_error(), "stage"));
  CHECK(!ohbf_union(empty, f) && equal(empty, f));
}

TEST(growth_serves_a_low_rate_with_several_blocks) {
  ohbf_filter *f = new_filter(1000, 1e-9, BLOCKED);
  CHECK(describe(f).blocks_per_key > 1);
  CHECK(describe(new_filter(1000, 0.01, BLOCKED)).blocks_per_key == 1);
  CHECK(describe(new_filter(1000, 1e-9, NULL)).blocks_per_key == 0);
  add_singly(f, 0, KEYS);
  CHECK(has_range(f, 0, KEYS) && rate_of(f) == 0);
}
