// A toy storage engine: thousands of sorted tables in one file, each with its own filter.
//
// The file is a series of tables. Each is a table_header, the sorted keys, the saved filter, and
// padding up to a multiple of 8 bytes. Numbers are in the machine's byte order.
#ifndef SSTABLES_STORE_HPP
#define SSTABLES_STORE_HPP

#include <ohbf.hpp>

#include <algorithm>
#include <cerrno>
#include <stdexcept>
#include <system_error>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct table_header {
  std::uint64_t key_count, filter_size;
};

inline std::uint64_t padding_after(std::uint64_t size) { return -size % 8; }

// Appends a table, with a filter that is made for exactly its keys.
inline void write_table(std::ostream &out, std::vector<std::uint64_t> keys, double rate) {
  std::sort(keys.begin(), keys.end());
  ohbf::filter filter(keys.size(), rate, ohbf::options().layout(ohbf::layout::blocked));
  filter.add_many(keys);

  const auto write = [&](const void *data, std::uint64_t size) {
    out.write(static_cast<const char *>(data), static_cast<std::streamsize>(size));
  };
  const table_header header{keys.size(), filter.saved_size()};
  const char zeros[8] = {};
  write(&header, sizeof header);
  write(keys.data(), keys.size() * sizeof keys[0]);
  filter.save(out);
  write(zeros, padding_after(header.filter_size));
}

// A whole file, mapped for reading.
class mapped_file {
public:
  explicit mapped_file(const std::string &path) {
    const int file = open(path.c_str(), O_RDONLY);
    struct stat status;
    if (file >= 0 && fstat(file, &status) == 0) {
      size_ = static_cast<std::size_t>(status.st_size);
      data_ = mmap(nullptr, size_, PROT_READ, MAP_SHARED, file, 0);
    }
    const int cause = errno;
    if (file >= 0) close(file);
    if (data_ == MAP_FAILED) throw std::system_error(cause, std::generic_category(), path);
  }
  mapped_file(const mapped_file &) = delete;
  mapped_file &operator=(const mapped_file &) = delete;
  ~mapped_file() { munmap(data_, size_); }

  const char *data() const { return static_cast<const char *>(data_); }
  std::size_t size() const { return size_; }

private:
  void *data_ = MAP_FAILED;
  std::size_t size_ = 0;
};

// The tables in a file. Neither their keys nor their filters are copied out of it.
class store {
public:
  explicit store(const std::string &path) : file_(path) {
    std::size_t offset = 0;
    const auto take = [&](std::uint64_t count, std::size_t width) {
      if (count > (file_.size() - offset) / width) throw std::runtime_error(path + " is cut short");
      const char *start = file_.data() + offset;
      offset += count * width;
      return start;
    };
    while (offset < file_.size()) {
      const auto header = *reinterpret_cast<const table_header *>(take(1, sizeof(table_header)));
      const auto *keys = reinterpret_cast<const std::uint64_t *>(take(header.key_count, 8));
      const char *filter = take(header.filter_size, 1);
      tables_.push_back({keys, keys + header.key_count, filter, header.filter_size});
      take(padding_after(header.filter_size), 1);
    }
  }

  // The numbers of the tables that have the key. Only those whose filters may have it are searched.
  std::vector<std::size_t> find(std::uint64_t key) {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < tables_.size(); i++) {
      if (!ohbf::contains_saved(tables_[i].filter, tables_[i].filter_size, key)) continue;
      searches_++;
      if (std::binary_search(tables_[i].begin, tables_[i].end, key)) found.push_back(i);
    }
    return found;
  }

  std::size_t table_count() const { return tables_.size(); }
  // How many times find has had to search a table.
  std::uint64_t searches() const { return searches_; }

private:
  struct table {
    const std::uint64_t *begin, *end;
    const char *filter;
    std::size_t filter_size;
  };

  mapped_file file_;
  std::vector<table> tables_;
  std::uint64_t searches_ = 0;
};

#endif
