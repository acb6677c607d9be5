// Filters that get more keys than their capacity.
#include "support.hpp"

#include <atomic>
#include <csignal>
#include <fstream>
#include <thread>

#include <sys/resource.h>
#include <unistd.h>

TEST(growth_keeps_the_keys_and_the_rate_of_every_kind_across_saves) {
  const words strangers = integers(100000, 150000);
  for (const ohbf::options &layout : layouts) {
    for (const ohbf::options &how : every_growing_kind(layout)) {
      ohbf::filter f(2000, 0.01, how), reloaded = f;
      const std::uint64_t limit = f.growth() == ohbf::growth::strict ? 550 : 750;
      const std::uint64_t first_bits = f.describe().bit_count;
      CHECK(f.stages() == 1);
      for (std::uint64_t first = 0; first < 100000; first += 50000) {
        f.add_many(integers(first, first + 50000));
        reloaded.add_many(integers(first, first + 50000));
        reloaded = ohbf::filter::from_bytes(reloaded.to_bytes());
        CHECK(count_present(reloaded, strangers) < limit);
      }
      CHECK(count_present(reloaded, integers(0, 100000)) == 100000);
      CHECK(reloaded.kind() == f.kind() && reloaded.details().growth == f.growth());
      CHECK(f.stages() > 4 && f.overfull().known() && !f.overfull());
      CHECK(f.kind() == ohbf::kind::expiring || f == reloaded);
      CHECK(f.to_bytes().size() == f.saved_size() && f.bits().size() == (first_bits + 7) / 8);
    }
  }
}

TEST(growth_is_not_caused_by_duplicates) {
  for (const ohbf::options &how : every_growing_kind()) {
    ohbf::filter f(75, 0.01, how);
    f.add_many(std::vector<int>(3000, 7));
    CHECK(f.stages() == 1);
  }
}

TEST(growth_can_be_strict_or_turned_off) {
  CHECK(filled(10).growth() == ohbf::growth::default_);
  CHECK(filled(10, blocked.strict()) == filled(10, blocked.kind(ohbf::kind::growing)));
  INVALID("fixed", filled(10, blocked.fixed().strict()));

  ohbf::filter f = ohbf::filter::from_bytes(filled(1000, blocked.fixed()).to_bytes());
  const std::uint64_t bit_count = f.describe().bit_count;
  f.add_many(integers(0, 10000));
  CHECK(f.growth() == ohbf::growth::fixed && f.describe().bit_count == bit_count && f.overfull());

  const ohbf::filter sized = ohbf::filter::from_sizes({5, 7, 11});
  CHECK(sized.growth() == ohbf::growth::fixed && !sized.overfull().known() && !sized.overfull());
}

TEST(growth_refuses_a_union_that_would_break_the_rate) {
  ohbf::filter a = filled(1000), b(1000, 0.01);
  b.add_many(integers(1000, 2000));
  THROWS(OHBF_ERR_MISMATCH, "capacity", a |= b);
  CHECK(a == filled(1000) && a.len() == 1000);
  const ohbf::filter both = a.copy(ohbf::options().fixed()) | b;
  CHECK(count_present(both, integers(0, 2000)) == 2000 && both.overfull());
}

TEST(growth_beside_writers_and_readers_loses_no_key_and_finds_none_new_twice) {
  constexpr std::size_t count = 20000, step = 100;
  for (const ohbf::options &writers : {layouts[0], blocked, blocked.concurrent()}) {
    for (const ohbf::options &how : every_growing_kind(writers)) {
      ohbf::filter f(500, 0.01, how);
      std::vector<std::atomic<int>> times_new(count);
      std::atomic<std::size_t> added(0); // every key below this is in
      const auto write = [&](bool in_batches) {
        for (std::size_t first = 0; first < count; first += step) {
          std::vector<bool> seen;
          if (in_batches) seen = f.test_and_add_many(integers(first, first + step));
          while (seen.size() < step) seen.push_back(f.test_and_add(first + seen.size()));
          for (std::size_t i = 0; i < step; i++) CHECK(seen[i] || ++times_new[first + i] == 1);
          added = first + step;
        }
      };
      const auto read = [&] {
        for (std::size_t round = 0; round < count / step; round++) {
          const std::size_t end = added, first = end > 500 ? end - 500 : 0;
          CHECK(count_present(f, integers(first, end)) == end - first);
          CHECK(end == 0 || f.contains(end / 2));
        }
      };
      std::thread threads[] = {std::thread(read),         std::thread(write, true),
                               std::thread(write, false), std::thread(read),
                               std::thread(write, true),  std::thread(write, false)};
      for (std::thread &thread : threads) thread.join();
      CHECK(count_present(f, integers(0, count)) == count && f.stages() > 3);
      CHECK(std::count(times_new.begin(), times_new.end(), 1) > 19500);
    }
  }
}

