// Tells whether a container's data() is its elements. Part of <ohbf.hpp>.
#ifndef OHBF_BUFFER_HPP
#define OHBF_BUFFER_HPP

#include <cstddef>
#include <type_traits>
#include <utility>

#include "error.hpp"
#include "traits.hpp"

namespace ohbf {

namespace detail {

// Whether a container's iterators give addresses that can be compared with its data().
template <class Container, class = bool> struct has_addresses : std::false_type {};
template <class Container>
struct has_addresses<Container, decltype(&*(std::declval<const Container &>().begin() + 1) ==
                                         std::declval<const Container &>().data())>
    : std::true_type {};

// To have data() and size() is no proof: a row of a matrix may skip through its buffer, and a ring
// may start in the middle. For a standard container, the optimiser removes this check.
template <class Container, require<has_addresses<Container>::value> = 0>
bool is_contiguous(const Container &c) {
  const std::ptrdiff_t last = static_cast<std::ptrdiff_t>(c.size()) - 1;
  return last < 0 || (&*c.begin() == c.data() && &*(c.begin() + last) == c.data() + last);
}
template <class Container, require<!has_addresses<Container>::value> = 0>
bool is_contiguous(const Container &) {
  return true;
}

// The container's data(), for a call that can only read it in place.
template <class Container> auto buffer_of(const Container &c) -> decltype(c.data()) {
  if (!detail::is_contiguous(c))
    refuse("the container's elements do not lie side by side; copy them to a std::vector");
  return c.data();
}

} // namespace detail

} // namespace ohbf

#endif
