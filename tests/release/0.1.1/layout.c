/* The numbers that a program built for release 0.1.1 has compiled into it, on a 64-bit system. */
#include "../0.1.0/layout.c"

CONSTANT(OHBF_ERR_WRONG_KIND, -12);
CONSTANT(OHBF_ERR_READ_ONLY, -13);
CONSTANT(OHBF_ERR_CANNOT_GROW, -14);

CONSTANT(OHBF_KIND_PLAIN, 1);
CONSTANT(OHBF_KIND_COUNTING, 2);
CONSTANT(OHBF_KIND_EXPIRING, 3);
CONSTANT(OHBF_KIND_GROWING, 4);

CONSTANT(OHBF_MANUAL_CLOCK, 4);
CONSTANT(OHBF_SHARED, 8);
CONSTANT(OHBF_READ_ONLY, 16);

CONSTANT(OHBF_MAX_METADATA, 65536);

CONSTANT(OHBF_KEYS_INSTANTS, 9);
CONSTANT(OHBF_KEYS_DATES, 10);
CONSTANT(OHBF_KEYS_DECIMALS, 11);
CONSTANT(OHBF_KEYS_VIEWS, 12);
CONSTANT(OHBF_KEYS_INDEXED, 13);
CONSTANT(OHBF_KEYS_ROWS, 14);

FIELD(ohbf_options, threads, 32, 8);
FIELD(ohbf_options, kind, 40, 4);
FIELD(ohbf_options, metadata_len, 44, 4);
FIELD(ohbf_options, ttl_ns, 48, 8);
FIELD(ohbf_options, metadata, 56, 8);

FIELD(ohbf_details, struct_size, 0, 4);
FIELD(ohbf_details, flags, 4, 4);
FIELD(ohbf_details, kind, 8, 4);
FIELD(ohbf_details, format, 12, 4);
FIELD(ohbf_details, capacity, 16, 8);
FIELD(ohbf_details, rate, 24, 8);
FIELD(ohbf_details, len, 32, 8);
FIELD(ohbf_details, ttl_ns, 40, 8);
FIELD(ohbf_details, clock_ns, 48, 8);
FIELD(ohbf_details, stages, 56, 4);
FIELD(ohbf_details, metadata_len, 60, 4);
