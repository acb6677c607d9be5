// The threads option, which lets one large batch use several cores.
#include "support.hpp"

// More than one chunk, and no round number.
constexpr std::uint64_t key_count = 300001;

// Everything that a caller can observe of batches on one filter.
struct outcome {
  std::vector<bool> found, was_present;
  std::vector<unsigned char> saved;
};

template <class Range>
static outcome run(const ohbf::options &how, const Range &first, const Range &all) {
  ohbf::filter f(key_count, 0.05, how);
  f.add_many(first);
  return {f.contains_many(all), f.test_and_add_many(all), f.to_bytes()};
}

template <class Range> static void check_any_number_agrees(const Range &all) {
  const Range first(all.begin(), all.begin() + key_count / 2);
  const outcome expected = run(blocked.threads(1), first, all);
  CHECK(expected.found.size() == key_count && expected.found.front() && !expected.found.back());
  for (std::uint64_t threads : {2u, 3u}) {
    const outcome got = run(blocked.threads(threads), first, all);
    CHECK(got.found == expected.found && got.was_present == expected.was_present);
    CHECK(got.saved == expected.saved);
  }
}

TEST(cores_give_the_same_bits_and_answers_in_place) {
  check_any_number_agrees(integers(0, key_count));
}

TEST(cores_give_the_same_bits_and_answers_in_chunks) {
  check_any_number_agrees(numbered("key-", key_count));
}

TEST(cores_give_the_same_bits_in_the_default_filter) {
  const ohbf::filter one = filled(key_count);
  CHECK(filled(key_count, ohbf::options().threads(2)) == one);
  CHECK(filled(key_count, ohbf::options().threads(3)) == one);
}

TEST(cores_are_kept_by_copies_and_not_by_files) {
  const ohbf::options two = ohbf::options().threads(2);
  const ohbf::filter f = filled(100, blocked.threads(3));
  CHECK(filled(100).threads() == 1 && f.threads() == 3 && ohbf::filter(f).threads() == 3);
  CHECK(f.copy(two).threads() == 2 && f.copy(two) == f);
  CHECK(ohbf::filter::from_bytes(f.to_bytes()).threads() == 1);
  CHECK(ohbf::filter::from_bytes(f.to_bytes(), two).threads() == 2);
  CHECK(filled(100, blocked.threads(256)).threads() == 256);
  INVALID("threads", filled(100, blocked.threads(257)));
}
