/* Each thread's last error.
 *
 * Errors hang from a pthread key because thread-local variables would come out
 * of the loader's small static reserve again for each copy made after a fork. */
#include "private.h"

#include <stdlib.h>
#include <string.h>

struct error {
  int number;
  char message[];
};

static struct errors {
  pthread_key_t key;
  bool has_key;
} own_errors;

void ohbfc_make_error_key(void) {
  own_errors.has_key = pthread_key_create(&own_errors.key, free) == 0;
}

static struct error *last_error(void) {
  const struct errors *errors = ohbfc_in_original(&own_errors);
  return errors->has_key ? pthread_getspecific(errors->key) : NULL;
}

void ohbfc_set_error(const char *message, int error_number) {
  struct error *old = last_error();
  const struct errors *errors = ohbfc_in_original(&own_errors);
  if (!errors->has_key) return;
  struct error *error = malloc(sizeof *error + strlen(message) + 1);
  if (error) {
    error->number = error_number;
    strcpy(error->message, message);
  }
  free(pthread_setspecific(errors->key, error) == 0 ? old : error);
}

const char *ohbf_last_error(void) {
  const struct error *error = last_error();
  return error ? error->message : "";
}

int ohbf_last_errno(void) {
  const struct error *error = last_error();
  return error ? error->number : 0;
}
