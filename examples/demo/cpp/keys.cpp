// C++'s row of the demo's table. See ../README.md for what it prints.
#include <ohbf.hpp>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>

static double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

int main(int argc, char **argv) try {
  if (argc != 3) throw std::runtime_error("usage: keys KEYS FILTER");
  std::ifstream file(argv[1], std::ios::binary);
  std::vector<std::string> keys;
  for (std::string line; std::getline(file, line);) keys.push_back(line);
  if (!file.eof()) throw std::runtime_error(std::string("cannot read ") + argv[1]);
  const std::size_t half = (keys.size() + 1) / 2;
  const std::vector<std::string> first(keys.begin(), keys.begin() + half);
  ohbf::filter f(half, 0.01);

  const double start = now();
  f.add_many(first);
  const double added = now();
  const std::vector<bool> present = f.contains_many(keys);
  const double queried = now();

  const auto lost = std::count(present.begin(), present.begin() + half, false);
  const auto wrong = std::count(present.begin() + half, present.end(), true);
  f.save(argv[2]);
  std::cout << ohbf::kernel() << ' ' << lost << ' ' << wrong << ' ' << f.expected_fp_rate() << ' '
            << added - start << ' ' << queried - added << '\n';
} catch (const std::exception &e) {
  std::cerr << e.what() << '\n';
  return 1;
}
