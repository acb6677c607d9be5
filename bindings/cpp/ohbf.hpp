// ohbf for C++11 and later: a header-only wrapper of ohbf.h. MIT licence.
//
//   ohbf::filter f(100000, 0.01, ohbf::options().layout(ohbf::layout::blocked));
//   f.add("alice");
//   f.add_many(std::vector<int>{1, 2, 3});
//   if (f.contains("alice")) std::puts("probably there");
//
// A failure throws ohbf::error. The rules for threads and forks, and the details of each
// operation, are those of the function with the same name in ohbf.h.
#ifndef OHBF_HPP
#define OHBF_HPP

#include <ohbf.h>

#include "ohbf/batch.hpp"
#include "ohbf/details.hpp"
#include "ohbf/each.hpp"
#include "ohbf/error.hpp"
#include "ohbf/filter.hpp"
#include "ohbf/key.hpp"
#include "ohbf/key_format.hpp"
#include "ohbf/options.hpp"
#include "ohbf/typed.hpp"
#include "ohbf/view.hpp"

namespace ohbf {

// Names the code that runs: "portable", "avx2" or "avx512".
inline const char *kernel() noexcept { return ohbf_kernel(); }

// The version of the library, such as "0.2.0".
inline const char *version() noexcept { return ohbf_version(); }

} // namespace ohbf

#endif
