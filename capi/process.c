/* Each thread's last error, and the root of the handle table.
 *
 * Errors hang from a pthread key because thread-local variables would come out
 * of the loader's small static reserve again for each copy made after a fork. */
#include "process.h"

#include <stdlib.h>
#include <string.h>

struct error {
  int number;
  char message[];
};

static struct ohbfc_process own_process;
struct ohbfc_process *ohbfc_process = &own_process;

void ohbfc_make_error_key(void) {
  ohbfc_process->has_error_key = pthread_key_create(&ohbfc_process->error_key, free) == 0;
}

static struct error *last_error(void) {
  return ohbfc_process->has_error_key ? pthread_getspecific(ohbfc_process->error_key) : NULL;
}

void ohbfc_set_error(const char *message, int error_number) {
  struct error *old = last_error();
  if (!ohbfc_process->has_error_key) return;
  struct error *error = malloc(sizeof *error + strlen(message) + 1);
  if (error) {
    error->number = error_number;
    strcpy(error->message, message);
  }
  free(pthread_setspecific(ohbfc_process->error_key, error) == 0 ? old : error);
}

const char *ohbf_last_error(void) {
  const struct error *error = last_error();
  return error ? error->message : "";
}

int ohbf_last_errno(void) {
  const struct error *error = last_error();
  return error ? error->number : 0;
}

void *ohbfc_slot_pages(void) { return ohbfc_process->slot_pages; }
