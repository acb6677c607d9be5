#ifndef CHECK_H
#define CHECK_H

#include <ohbf.h>
#include <stdio.h>
#include <stdlib.h>

/* Returns a call's result, or exits with the library's message if it failed. */
static inline int check(int result) {
  if (result < 0) {
    fprintf(stderr, "%s\n", ohbf_last_error());
    exit(1);
  }
  return result;
}

#endif
