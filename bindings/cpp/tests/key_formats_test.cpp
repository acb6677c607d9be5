// Key formats, overlaps and thresholds, and lookups in saved bytes.
#include "support.hpp"

#include <sstream>

using format = ohbf::key_format;
using answers = std::vector<bool>;
using binary = std::vector<unsigned char>;

static ohbf::filter formatted(format how) {
  return ohbf::filter(10000, 1e-6, ohbf::options().key_format(how).kind(ohbf::kind::counting));
}

static bool is(ohbf::overlap found, std::uint64_t present, std::uint64_t total) {
  return found.present == present && found.total == total;
}

TEST(a_key_format_is_named_saved_and_expected) {
  const std::pair<format, const char *> all[] = {
      {format::text(), "text"},   {format::lower(), "lower"},      {format::hex(), "hex"},
      {format::integer(), "int"}, {format::words(13), "words:13"}, {format::dna(31), "dna:31"}};
  for (const auto &each : all) {
    CHECK(format::parse(each.second) == each.first && each.first.name() == each.second);
    std::stringstream stream;
    formatted(each.first).save(stream);
    const std::string saved = stream.str();
    ohbf::filter f(10, 0.1);
    f = ohbf::filter::load(stream, ohbf::options().key_format(each.first));
    CHECK(f.key_format() == each.first && f.details().key_format == each.first);
    CHECK(ohbf::view(saved)->key_format() == each.first && f.copy().key_format() == each.first);
    THROWS(OHBF_ERR_MISMATCH, each.second,
           ohbf::filter::from_bytes(saved, ohbf::options().key_format(format::words(12))));
  }
  INVALID("upper", format::parse("upper"));
  INVALID("1 to 64", formatted(format::words(0)));
  INVALID("1 to 64", formatted(format::dna(257)));
}

TEST(text_is_text_and_bytes_are_binary) {
  ohbf::filter f = formatted(format::hex());
  const binary raw{'1', '2'};
  const std::string letters = "sixteen letters!";
  f.add("3132");
  CHECK(f.contains(raw) && !f.contains("12") && f.contains(std::string("3132")));
  CHECK(f.contains_many({raw, "12", "3132", ""}) == answers{true, false, true, false});
  CHECK(f.contains_many(std::vector<binary>{raw}) == answers{true});
  CHECK(f.contains_many(ohbf::keys::fixed("12", 2, 1).binary()) == answers{true});
  CHECK(f.contains_many(ohbf::keys::fixed("12", 2, 1).binary().text()) == answers{false});
  CHECK(!f.remove("12") && f.remove(raw) && !f.test_and_add(raw));
  CHECK(!f.contains(letters)); // it may be a digest
  INVALID("sixteen", f.add(letters.c_str()));
  INVALID("sixteen", f.contains(ohbf::key(letters).text()));
  INVALID("sixteen", f.add_many(std::vector<const char *>{"00", letters.c_str()}));
  CHECK(f.len() == 1);

  f = formatted(format::integer());
  f.add(" -7");
  CHECK(f.contains(-7) && f.contains(std::string("-7")));
  INVALID("1234567x", f.test_and_add("1234567x"));
  INVALID("12.5", f.contains(std::string("12.5")));
}

TEST(overlaps_count_windows) {
  ohbf::filter f = formatted(format::words(3));
  f.add("The cat's hat,\n 2 hats!");
  const auto all = f.overlap_many(std::vector<std::string>{"cat s hat 2 caps", "Hi.", "-- * --"});
  CHECK(f.len() == 4 && all.size() == 3 && is(all[0], 2, 3) && is(all[1], 0, 1) &&
        is(all[2], 0, 0));
  CHECK(is(f.overlap("cat s hat 2 caps"), 2, 3) && is(f.overlap(""), 0, 0));
  CHECK(is(f.overlap(ohbf::row_key("the cat s", "hat 2 hats")), 2, 2));

  f = formatted(format::dna(3));
  f.add("ACGTT");
  CHECK(f.contains(6) && f.contains(1) && f.contains("AACGT") && is(f.overlap("acNGu\nt"), 1, 1));
}

TEST(thresholds_find_near_copies) {
  ohbf::filter f = formatted(format::words(1));
  const std::vector<std::string> texts{"a b c d", "a b c e", "a x y z"};
  CHECK(f.test_and_add_many_at(texts, 0.75) == answers{false, true, false});
  CHECK(f.contains_many_at(texts, 0.8) == answers{true, false, true});
  CHECK(f.contains_at(texts[1], 0.75) && !f.contains("e"));
  CHECK(f.test_and_add_at(texts[1], 0.75) && !f.test_and_add_at(texts[1], 0.8) && f.contains("e"));
  INVALID("threshold", f.contains_at("a", 1e-6));
  INVALID("threshold", f.test_and_add_many_at({"a"}, 1.5));
}

// The bytes of 65 start with an "A", which a format must not take for text.
TEST(every_call_keeps_an_integer_an_integer) {
  std::vector<ohbf::filter> filters;
  for (const char *name : {"text", "lower", "text", "hex", "int", "words:2", "dna:3"}) {
    ohbf::filter f = formatted(format::parse(name));
    f.add_many({65, 66});
    CHECK(f.contains(65) && f.remove(66) && !f.contains(66));
    CHECK(ohbf::contains_saved(f.to_bytes(), 65) && !ohbf::contains_saved(f.to_bytes(), 97));
    filters.push_back(std::move(f));
  }
  bool found[7];
  filters[2].clear();
  ohbf::contains_each(filters, 65, found);
  CHECK(answers(found, found + 7) == answers{true, true, false, true, true, true, true});
}

TEST(saved_bytes_answer_as_their_filter_does) {
  for (const ohbf::options &how : every_growing_kind()) {
    const ohbf::filter f = filled(1000, how);
    const binary saved = f.to_bytes();
    for (int key = 0; key < 2000; key += 7)
      CHECK(ohbf::contains_saved(saved, key) == f.contains(key));
    for (const std::size_t size : {std::size_t(0), std::size_t(10), saved.size() - 1})
      THROWS(OHBF_ERR_CORRUPT, "", ohbf::contains_saved(saved.data(), size, "alice"));
  }
}

struct key_vector {
  const char *format_name;
  std::string text;
  bool is_key;
  std::vector<std::string> keys;
};

TEST(vectors_key_formats) {
  const key_vector rows[] = {
#include "key_vectors.inc"
  };
  for (const key_vector &r : rows) {
    ohbf::filter f(100, 1e-6, ohbf::options().key_format(format::parse(r.format_name)));
    if (!r.is_key) {
      INVALID(r.text.c_str(), f.add(r.text));
      continue;
    }
    ohbf::filter plain(100, 1e-6);
    plain.add_many(r.keys);
    f.add(r.text);
    CHECK(f.bits() == plain.bits() && is(f.overlap(r.text), r.keys.size(), r.keys.size()));
  }
}
