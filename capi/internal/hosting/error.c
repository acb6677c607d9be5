/* Each thread's last error.
 *
 * Errors hang from a thread key because thread-local variables would come out
 * of the loader's small static reserve again for each copy made after a fork. */
#include "hosting.h"
#include "system.h"

#include <stdlib.h>
#include <string.h>

struct error {
  int number;
  char message[];
};

static struct ohbfc_thread_key own_key;

void ohbfc_make_error_key(void) { own_key = ohbfc_make_thread_key(free); }

static struct ohbfc_thread_key error_key(void) {
  return *(const struct ohbfc_thread_key *)ohbfc_in_original(&own_key);
}

static struct error *last_error(void) { return ohbfc_thread_pointer(error_key()); }

void ohbfc_set_error(const char *message, int error_number) {
  struct error *old = last_error();
  struct error *error = malloc(sizeof *error + strlen(message) + 1);
  if (error) {
    error->number = error_number;
    strcpy(error->message, message);
  }
  free(ohbfc_set_thread_pointer(error_key(), error) ? old : error);
}

const char *ohbf_last_error(void) {
  const struct error *error = last_error();
  return error ? error->message : "";
}

int ohbf_last_errno(void) {
  const struct error *error = last_error();
  return error ? error->number : 0;
}
