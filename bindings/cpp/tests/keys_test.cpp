// What is a key and what is a batch.
#include "support.hpp"

#include <array>
#include <list>
#include <set>
#include <sstream>

#if __cplusplus >= 202002L
#include <string_view>
#endif

template <class T> using is_key = std::is_convertible<T, ohbf::key>;
enum colour { red };
static_assert(!is_key<float>::value && !is_key<double>::value && !is_key<bool>::value, "");
static_assert(!is_key<char>::value && !is_key<char32_t>::value && !is_key<colour>::value, "");
static_assert(!is_key<std::nullptr_t>::value && !is_key<int *>::value, "");
static_assert(!is_key<std::vector<int>>::value && !is_key<std::vector<bool>>::value, "");
static_assert(!is_key<std::array<bool, 2>>::value && !is_key<std::u16string>::value, "");
static_assert(!std::is_convertible<double, ohbf::lanes>::value, "");
static_assert(!std::is_convertible<std::vector<double>, ohbf::keys>::value, "");

TEST(keys_integers_of_any_width_are_one_key) {
  ohbf::filter f(100, 1e-9);
  f.add(5);
  f.add(std::int8_t(-1));
  f.add(0);
  CHECK(f.contains(std::uint8_t(5)) && f.contains(short(5)) && f.contains(5u) && f.contains(5ll));
  CHECK(f.contains(-1) && f.contains(UINT64_MAX) && f.contains(std::string(8, '\0')));
  CHECK(ohbf_contains_u64(f.get(), 5) == 1);
  CHECK(!f.contains("5") && !f.contains(255) && !f.contains(UINT32_MAX) && !f.contains(""));
  CHECK(count_present(f, std::list<std::int8_t>{5, -1, 6}) == 2);
  CHECK(count_present(f, std::vector<long long>{5, -1, 6}) == 2);
  CHECK(count_present(f, std::set<unsigned>{5, UINT32_MAX}) == 1);
}

TEST(keys_an_integer_is_its_bytes_in_every_call) {
  const ohbf::key integer(0x0807060504030201), bytes("\1\2\3\4\5\6\7\10");
  CHECK(integer.size() == 8 && std::memcmp(integer.data(), bytes.data(), 8) == 0);
  ohbf::filter added(100, 1e-6, blocked), tested = added, expected = added;
  added.add(integer);
  expected.add(bytes);
  CHECK(!tested.test_and_add(integer) && tested.test_and_add(integer));
  CHECK(added == expected && tested == expected && expected.contains(integer));
  CHECK(added.positions(integer) == added.positions(bytes));
}

TEST(keys_text_and_bytes_are_one_key) {
  ohbf::filter f(100, 1e-9);
  CHECK(!f.test_and_add("ab") && f.test_and_add(std::string("ab")));
  CHECK(f.contains(std::vector<unsigned char>{'a', 'b'}) && f.contains({"abc", 2}));
  CHECK(f.contains(std::array<char, 2>{{'a', 'b'}}));
  CHECK(!f.test_and_add(std::vector<char>()) && f.contains("") && f.contains({nullptr, 0}));
  INVALID("NULL", f.add(static_cast<const char *>(nullptr)));
  INVALID("NULL", f.add_many(std::vector<const char *>{"a", nullptr}));
  INVALID("NULL", f.add({nullptr, 3}));
}

TEST(keys_may_hold_nuls_and_newlines) {
  const std::vector<std::string> odd{"", {"a\0b", 3}, {"a\0c", 3}, "a", "a\n", "\n"};
  ohbf::filter singly(100, 1e-9), batched = singly;
  for (const auto &key : odd) CHECK(!singly.test_and_add(key));
  CHECK(batched.test_and_add_many(odd) == std::vector<bool>(odd.size(), false));
  CHECK(singly == batched);
}

template <class Range> static void check_against_single_calls(const Range &range) {
  ohbf::filter singly(10000, 0.01, blocked), added = singly, tested = singly;
  std::vector<bool> expected;
  for (const auto &key : range) expected.push_back(singly.test_and_add(key));
  CHECK(tested.contains_many(range) == std::vector<bool>(expected.size(), false));
  CHECK(tested.test_and_add_many(range) == expected && tested == singly);
  added.add_many(range);
  CHECK(added == singly && added.len() == expected.size());
}

