// Ownership, errors, merges and forks.
#include "support.hpp"

#include <sys/wait.h>
#include <unistd.h>

static_assert(std::is_nothrow_move_constructible<ohbf::filter>::value, "");
static_assert(std::is_nothrow_move_assignable<ohbf::filter>::value, "");

TEST(filter_owns_its_handle) {
  ohbf::filter a = filled(100), copy = a;
  copy.add("only here");
  CHECK(copy != a && a.len() == 100);
  const ohbf_filter *first = a.get(), *second = copy.get();
  {
    ohbf::filter moved = std::move(a);
    THROWS(OHBF_ERR_BAD_HANDLE, "NULL", a.contains(1));
    copy = moved;
    CHECK(moved.get() == first && copy == moved);
  }
  CHECK(ohbf_contains_u64(first, 1) == OHBF_ERR_BAD_HANDLE);
  CHECK(ohbf_contains_u64(second, 1) == OHBF_ERR_BAD_HANDLE);
  a = ohbf::filter(copy.release());
  CHECK(a.contains(1) && !copy.get());
}

static const ohbf::filter global = filled(10);

TEST(filter_may_be_a_global) { CHECK(global.contains(9)); }

TEST(filter_refuses_bad_parameters) {
  for (double rate : {0.0, 1.0, 2.0, -1.0, double(NAN)}) INVALID("rate", ohbf::filter(10, rate));
  INVALID("capacity", ohbf::filter(0, 0.01));
  INVALID("capacity", ohbf::plan(std::uint64_t(-1), 0.01));
  INVALID("BLAKE2b", ohbf::filter(500000000, 1e-12, ohbf::options().hash(ohbf::hash::xxh3)));
  INVALID("64", ohbf::choose_partitions(100000, 1000));
  THROWS(OHBF_ERR_NOT_COPRIME, "coprime", ohbf::filter::from_sizes({6, 9, 11}));
  THROWS(OHBF_ERR_OUT_OF_MEMORY, "out of memory", ohbf::filter(1000000000000, 0.01));
}

TEST(filter_describes_itself) {
  const ohbf::filter f = filled(1000, blocked.seed(7).concurrent());
  const ohbf::info info = f.describe();
  CHECK(info.layout == ohbf::layout::blocked && info.hash == ohbf::hash::xxh3 && info.seed == 7);
  CHECK(info.concurrent && !info.digest_capped && info.digest_size == 8);
  CHECK(info.byte_count == 64 * info.blocks && info.expected_fp_rate == f.expected_fp_rate());
  CHECK(!ohbf::plan(10, 0.1, blocked.concurrent().concurrent(false)).concurrent);
  CHECK(filled(10).copy(ohbf::options().concurrent()).describe().concurrent);
  CHECK(info.blocks_per_key == 1 && ohbf::plan(1000, 1e-9, blocked).blocks_per_key > 1);
  CHECK(!filled(10).describe().single_writer && !filled(10).describe().concurrent);
  CHECK(f.copy(ohbf::options().single_writer()).describe().single_writer);
  INVALID("writer", filled(10, blocked.single_writer().concurrent()));
  CHECK(std::string(ohbf::version()) == OHBF_VERSION && *ohbf::kernel());
}

TEST(filter_holds_its_rate_when_small_and_shows_when_overfull) {
  double sum = 0;
  for (std::uint64_t n = 1; n <= 500; n++)
    sum += filled(n, ohbf::options().seed(n)).current_fp_rate();
  CHECK(sum / 500 < 0.011);
  CHECK(ohbf::plan(3, 0.99).expected_fp_rate < 1 && ohbf::plan(1, 1e-7).expected_fp_rate < 1.05e-7);
  ohbf::filter f = filled(1000, ohbf::options().fixed());
  CHECK(fabs(f.approx_count() - 1000) < 50 && fabs(f.fill_ratio() - 0.5) < 0.05);
  f.add_many(integers(1000, 20000));
  CHECK(f.current_fp_rate() > 0.99 && f.fill_ratio() > 0.99 && f.approx_count() > 5000);
}

TEST(filter_merges) {
  ohbf::filter a(1000, 1e-6), b = a, all = a;
  a.add_many(integers(0, 600));
  b.add_many(integers(500, 1000));
  all.add_many(integers(0, 1000));
  CHECK((a | b) == all && count_present(a & b, integers(0, 1000)) == 100 && a.len() == 600);
  CHECK((a | a) == a && ((a |= b) |= a) == all && a.approx_count() == all.approx_count());
  THROWS(OHBF_ERR_MISMATCH, "seed", a |= ohbf::filter(1000, 1e-6, ohbf::options().seed(1)));
  THROWS(OHBF_ERR_MISMATCH, "layout", a & ohbf::filter(1000, 1e-6, blocked));
  CHECK(a == all && (a &= b) == b);
  a.clear();
  CHECK(a.len() == 0 && a.fill_ratio() == 0);
}

TEST(filter_subsets_and_supersets) {
  ohbf::filter none(1000, 0.01), some = none, all = filled(1000);
  some.add_many(integers(0, 100));
  CHECK(none.is_subset(some) && some.is_subset(all) && all.is_subset(all) && !all.is_subset(some));
  CHECK(all.is_superset(some) && !some.is_superset(all));
  some.add_many(integers(1000, 1010));
  CHECK(!some.is_subset(all));
  THROWS(OHBF_ERR_MISMATCH, "layout", all.is_superset(filled(1000, blocked)));
}

TEST(fork_keeps_the_filter) {
  ohbf::filter f = filled(1000);
  const pid_t child = fork();
  if (!child) {
    f.add("child");
    _exit(!(f == f.copy() && count_present(f, integers(0, 1000)) == 1000));
  }
  int status;
  CHECK(waitpid(child, &status, 0) == child && status == 0 && f.len() == 1000);
}
