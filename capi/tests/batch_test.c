/* Every kind of batch against single calls, with its arrays hard up against guard pages. */
#include "support.h"

enum { MOST_KEYS = 2100, WIDTH = 13, LANES = 3, ARENA = 1 << 20 };

/* Lengths around the vector widths and the pieces that batches are cut into. */
static const size_t counts[] = {0,  1,  2,  3,  4,  5,   7,   8,    9,    15,   16,       17,
                                31, 33, 63, 64, 65, 129, 257, 1023, 1024, 1025, MOST_KEYS};

static bool guard_after;

/* Copies data into the given arena, at its start or its end. */
static void *guarded(int arena, const void *data, size_t len) {
  static char *arenas[4];
  if (!arenas[arena]) {
    char *all = mmap(NULL, 3 * ARENA, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    OK(mprotect(arenas[arena] = all + ARENA, ARENA, PROT_READ | PROT_WRITE));
  }
  CHECK(len <= ARENA);
  return memcpy(arenas[arena] + (guard_after ? ARENA - len : 0), data, len);
}

static _Alignas(8) unsigned char bytes[MOST_KEYS * 140];
static ohbf_slice singles[MOST_KEYS];

static size_t width_of(uint32_t kind) {
  if (kind == OHBF_KEYS_FIXED || kind == OHBF_KEYS_PADDED) return WIDTH;
  return kind == OHBF_KEYS_U64 ? 8 : kind == OHBF_KEYS_HASHES ? 8 * LANES : 0;
}

/* Makes a batch with repeated keys, NULs and empty keys, and lists the same keys in singles. */
static ohbf_keys make_batch(uint32_t kind, size_t count) {
  static uint32_t offsets32[MOST_KEYS + 1];
  static uint64_t offsets64[MOST_KEYS + 1];
  const size_t width = width_of(kind);
  size_t used = 0;
  uint64_t choice = count;
  for (size_t i = 0; i < count; i++) {
    uint64_t state = next_random(&choice) % (2 * count);
    if (i && kind == OHBF_KEYS_SEPARATED) bytes[used++] = '\n';
    size_t len = width ? width : next_random(&state) % (state % 8 ? 20 : 135);
    for (size_t j = 0; j < len; j++) bytes[used + j] = (unsigned char)(next_random(&state) & 0xf5);
    if (kind == OHBF_KEYS_PADDED) {
      const size_t zeros = next_random(&state) % (WIDTH + 1);
      memset(bytes + used + WIDTH - zeros, 0, zeros);
      while (len && !bytes[used + len - 1]) len--;
    }
    singles[i] = (ohbf_slice){bytes + used, len};
    used += width ? width : len;
    offsets64[i + 1] = offsets32[i + 1] = (uint32_t)used;
  }

  const unsigned char *data = guarded(0, bytes, used);
  for (size_t i = 0; i < count; i++)
    singles[i].data = data + ((const unsigned char *)singles[i].data - bytes);
  switch (kind) {
  case OHBF_KEYS_U64:
    return ohbf_keys_u64((const void *)data, count);
  case OHBF_KEYS_FIXED:
    return ohbf_keys_fixed(data, WIDTH, count);
  case OHBF_KEYS_PADDED:
    return ohbf_keys_padded(data, WIDTH, count);
  case OHBF_KEYS_HASHES:
    return ohbf_keys_hashes((const void *)data, LANES, count);
  case OHBF_KEYS_PACKED32:
    return ohbf_keys_packed32(data, used, guarded(1, offsets32, 4 * (count + 1)), count);
  case OHBF_KEYS_PACKED64:
    return ohbf_keys_packed64(data, used, guarded(1, offsets64, 8 * (count + 1)), count);
  case OHBF_KEYS_SLICES:
    return ohbf_keys_slices(guarded(1, singles, count * sizeof *singles), count);
  default:
    return ohbf_keys_separated(data, used, '\n', count);
  }
}

static int contains_one(const ohbf_filter *f, uint32_t kind, ohbf_slice key) {
  if (kind == OHBF_KEYS_HASHES) return ohbf_contains_hash(f, key.data, LANES);
  if (kind == OHBF_KEYS_U64) return ohbf_contains_u64(f, *(const uint64_t *)key.data);
  return ohbf_contains(f, key.data, key.len);
}

static bool test_and_add_one(ohbf_filter *f, uint32_t kind, ohbf_slice key) {
  bool was;
  OK(kind == OHBF_KEYS_HASHES ? ohbf_test_and_add_hash(f, key.data, LANES, &was)
     : kind == OHBF_KEYS_U64  ? ohbf_test_and_add_u64(f, *(const uint64_t *)key.data, &was)
                              : ohbf_test_and_add(f, key.data, key.len, &was));
  return was;
}

static void add_one(ohbf_filter *f, uint32_t kind, ohbf_slice key) {
  OK(kind == OHBF_KEYS_HASHES ? ohbf_add_hash(f, key.data, LANES)
     : kind == OHBF_KEYS_U64  ? ohbf_add_u64(f, *(const uint64_t *)key.data)
                              : ohbf_add(f, key.data, key.len));
}

/* The longest batch makes the filter grow. */
static void compare(uint32_t kind, const ohbf_options *options, size_t count) {
  static bool zeros[MOST_KEYS];
  const ohbf_keys keys = make_batch(kind, count);
  bool *out = guarded(2, zeros, count);
  ohbf_filter *singly = new_filter(1000, 0.01, options), *added, *tested;
  OK(ohbf_copy(singly, NULL, &added));
  OK(ohbf_copy(singly, NULL, &tested));

  OK(ohbf_test_and_add_many(tested, &keys, out));
  for (size_t i = 0; i < count; i++) {
    CHECK(out[i] == test_and_add_one(singly, kind, singles[i]));
    if (i != count / 2) continue;
    bool *half = guarded(3, zeros, count);
    OK(ohbf_contains_many(singly, &keys, half));
    for (size_t j = 0; j < count; j++) CHECK(half[j] == contains_one(singly, kind, singles[j]));
  }
  CHECK(equal(tested, singly) && len_of(tested) == len_of(singly));
  OK(ohbf_add_many(added, &keys));
  CHECK(count > 1000 || equal(added, tested));
  OK(ohbf_clear(singly));
  for (size_t i = 0; i < count; i++) add_one(singly, kind, singles[i]);
  CHECK(equal(added, singly) && len_of(added) == count);
  CHECK(!ohbf_free(singly) && !ohbf_free(added) && !ohbf_free(tested));
}

static void compare_all(uint32_t kind) {
  for (int variant = 0; variant < 2 * SHAPES; variant++) {
    ohbf_options options = shape(variant / 2, variant % 2 ? OHBF_CONCURRENT : 0);
    if (kind == OHBF_KEYS_HASHES) options.hash = OHBF_HASH_EXTERNAL;
    for (size_t i = 0; i < 2 * COUNT(counts); i++) {
      guard_after = i % 2;
      compare(kind, &options, counts[i / 2]);
    }
  }
}

TEST(batch_u64) { compare_all(OHBF_KEYS_U64); }
TEST(batch_fixed) { compare_all(OHBF_KEYS_FIXED); }
TEST(batch_packed32) { compare_all(OHBF_KEYS_PACKED32); }
TEST(batch_packed64) { compare_all(OHBF_KEYS_PACKED64); }
TEST(batch_slices) { compare_all(OHBF_KEYS_SLICES); }
TEST(batch_hashes) { compare_all(OHBF_KEYS_HASHES); }
TEST(batch_padded) { compare_all(OHBF_KEYS_PADDED); }
TEST(batch_separated) { compare_all(OHBF_KEYS_SEPARATED); }

TEST(batch_of_only_separators) {
  static char commas[5000];
  memset(commas, ',', sizeof commas);
  ohbf_filter *f = new_filter(100, 1e-6, NULL);
  const ohbf_keys keys = ohbf_keys_separated(commas, sizeof commas, ',', sizeof commas + 1);
  OK(ohbf_add_many(f, &keys));
  CHECK(len_of(f) == keys.count && ohbf_contains(f, NULL, 0) == 1 && !ohbf_contains(f, ",", 1));
}

TEST(batch_of_a_sliced_column) {
  ohbf_filter *f = new_filter(100, 1e-6, NULL);
  const uint32_t offsets[] = {0, 3, 6, 11};
  const ohbf_keys keys = ohbf_keys_packed32("onetwothree", 11, offsets + 1, 1);
  OK(ohbf_add_many(f, &keys));
  CHECK(len_of(f) == 1 && ohbf_contains(f, "two", 3) == 1 && !ohbf_contains(f, "one", 3));
}
