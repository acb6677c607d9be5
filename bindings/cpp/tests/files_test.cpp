// Paths, buffers and iostreams.
#include "support.hpp"

#include <fstream>
#include <sstream>

#include <sys/stat.h>
#include <unistd.h>

#if __cplusplus >= 201703L
#include <filesystem>
#endif

TEST(files_round_trip) {
  const ohbf::filter f = filled(300000, blocked);
  const auto bytes = f.to_bytes();
  CHECK(bytes.size() == f.saved_size() && ohbf::filter::from_bytes(bytes).to_bytes() == bytes);
  f.save("filter");
  OK(chmod("filter", 0444));
  auto mapped = ohbf::filter::open("filter", ohbf::options().skip_checksum());
  CHECK(mapped == f);
  mapped.add_many(integers(300000, 301000));
  std::ifstream file("filter", std::ios::binary);
  CHECK(mapped != f && ohbf::filter::load("filter") == f && ohbf::filter::load(file) == f);
#if __cplusplus >= 201703L
  CHECK(ohbf::filter::load(std::filesystem::path("filter")) == f);
#endif
}

TEST(files_in_a_stream_are_read_exactly) {
  const ohbf::filter a = filled(100), b = filled(200, blocked);
  std::stringstream stream;
  stream.exceptions(std::ios::failbit | std::ios::badbit);
  a.save(stream);
  b.save(stream);
  stream << "rest";
  CHECK(ohbf::filter::load(stream) == a && ohbf::filter::load(stream) == b && stream.get() == 'r');
}

TEST(files_that_are_damaged_or_missing_throw) {
  auto bytes = filled(100).to_bytes();
  for (std::size_t size = 0; size < bytes.size(); size++) {
    std::istringstream cut(std::string(reinterpret_cast<const char *>(bytes.data()), size));
    THROWS(OHBF_ERR_CORRUPT, "data", ohbf::filter::load(cut));
    THROWS(OHBF_ERR_CORRUPT, "data", ohbf::filter::from_bytes(bytes.data(), size));
  }
  bytes[bytes.size() / 2] ^= 1;
  THROWS(OHBF_ERR_CORRUPT, "checksum", ohbf::filter::from_bytes(bytes));
  INVALID("NUL", filled(1).save(std::string("a\0b", 3)));
  std::ifstream never_opened("missing");
  THROWS(OHBF_ERR_IO, "read", ohbf::filter::load(never_opened));
  int error_number = 0;
  try {
    (void)ohbf::filter::load("missing");
  } catch (const ohbf::error &error) {
    error_number = error.error_number();
  }
  CHECK(error_number == ENOENT);
}

TEST(files_that_are_written_but_not_durable_say_so) {
  const ohbf::filter f = filled(100);
  const uid_t user = geteuid();
  OK(chmod(".", 0333)); // A directory that cannot be read cannot be synced.
  if (user == 0) OK(seteuid(65534));
  THROWS(OHBF_ERR_IO, "filter is written, but a power cut could undo that", f.save("filter"));
  OK(seteuid(user));
  OK(chmod(".", 0700));
  CHECK(ohbf::filter::load("filter") == f);
}

struct own_exception {};

struct failing_buffer : std::streambuf {
  int_type underflow() override { throw own_exception(); }
  int_type overflow(int_type) override { throw own_exception(); }
};

TEST(files_carry_a_streams_exception_across_the_library) {
  const ohbf::filter f = filled(100);
  failing_buffer buffer;
  std::iostream stream(&buffer);
  THROWS(OHBF_ERR_IO, "write", f.save(stream));
  stream.clear();
  THROWS(OHBF_ERR_IO, "read", ohbf::filter::load(stream));
  int caught = 0;
  for (bool saving : {true, false}) {
    stream.clear();
    stream.exceptions(std::ios::badbit);
    try {
      saving ? f.save(stream) : void(ohbf::filter::load(stream));
    } catch (const own_exception &) {
      caught++;
    }
  }
  CHECK(caught == 2 && f.contains(1));
}

TEST(files_notice_a_full_disk_behind_a_buffer) {
  std::ofstream full("/dev/full", std::ios::binary);
  CHECK(full.is_open());
  THROWS(OHBF_ERR_IO, "flush", filled(10).save(full));
}
