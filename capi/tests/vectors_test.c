/* Every row of the conformance vectors. */
#include "support.h"
#include "vectors.h"

#define EACH_ROW(r, rows) for (const struct row *r = rows; r < rows + COUNT(rows); r++)

static bool has_sizes(const ohbf_info *info, const struct row *r) {
  return info->k == r->k && memcmp(info->sizes, r->sizes, sizeof r->sizes) == 0;
}

static ohbf_filter *filter_of(const struct row *r) {
  ohbf_filter *f;
  OK(ohbf_from_sizes(r->sizes, r->k, OPTIONS(.hash = r->hash, .seed = r->seed, .blocks = r->blocks),
                     &f));
  return f;
}

TEST(vectors_partitions) {
  EACH_ROW(r, vectors_partitions) {
    uint64_t sizes[OHBF_MAX_K] = {0};
    OK(ohbf_choose_partitions(r->target, r->k, sizes));
    CHECK(memcmp(sizes, r->sizes, sizeof sizes) == 0);
    CHECK(describe(filter_of(r)).bit_count == r->total);
  }
}

TEST(vectors_sizing) {
  ohbf_info plan = OHBF_INFO_INIT;
  EACH_ROW(r, vectors_from_capacity) {
    OK(ohbf_plan(r->capacity, r->rate, NULL, &plan));
    CHECK(has_sizes(&plan, r) && plan.digest_size == r->digest_bytes && plan.blocks == 0);
    CLOSE(plan.rate, r->predicted);
  }
  EACH_ROW(r, vectors_from_capacity_blocked) {
    OK(ohbf_plan(r->capacity, r->rate, BLOCKED, &plan));
    CHECK(has_sizes(&plan, r) && plan.blocks == r->blocks && plan.bit_count == 512 * r->blocks);
    CLOSE(plan.rate, r->predicted);
  }
}

TEST(vectors_block_sizes) {
  for (double rate = 0.9; rate >= 1e-6; rate *= 0.8) {
    ohbf_info plan = OHBF_INFO_INIT;
    OK(ohbf_plan(1000000, rate, BLOCKED, &plan));
    CHECK(has_sizes(&plan, &vectors_block_sizes[plan.k - 1]));
  }
  EACH_ROW(r, vectors_block_sizes) {
    ohbf_filter *f;
    OK(ohbf_from_sizes(r->sizes, r->k, OPTIONS(.blocks = 100), &f));
    add_range(f, 0, 100);
    CHECK(count_range(f, 0, 100) == 100);
  }
}

TEST(vectors_hand_example) {
  const size_t k = COUNT(vectors_hand_sizes);
  ohbf_filter *f;
  OK(ohbf_from_sizes(vectors_hand_sizes, k, OPTIONS(.hash = OHBF_HASH_EXTERNAL), &f));
  for (size_t i = 0; i < COUNT(vectors_hand_keys); i++) {
    const struct hand_key *key = &vectors_hand_keys[i];
    uint64_t positions[OHBF_MAX_K] = {0};
    OK(ohbf_positions_hash(f, &key->hash, 1, positions, k, NULL));
    CHECK(memcmp(positions, key->positions, sizeof positions) == 0);
    CHECK(ohbf_contains_hash(f, &key->hash, 1) == key->false_positive);
    if (key->added) OK(ohbf_add_hash(f, &key->hash, 1));
    CHECK(ohbf_contains_hash(f, &key->hash, 1) == 1);
  }
}

TEST(vectors_keys) {
  const ohbf_keys all = ohbf_keys_slices(vectors_key_bytes, KEY_COUNT);
  EACH_ROW(r, vectors_keys) {
    ohbf_filter *f = filter_of(r);
    OK(ohbf_add_many(f, &all));
    for (size_t i = 0; i < KEY_COUNT; i++) {
      const ohbf_slice key = vectors_key_bytes[i];
      uint64_t positions[OHBF_MAX_K], block;
      OK(ohbf_positions(f, key.data, key.len, positions, r->k, &block));
      CHECK(ohbf_contains(f, key.data, key.len) == 1);
      for (uint64_t j = 0, start = 512 * block; j < r->k; start += r->sizes[j++]) {
        const uint64_t bit = r->bits[i][j];
        unsigned char byte;
        OK(ohbf_read_bits(f, bit / 8, &byte, 1));
        CHECK(start + positions[j] == bit && byte >> bit % 8 & 1);
      }
    }
    OK(ohbf_free(f));
  }
}

/* The keys prefix0, prefix1 and so on. The caller frees data. */
static ohbf_keys numbered(const char *prefix, size_t count) {
  char *text = malloc(24 * count), *end = text;
  for (size_t i = 0; i < count; i++) end += sprintf(end, "%s%zu\n", prefix, i);
  return ohbf_keys_separated(text, (size_t)(end - text) - 1, '\n', count);
}

static uint64_t count_numbered(const ohbf_filter *f, const char *prefix, size_t count) {
  const ohbf_keys keys = numbered(prefix, count);
  bool *present = malloc(count);
  OK(ohbf_contains_many(f, &keys, present));
  uint64_t found = 0;
  for (size_t i = 0; i < count; i++) found += present[i];
  free(present);
  free((void *)keys.data);
  return found;
}

TEST(vectors_filled) {
  EACH_ROW(r, vectors_filled) {
    ohbf_filter *f = filter_of(r), *singly = filter_of(r);
    const ohbf_keys added = numbered("key-", r->added);
    OK(ohbf_add_many(f, &added));
    free((void *)added.data);
    for (size_t i = 0; i < r->added; i++) {
      char key[32];
      OK(ohbf_add(singly, key, (size_t)sprintf(key, "key-%zu", i)));
    }
    CHECK(equal(f, singly) && len_of(f) == r->added);
    CHECK(count_numbered(f, "key-", r->added) == r->added);
    CHECK(count_numbered(f, "other-", r->probes) == r->false_positives);
    const size_t size = describe(f).byte_count;
    void *bits = malloc(size);
    OK(ohbf_read_bits(f, 0, bits, size));
    CHECK(has_sha256(bits, size, r->bits_sha256));
    free(bits);
  }
}
