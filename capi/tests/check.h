/* The harness of the C and C++ tests. Each TEST runs in a process of its own, so it need not
 * undo what it does to signals and limits, and its current directory is a scratch one. */
#ifndef OHBF_TESTS_CHECK_H
#define OHBF_TESTS_CHECK_H

#include <math.h>
#include <ohbf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

void register_test(const char *name, void (*run)(void));
__attribute__((noreturn)) void fail_test(const char *file, int line, const char *what);

/* Picks a count: small by default, large when OHBF_SOAK is set. */
long soak_count(long small, long large);

/* Whether the SHA-256 of data is the one given in hex. */
bool has_sha256(const void *data, size_t len, const char *hex);

#ifdef __cplusplus
}
#endif

#define TEST(name)                                                                                 \
  static void test_##name(void);                                                                   \
  __attribute__((constructor)) static void register_##name(void) {                                 \
    register_test(#name, test_##name);                                                             \
  }                                                                                                \
  static void test_##name(void)

#define CHECK(...) ((__VA_ARGS__) ? (void)0 : fail_test(__FILE__, __LINE__, #__VA_ARGS__))
#define OK(...) CHECK((__VA_ARGS__) == OHBF_OK)
#define FAILS(call, status, text) CHECK((call) == (status) && strstr(ohbf_last_error(), text))
#define CLOSE(a, b) CHECK(fabs((a) - (b)) <= 1e-9 * (b))
#define COUNT(array) (sizeof(array) / sizeof *(array))

#endif