TEST(keys_in_any_range_equal_single_calls) {
  for (std::uint64_t count : {0u, 1u, 4095u, 4096u, 4097u, 9000u}) {
    const words wide = integers(0, count);
    check_against_single_calls(wide);
    check_against_single_calls(std::list<std::int8_t>(wide.begin(), wide.end()));
    check_against_single_calls(numbered("key", count));
  }
  check_against_single_calls(numbered(std::string(50000, 'x'), 10));
  const char *const array[] = {"a", "b", "a"};
  check_against_single_calls(array);
}

// Its iterator keeps each word in one string, which the next step overwrites.
struct stream_of_words {
  std::istream &in;
  std::istream_iterator<std::string> begin() { return in; }
  std::istream_iterator<std::string> end() { return {}; }
};

TEST(keys_from_a_single_pass_or_a_list) {
  ohbf::filter f(100, 1e-9);
  std::istringstream text("one two three");
  f.add_many(stream_of_words{text});
  f.add_many({7, "seven"});
  CHECK(f.contains_many({"one", "three", "four", 7}) == std::vector<bool>{true, true, false, true});
  CHECK(f.test_and_add_many({"x", "x"}) == std::vector<bool>{false, true});
}

TEST(keys_read_in_place) {
  const std::int32_t narrow[] = {0, 2, 4};
  const std::size_t wide[] = {0, 2, 4};
  const ohbf_slice slices[] = {{"ab", 2}, {"cd", 2}};
  for (ohbf::keys batch :
       {ohbf::keys::fixed("abcd", 2, 2), ohbf::keys::padded("ab\0cd\0", 3, 2),
        ohbf::keys::packed("abcd", 4, narrow, 2), ohbf::keys::packed("abcd", 4, wide, 2),
        ohbf::keys::separated("ab\xff"
                              "cd",
                              5, '\xff', 2),
        ohbf::keys::slices(slices, 2)}) {
    ohbf::filter f(100, 1e-9);
    f.add("cd");
    bool out[2];
    f.test_and_add_many(batch, out);
    CHECK(!out[0] && out[1] && f.contains("ab") && count_present(f, batch) == 2);
    f.contains_many(batch, out);
    f.add_many(batch);
    CHECK(out[0] && out[1] && f.len() == 4);
  }
  const int backwards[] = {0, 3, 2};
  INVALID("offset", filled(1).add_many(ohbf::keys::packed("abcd", 4, backwards, 2)));
}

TEST(keys_with_an_external_hash) {
  ohbf::filter f(100, 1e-9, external);
  const words hashes{1, 2, 3, 4};
  f.add_many(ohbf::keys::hashes(hashes.data(), 2, 2));
  CHECK(f.contains_hash(words{3, 4}) && f.contains_hash({hashes.data(), 2}));
  CHECK(!f.test_and_add_hash(1) && f.test_and_add_hash(words{1, 0}));
  INVALID("lanes", f.add_hash(words{}));
  THROWS(OHBF_ERR_EXTERNAL_HASH, "external", f.add("a"));
  THROWS(OHBF_ERR_EXTERNAL_HASH, "external", f.add_many({"a"}));
}

#if __cplusplus >= 202002L
TEST(keys_from_views_and_spans) {
  ohbf::filter f(100, 1e-9);
  f.add(std::string_view("abc").substr(0, 2));
  CHECK(f.contains(std::as_bytes(std::span("ab", 2))) && f.contains(std::u8string(u8"ab")));
  const int ten[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  f.add_many(std::span(ten));
  const words probes{9, 10};
  std::array<bool, 2> out;
  f.contains_many(std::span(probes), std::span(out));
  CHECK(out[0] && !out[1]);
  INVALID("shorter", f.test_and_add_many(probes, std::span(out).first(1)));
  f.test_and_add_many(probes, std::span(out));
  CHECK(out[0] && !out[1] && f.len() == 12);
}
#endif
