// Writes 4,000 tables of random keys to one file, looks keys up through their filters, and checks
// every answer against an exact index. It fails if an answer is wrong or the filters miss their
// rate.
#include "store.hpp"

#include <fstream>
#include <iostream>
#include <random>
#include <unordered_map>

constexpr std::size_t table_count = 4000, lookups = 5000;
constexpr std::uint64_t key_range = 1000000; // so that many keys are in several tables, or in none
constexpr double rate = 0.01;

// For each key, the numbers of the tables that have it.
using exact_index = std::unordered_map<std::uint64_t, std::vector<std::size_t>>;

// Writes the file, and notes in the index where the keys that it already lists have gone.
static void write_tables(const std::string &path, std::mt19937_64 &random, exact_index &index) {
  std::ofstream out(path, std::ios::binary);
  if (!out) throw std::system_error(errno, std::generic_category(), path);
  for (std::size_t table = 0; table < table_count; table++) {
    std::vector<std::uint64_t> keys(100 + random() % 300);
    for (std::uint64_t &key : keys) {
      key = random() % key_range;
      const auto entry = index.find(key);
      if (entry == index.end()) continue;
      if (entry->second.empty() || entry->second.back() != table) entry->second.push_back(table);
    }
    write_table(out, std::move(keys), rate);
  }
  if (!out.flush()) throw std::runtime_error("cannot write " + path);
}

static void run(const std::string &path) {
  std::mt19937_64 random(1);
  exact_index expected;
  while (expected.size() < lookups) expected[random() % key_range] = {};
  write_tables(path, random, expected);

  store tables(path);
  std::uint64_t found = 0;
  for (const auto &[key, holders] : expected) {
    if (tables.find(key) != holders)
      throw std::runtime_error("wrong answer for the key " + std::to_string(key));
    found += holders.size();
  }

  const std::uint64_t without_filters = lookups * tables.table_count();
  const double wasted = double(tables.searches() - found) / double(without_filters - found);
  std::cout << lookups << " lookups in " << tables.table_count() << " tables, all correct\n"
            << "searches without filters: " << without_filters << '\n'
            << "searches with them:       " << tables.searches() << ", of which " << found
            << " found the key\n"
            << "false positives:          " << 100 * wasted << "%\n";
  if (wasted > 1.1 * rate) throw std::runtime_error("the filters missed their rate");
}

int main(int argc, char **argv) {
  if (argc != 2) {
    std::cerr << "usage: sstables FILE\nFILE is created, or overwritten.\n";
    return 2;
  }
  try {
    run(argv[1]);
  } catch (const std::exception &error) {
    std::cerr << "sstables: " << error.what() << '\n';
    return 1;
  }
}
