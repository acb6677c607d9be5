// Must not compile when BATCH is a range of things that are not keys.
#include <ohbf.hpp>

void add(ohbf::filter &f) { f.add_many(BATCH); }
