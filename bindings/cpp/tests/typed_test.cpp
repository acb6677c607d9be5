// Instants and rows.
#include "support.hpp"
#include "vectors.h"

using std::chrono::duration;

template <class Duration> static std::array<unsigned char, 16> key_after(Duration since_1970) {
  return ohbf::instant_key(
      std::chrono::time_point<std::chrono::system_clock, Duration>(since_1970));
}

static bool same(ohbf::key key, ohbf_slice expected) {
  return key.size() == expected.len && std::memcmp(key.data(), expected.data, expected.len) == 0;
}

TEST(vectors_instants_and_dates) {
  for (const instant_case &c : vectors_instants) {
    CHECK(same(ohbf::instant_key(c.seconds, c.nanoseconds), c.key));
    CHECK(same(key_after(std::chrono::seconds(c.seconds) + std::chrono::nanoseconds(c.nanoseconds)),
               c.key));
  }
  for (const date_case &c : vectors_dates)
    CHECK(same(key_after(duration<std::int32_t, std::ratio<86400>>(c.days)), c.key));
}

TEST(vectors_rows) {
  for (const row_case &c : vectors_rows) {
    std::string row;
    for (std::size_t i = 0; i < c.count; i++)
      row += ohbf::row_key(ohbf::key(c.members[i].data, c.members[i].len));
    CHECK(same(row, c.key));
  }
}

TEST(typed_an_instant_is_one_key_in_any_unit) {
  CHECK(key_after(std::chrono::milliseconds(-1500)) == ohbf::instant_key(-2, 500000000));
  CHECK(key_after(std::chrono::microseconds(-1500000)) == ohbf::instant_key(0, -1500000000));
  CHECK(key_after(std::chrono::hours(-1)) == ohbf::instant_key(-3601, 1000000000));
  CHECK(key_after(duration<std::uint64_t, std::milli>(1500)) == ohbf::instant_key(1, 500000000));
  CHECK(key_after(duration<std::int64_t, std::pico>(-1)) == ohbf::instant_key(-1, 999999999));
  CHECK(key_after(duration<int, std::ratio<1, 3>>(-1)) == ohbf::instant_key(-1, 666666666));
  CHECK(key_after(duration<int, std::ratio<1, 3>>(4)) == ohbf::instant_key(1, 333333333));
}

TEST(typed_instants_reach_the_ends_of_their_units) {
  CHECK(key_after(std::chrono::nanoseconds::min()) == ohbf::instant_key(-9223372037, 145224192));
  CHECK(key_after(std::chrono::microseconds::max()) == ohbf::instant_key(9223372036854, 775807000));
  CHECK(key_after(std::chrono::seconds::min()) == ohbf::instant_key(INT64_MIN, 0));
  INVALID("seconds", ohbf::instant_key(INT64_MIN, -1));
  INVALID("seconds", ohbf::instant_key(INT64_MAX, 1000000000));
}

TEST(typed_a_row_takes_any_keys) {
  CHECK(ohbf::row_key("ab", "c") != ohbf::row_key("a", "bc") && ohbf::row_key().empty());
  CHECK(ohbf::row_key(short(5), "a") == std::string("\10\0\0\0\5\0\0\0\0\0\0\0\1\0\0\0a", 17));
  CHECK(ohbf::row_key(std::vector<unsigned char>{'a'}, std::string()) == ohbf::row_key("a", ""));
  INVALID("4 GiB", ohbf::row_key(ohbf::key("never read", std::size_t(1) << 32)));
}

TEST(typed_columns_are_rows) {
  const words ids{7, 9};
  const std::int64_t ticks[] = {-1, 1500};
  const int offsets[] = {0, 5, 8};
  const ohbf::keys columns[] = {ids, ohbf::keys::packed("alicebob", 8, offsets, 2),
                                ohbf::keys(ohbf_keys_instants(ticks, 1000, 2))};
  ohbf::filter batched(100, 1e-9), singly = batched;
  batched.add_many(ohbf::keys::rows(columns, 3));
  singly.add(ohbf::row_key(7, "alice", ohbf::instant_key(0, -1000000)));
  singly.add(ohbf::row_key(9, "bob", ohbf::instant_key(1, 500000000)));
  CHECK(batched == singly && count_present(singly, ohbf::keys::rows(columns, 3)) == 2);

  const ohbf::keys uneven[] = {ids, ohbf::keys::fixed("abc", 1, 3)};
  INVALID("column", batched.add_many(ohbf::keys::rows(uneven, 2)));
  batched.add_many(ohbf::keys::rows(nullptr, 0));
  CHECK(batched.len() == 2);
}
