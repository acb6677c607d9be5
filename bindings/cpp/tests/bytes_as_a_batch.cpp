// Must compile, with a warning on each line that says so and on no other.
#include <ohbf.hpp>

#include <array>
#include <list>

void use(ohbf::filter &f, std::vector<unsigned char> &bytes, const std::array<signed char, 4> &id) {
  f.add_many(bytes);                              // warns
  f.contains_many(bytes);                         // warns
  f.test_and_add_many(bytes);                     // warns
  f.remove_many(bytes);                           // warns
  f.add_many(id);                                 // warns
  f.add_many(std::vector<std::int8_t>{1, 2});     // warns
  f.add_many(std::vector<std::array<char, 1>>()); // warns

  f.add(bytes);
  f.add_many({bytes});
  f.add_many(std::vector<int>(bytes.begin(), bytes.end()));
  f.add_many(std::vector<std::vector<unsigned char>>{bytes});
  f.add_many(std::list<unsigned char>()); // this is never one key
}
