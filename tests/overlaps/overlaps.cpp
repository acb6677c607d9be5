// Prints the overlap of each text with a filter. usage: overlaps FILTER TEXT...
#include <ohbf.hpp>

#include <iostream>

int main(int argc, char **argv) {
  const std::vector<std::string> texts(argv + 2, argv + argc);
  for (const ohbf::overlap &found : ohbf::filter::load(argv[1]).overlap_many(texts)) {
    std::cout << found.present << ' ' << found.total << '\n';
  }
}
