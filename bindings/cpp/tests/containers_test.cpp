// Containers that could be read in two ways.
#include "support.hpp"

using answers = std::vector<bool>;

static ohbf::filter counting() {
  return ohbf::filter(100, 1e-9, ohbf::options().kind(ohbf::kind::counting));
}

TEST(containers_of_bytes_have_the_ways_out_that_the_compiler_names) {
  const std::vector<unsigned char> bytes{1, 255};
  ohbf::filter f = counting();
  f.add_many({bytes});
  CHECK(f.len() == 1 && f.contains(bytes) && !f.contains(1));
  f.add_many(std::vector<int>(bytes.begin(), bytes.end()));
  CHECK(f.len() == 3 && f.contains(1) && f.contains(255));
}

// Every step-th element of a buffer, as a row of a matrix is.
template <class T> struct strided {
  struct iterator {
    const T *first;
    std::ptrdiff_t step, index;

    const T &operator*() const { return first[index * step]; }
    iterator operator+(std::ptrdiff_t n) const { return {first, step, index + n}; }
    void operator++() { index++; }
    bool operator!=(const iterator &other) const { return index != other.index; }
  };

  const T *first;
  std::ptrdiff_t step, count;

  const T *data() const { return first; }
  std::size_t size() const { return static_cast<std::size_t>(count); }
  iterator begin() const { return {first, step, 0}; }
  iterator end() const { return {first, step, count}; }
};

TEST(containers_with_gaps_are_their_elements_or_an_error) {
  const words all = integers(0, 6);
  const strided<std::uint64_t> even{all.data(), 2, 3}, dense{all.data(), 1, 3};
  ohbf::filter f = counting();
  f.add_many(even);
  CHECK(f.contains_many(all) == answers{true, false, true, false, true, false});
  CHECK(f.contains_many(strided<std::uint64_t>{&all[4], -1, 2}) == answers{true, false});
  CHECK(f.contains_many(strided<std::uint64_t>{nullptr, 2, 0}).empty());

  bool out[3];
  f.contains_many(dense, out);
  CHECK(out[0] && !out[1] && out[2]);
  INVALID("side by side", f.contains_many(even, out));
  INVALID("side by side", ohbf::filter(10, 0.1, external).add_hash(even));
  INVALID("side by side", f.add(strided<char>{"abc", 2, 2}));
  f.add(strided<char>{"abc", 1, 2});
  CHECK(f.contains("ab"));
}

// It has no iterators, so its buffer is all that there is to read.
template <class T> struct bare_buffer {
  std::vector<T> elements;

  const T *data() const { return elements.data(); }
  std::size_t size() const { return elements.size(); }
};

TEST(containers_without_iterators_are_their_buffer) {
  ohbf::filter f = counting();
  f.add_many(bare_buffer<std::int64_t>{{1, 2}});
  f.add(bare_buffer<char>{{'a', 'b'}});
  CHECK(f.contains_many({1, 2, "ab", 3}) == answers{true, true, true, false});
}
