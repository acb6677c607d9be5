// Every row of the conformance vectors.
#include "support.hpp"
#include "vectors.h"

static words sizes_of(const row &r) { return words(r.sizes, r.sizes + r.k); }

static ohbf::filter filter_of(const row &r) {
  const auto how = ohbf::options().hash(ohbf::hash(r.hash)).seed(r.seed).blocks(r.blocks);
  return ohbf::filter::from_sizes(sizes_of(r), how);
}

TEST(vectors_partitions) {
  for (const row &r : vectors_partitions) {
    CHECK(ohbf::choose_partitions(r.target, r.k) == sizes_of(r));
    CHECK(filter_of(r).describe().bit_count == r.total);
  }
}

TEST(vectors_sizing) {
  for (const row &r : vectors_from_capacity) {
    const ohbf::info plan = ohbf::plan(r.capacity, r.rate);
    CHECK(plan.sizes == sizes_of(r) && plan.digest_size == r.digest_bytes);
    CLOSE(plan.expected_fp_rate, r.predicted);
  }
  for (const row &r : vectors_from_capacity_blocked) {
    const ohbf::info plan = ohbf::plan(r.capacity, r.rate, blocked);
    CHECK(plan.sizes == sizes_of(r) && plan.blocks == r.blocks);
    CLOSE(plan.expected_fp_rate, r.predicted);
  }
}

TEST(vectors_block_sizes) {
  for (double rate = 0.9; rate >= 1e-6; rate *= 0.8) {
    const words sizes = ohbf::plan(1000000, rate, blocked).sizes;
    CHECK(sizes == sizes_of(vectors_block_sizes[sizes.size() - 1]));
  }
  for (const row &r : vectors_block_sizes)
    CHECK(ohbf::filter::from_sizes(sizes_of(r), blocked.blocks(2)).describe().bit_count == 1024);
}

TEST(vectors_hand_example) {
  const words sizes(std::begin(vectors_hand_sizes), std::end(vectors_hand_sizes));
  auto f = ohbf::filter::from_sizes(sizes, external);
  for (const hand_key &key : vectors_hand_keys) {
    CHECK(f.positions_hash(key.hash) == words(key.positions, key.positions + sizes.size()));
    CHECK(f.contains_hash(key.hash) == key.false_positive);
    if (key.added) f.add_hash(key.hash);
    CHECK(f.contains_hash(key.hash));
  }
}

TEST(vectors_keys) {
  for (const row &r : vectors_keys) {
    auto f = filter_of(r);
    f.add_many(ohbf::keys::slices(vectors_key_bytes, KEY_COUNT));
    for (std::size_t i = 0; i < KEY_COUNT; i++) {
      const ohbf::key key(vectors_key_bytes[i].data, vectors_key_bytes[i].len);
      const ohbf::location where = f.locate(key);
      CHECK(f.contains(key) && f.positions(key) == where.positions);
      for (std::uint64_t j = 0, start = 512 * where.block; j < r.k; start += r.sizes[j++])
        CHECK(start + where.positions.at(j) == r.bits[i][j]);
    }
  }
}

TEST(vectors_filled) {
  for (const row &r : vectors_filled) {
    auto f = filter_of(r);
    const auto added = numbered("key-", r.added);
    f.add_many(added);
    CHECK(f.len() == r.added && count_present(f, added) == r.added);
    CHECK(count_present(f, numbered("other-", r.probes)) == r.false_positives);
    const auto bits = f.bits();
    CHECK(has_sha256(bits.data(), bits.size(), r.bits_sha256));
  }
}
