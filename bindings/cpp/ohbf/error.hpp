// Turns the library's statuses into exceptions. Part of <ohbf.hpp>.
#ifndef OHBF_ERROR_HPP
#define OHBF_ERROR_HPP

#include <ohbf.h>

#include <exception>
#include <stdexcept>
#include <string>

namespace ohbf {

// What a failed call throws. what() names the cause.
class error : public std::runtime_error {
public:
  error(ohbf_status status, const std::string &message, int error_number = 0)
      : std::runtime_error(message), status_(status), error_number_(error_number) {}

  // One of OHBF_ERR_*.
  ohbf_status status() const noexcept { return status_; }
  // The errno behind the failure, or 0.
  int error_number() const noexcept { return error_number_; }

private:
  ohbf_status status_;
  int error_number_;
};

namespace detail {

// The two functions that throw stay out of line, so that their callers are small enough to inline.
[[noreturn, gnu::cold, gnu::noinline]] inline void throw_last_error(ohbf_status status) {
  throw error(status, ohbf_last_error(), ohbf_last_errno());
}

[[noreturn, gnu::cold, gnu::noinline]] inline void refuse(const char *cause) {
  throw error(OHBF_ERR_INVALID_ARGUMENT, std::string("ohbf: invalid argument: ") + cause);
}

// Returns the result of a C call, or throws if it is an error.
inline int check(int result) {
  if (result < 0) throw_last_error(result);
  return result;
}

// The same, but it returns OHBF_ERR_CANNOT_GROW. That call was done, and to throw would lose its
// answers. Like 1, the status is not 0, so a lookup reads it as "present".
inline int check_done(int result) {
  if (result < 0 && result != OHBF_ERR_CANNOT_GROW) throw_last_error(result);
  return result;
}

// Holds back OHBF_ERR_CANNOT_GROW until all the pieces of one call have been done.
class deferred {
public:
  void check(ohbf_status status) {
    if (check_done(status) < 0)
      held_ = std::make_exception_ptr(error(status, ohbf_last_error(), ohbf_last_errno()));
  }
  void finish() const {
    if (held_) std::rethrow_exception(held_);
  }

private:
  std::exception_ptr held_;
};

inline const char *c_path(const std::string &path) {
  if (path.find('\0') != std::string::npos) refuse("the path contains a NUL");
  return path.c_str();
}

} // namespace detail

} // namespace ohbf

#endif
