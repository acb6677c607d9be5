/* How the harness runs a test. check.c does it on Linux, and tests/windows/system.c on Windows. */
#ifndef OHBF_TESTS_RUNNER_H
#define OHBF_TESTS_RUNNER_H

#include <stdbool.h>

/* Runs this program again with the arguments --run, the name and a scratch folder. */
bool passes(const char *name);

/* The seconds after which a test has hung. */
unsigned patience(void);

#endif
