// Sorts types into those that are keys and those that are not. Part of <ohbf.hpp>.
#ifndef OHBF_TRAITS_HPP
#define OHBF_TRAITS_HPP

#include <ohbf.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

// Marks a type whose functions return a new value and change no other, so that the compiler objects
// to f.load(path); or how.seed(7); as a statement. Clang takes only its own spelling before C++17.
#ifdef __clang__
#define OHBF_NODISCARD [[clang::warn_unused_result]]
#else
#define OHBF_NODISCARD [[nodiscard]]
#endif

namespace ohbf {

namespace detail {

// As a template parameter, this removes an overload unless the condition holds.
template <bool Condition> using require = typename std::enable_if<Condition, int>::type;

template <class T, class... Others> struct is_one_of : std::false_type {};
template <class T, class First, class... Others>
struct is_one_of<T, First, Others...>
    : std::integral_constant<bool,
                             std::is_same<T, First>::value || is_one_of<T, Others...>::value> {};

// Leaves out bool and the character types: 'a' looks like text, and its sign varies by platform.
template <class T>
using is_integer = is_one_of<T, signed char, unsigned char, short, unsigned short, int, unsigned,
                             long, unsigned long, long long, unsigned long long>;

template <class T> struct is_word {
  static constexpr bool value = is_integer<T>::value && sizeof(T) == 8;
};

template <class T> struct is_byte {
  static constexpr bool value = sizeof(T) == 1 && !std::is_same<T, bool>::value;
};

// What a key format is to take a container of Byte for. Strings of char hold text and raw digests
// alike, so the format goes by their looks.
template <class Byte> constexpr std::uint32_t reading_of(const Byte *) {
  return OHBF_KEYS_AS_BINARY;
}
constexpr std::uint32_t reading_of(const char *) { return 0; }
#ifdef __cpp_char8_t
constexpr std::uint32_t reading_of(const char8_t *) { return OHBF_KEYS_AS_TEXT; }
#endif

// These are never called. Their result types give the answer of `holds`, below.
template <template <class> class Kind, class T, require<std::is_object<T>::value> = 0>
std::integral_constant<bool, Kind<T>::value> array_of(const T *, std::size_t);
template <template <class> class Kind, class Container>
auto test_holds(const Container *c) -> decltype(detail::array_of<Kind>(c->data(), c->size()));
template <template <class> class Kind> std::false_type test_holds(...);

// Whether Container has data() and size(), and elements of the given Kind.
template <class Container, template <class> class Kind>
using holds = decltype(detail::test_holds<Kind>(std::declval<const Container *>()));

// As a template parameter, this keeps an overload only for containers of bytes.
template <class T> using if_bytes = require<holds<T, is_byte>::value>;

} // namespace detail

} // namespace ohbf

#endif
