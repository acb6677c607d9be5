// Each line of misuse.txt puts a statement in USE, which must not compile.
#include <ohbf.hpp>

#include <array>
#include <iostream>

struct misuse {
  ohbf::filter f;
  ohbf::view v;
  ohbf::options how;
  std::vector<unsigned char> bytes;
  unsigned char id[16];

  void run() { USE; }
};
