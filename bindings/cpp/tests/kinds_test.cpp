// Counting and expiring filters, shared files and views.
#include "support.hpp"

#include <sys/stat.h>
#include <unistd.h>

using std::chrono::seconds;

static const ohbf::options growing = blocked.kind(ohbf::kind::growing);
static const ohbf::options all_kinds[] = {blocked, blocked.kind(ohbf::kind::counting),
                                          blocked.ttl(std::chrono::hours(1)), growing};

static std::chrono::system_clock::time_point at(int time) {
  return std::chrono::system_clock::time_point(seconds(time));
}

TEST(removes_undo_adds) {
  for (const ohbf::options &how : layouts) {
    ohbf::filter f = filled(1000, how.kind(ohbf::kind::counting));
    f.add_many({"alice", "bob", -1});
    CHECK(f.remove(UINT64_MAX) && f.kind() == ohbf::kind::counting);
    CHECK(f.remove_many({"alice", "bob", "bob"}) == std::vector<bool>{true, true, false});
    CHECK(f.len() == 1000 && f.flatten() == filled(1000, how));

    const std::vector<std::string> same(300, "carol");
    f.add_many(same);
    CHECK(f.remove_many(same) == std::vector<bool>(300, true));
    CHECK(count_present(f, integers(0, 1000)) == 1000);
    THROWS(OHBF_ERR_WRONG_KIND, "flatten", f | f);
    THROWS(OHBF_ERR_WRONG_KIND, "plain", f.flatten().remove(1));
  }
  ohbf::filter own(10, 0.01, external.kind(ohbf::kind::counting));
  own.add_hash(100);
  CHECK(own.remove_hash(100) && !own.contains_hash(100));
}

TEST(a_renewed_key_lives_a_whole_ttl_and_a_burst_expires) {
  for (const ohbf::options &how : layouts) {
    ohbf::filter f = filled(20000, how.ttl(seconds(800)).manual_clock());
    CHECK(count_present(f, integers(20000, 120000)) < 1100);
    f.advance(at(790));
    f.add(5);
    f = ohbf::filter::from_bytes(f.to_bytes());
    f.advance(at(-1));
    const ohbf::details d = f.details();
    CHECK(d.kind == ohbf::kind::expiring && d.ttl == seconds(800));
    CHECK(d.manual_clock && d.clock == at(790));
    f.advance(at(1590));
    CHECK(f.contains(5) && count_present(f.flatten(), integers(0, 20000)) == 1);
  }
  INVALID("ttl", filled(10, blocked.ttl(seconds(0))));
  INVALID("ttl", filled(10, blocked.ttl(seconds(-1))));
}

TEST(capacity_rate_and_metadata_are_saved) {
  ohbf::filter f = filled(1000, blocked);
  f.add_many(integers(1000, 2000));
  const ohbf::filter bare = ohbf::filter::from_bytes(f.to_bytes());
  CHECK(bare.capacity() == 1000 && bare.rate() == 0.01 && bare.metadata().empty());

  f.set_metadata(std::string("a\0b", 3));
  INVALID("65536", f.set_metadata(std::string(65537, 'x')));
  f.save("saved");
  const ohbf::details d = ohbf::inspect("saved");
  CHECK(d.metadata.size() == 3 && d.metadata == f.metadata() && d.format == 3 && !d.shared);
  CHECK(d.capacity == 1000 && d.len == 2000 && d.shape.sizes == f.describe().sizes);
  THROWS(OHBF_ERR_IO, "missing", ohbf::inspect("missing"));
}

TEST(two_handles_on_one_file_see_each_other) {
  for (const ohbf::options &how : all_kinds) {
    const ohbf::filter original = filled(100, how);
    ohbf::filter first = original.share("live");
    const ohbf::filter second = ohbf::filter::open("live", ohbf::options().shared());
    first.add("alice");
    first.sync();
    CHECK(second.contains(5) && second.contains("alice") && !original.contains("alice"));
    CHECK(ohbf::inspect("live").shared && ohbf::filter::load("live") == second);
    THROWS(OHBF_ERR_MISMATCH, "seed", filled(100, how.seed(7)).share("live"));
    THROWS(OHBF_ERR_MISMATCH, "shared", ohbf::filter::open("live"));
    THROWS(OHBF_ERR_WRONG_KIND, "not shared", original.sync());
    CHECK(std::remove("live") == 0);
  }
}

TEST(a_process_that_may_not_write_attaches_to_read) {
  ohbf::filter writer = filled(100, growing).share("live");
  CHECK(chmod(".", 0755) == 0 && chmod("live", 0444) == 0);
  const bool root = geteuid() == 0; // which may write any file
  CHECK(!root || seteuid(65534) == 0);
  ohbf::filter reader = ohbf::filter::open("live", ohbf::options().shared());
  CHECK(!root || seteuid(0) == 0);

  writer.add_many(integers(100, 5000));
  CHECK(reader.details().read_only && count_present(reader, integers(0, 5000)) == 5000);
  THROWS(OHBF_ERR_READ_ONLY, "may not write", reader.add("alice"));
}

TEST(a_view_of_any_kind_reads_at_any_alignment) {
  static_assert(!std::is_copy_constructible<ohbf::view>::value, "a copy would copy the bits");
  for (const ohbf::options &how : all_kinds) {
    const ohbf::filter f = filled(1000, how);
    std::vector<unsigned char> bytes = f.to_bytes();
    CHECK(*ohbf::view(bytes) == f);
    bytes.insert(bytes.begin(), 0);
    const ohbf::view v(&bytes[1], bytes.size() - 1, ohbf::options().skip_checksum());
    CHECK(v->contains_many(integers(0, 3000)) == f.contains_many(integers(0, 3000)));
    ohbf::filter copy = *v;
    copy.clear();
    CHECK(v->contains(5) && v->details().read_only && !copy.contains(5));
    THROWS(OHBF_ERR_CORRUPT, "", ohbf::view(&bytes[1], bytes.size() - 2));
  }
}

TEST(contains_each_agrees_with_single_lookups) {
  constexpr std::size_t count = 1100; // more than one piece
  std::vector<ohbf::filter> filters;
  std::vector<std::vector<unsigned char>> saved;
  for (std::size_t i = 0; i < count; i++) {
    filters.push_back(filled(1 + i % 9, all_kinds[i % 4].seed(i % 3)));
    saved.push_back(filters.back().to_bytes());
  }
  std::vector<ohbf::view> views;
  for (const auto &bytes : saved) views.emplace_back(bytes);
  for (int key = 0; key < 10; key++) {
    bool of_filters[count], of_views[count];
    ohbf::contains_each(filters, key, of_filters);
    ohbf::contains_each(views, key, of_views);
    for (std::size_t i = 0; i < count; i++)
      CHECK(of_filters[i] == filters[i].contains(key) && of_views[i] == of_filters[i]);
  }
  bool two[2];
  filters[0].add("alice");
  ohbf::contains_each({&filters[0], &*views[0]}, "alice", two);
  CHECK(two[0] && !two[1]);
  const std::vector<std::shared_ptr<ohbf::filter>> null(1);
  THROWS(OHBF_ERR_BAD_HANDLE, "NULL", ohbf::contains_each(null, 1, two));
}