// Checks that a call throws OHBF_ERR_CANNOT_GROW with this many answers, all of them "present".
template <class Call> static bool cannot_grow(std::size_t answers, Call call) {
  try {
    call();
  } catch (const ohbf::error &error) {
    return error.status() == OHBF_ERR_CANNOT_GROW && std::strstr(error.what(), "grow") &&
           error.answers() == std::vector<bool>(answers, true);
  }
  return false;
}

#define CANNOT_GROW(answers, ...) CHECK(cannot_grow(answers, [&] { (void)(__VA_ARGS__); }))

static std::streamoff size_of(const char *path) {
  return std::ifstream(path, std::ios::ate).tellg();
}

// A soft limit on the size of files, for as long as this lives.
class size_limit {
public:
  explicit size_limit(std::streamoff size) {
    std::signal(SIGXFSZ, SIG_IGN);
    OK(getrlimit(RLIMIT_FSIZE, &old_));
    const rlimit limit{static_cast<rlim_t>(size), old_.rlim_max};
    OK(setrlimit(RLIMIT_FSIZE, &limit));
  }
  ~size_limit() { setrlimit(RLIMIT_FSIZE, &old_); }

private:
  rlimit old_;
};

TEST(growth_that_fails_is_thrown_by_every_write_after_its_work) {
  const std::vector<std::string> several_chunks = numbered("key", 9000);
  for (const ohbf::options &how : every_growing_kind()) {
    ohbf::filter f = ohbf::filter(1024, 0.0001, how).share("live");
    const size_limit limit(size_of("live"));
    CANNOT_GROW(0, f.add_many(several_chunks));
    THROWS(OHBF_ERR_CANNOT_GROW, "too large", f.add("alice"));
    CANNOT_GROW(1, f.test_and_add("alice"));
    CANNOT_GROW(0, f.add(7));
    CANNOT_GROW(1, f.test_and_add(7));
    CANNOT_GROW(9000, f.test_and_add_many(several_chunks));
    bool seen = false;
    CANNOT_GROW(0, f.test_and_add_many(words{7}, &seen));
    CHECK(seen && f.overfull());
    if (f.kind() == ohbf::kind::counting) {
      CANNOT_GROW(1, f.remove("alice"));
      CANNOT_GROW(2, f.remove_many({"key0", "key1"}));
    }
    OK(std::remove("live"));
  }
}

TEST(growth_that_fails_is_thrown_by_every_write_of_a_hash) {
  ohbf::filter f = ohbf::filter(1024, 0.0001, external.kind(ohbf::kind::counting)).share("live");
  const size_limit limit(size_of("live"));
  words hashes = integers(1, 4000);
  for (std::uint64_t &hash : hashes) hash *= 0x9e3779b97f4a7c15;
  CANNOT_GROW(0, f.add_many(ohbf::keys::hashes(hashes.data(), 1, hashes.size())));
  CANNOT_GROW(0, f.add_hash(7));
  CANNOT_GROW(1, f.test_and_add_hash(7));
  CANNOT_GROW(1, f.remove_hash(7));
}

TEST(growth_that_a_reader_cannot_follow_is_thrown_by_every_lookup) {
  for (const ohbf::options &how : every_growing_kind()) {
    const ohbf::filter empty(1024, 0.01, how), reader = empty.share("live");
    const std::streamoff first_size = size_of("live");
    empty.share("live").add_many(integers(0, 4000));
    OK(truncate("live", first_size));
    const size_limit limit(first_size);
    CANNOT_GROW(1, reader.contains("stranger"));
    CANNOT_GROW(1, reader.contains(-1));
    CANNOT_GROW(2, reader.contains_many({"stranger", -1}));
    bool out[] = {false, true};
    CANNOT_GROW(0, reader.contains_many(words{5000}, out));
    CANNOT_GROW(0, ohbf::contains_each({&reader, &empty}, "stranger", out));
    CHECK(out[0] && !out[1]);
    OK(std::remove("live"));
  }
}
