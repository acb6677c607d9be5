/* Key formats and windows. The Go tests compare them with a model. */
#include "support.h"

#define TEXT(text) text, sizeof text - 1

static ohbf_filter *with_format(const char *name, uint32_t kind) {
  ohbf_options options = OHBF_OPTIONS_INIT;
  options.layout = OHBF_LAYOUT_BLOCKED;
  options.kind = kind;
  OK(ohbf_parse_key_format(name, &options.key_format, &options.window));
  return new_filter(1000, 1e-6, &options);
}

TEST(texts_format_is_saved_and_checked) {
  ohbf_filter *f = with_format("words:13", 0), *other = with_format("dna:13", 0), *loaded;
  ohbf_details details = OHBF_DETAILS_INIT;
  ohbf_options options = OHBF_OPTIONS_INIT;
  OK(ohbf_save(f, "words.ohbf"));
  OK(ohbf_inspect("words.ohbf", NULL, &details, NULL, 0));
  CHECK(details.key_format == OHBF_KEY_FORMAT_WORDS && details.window == 13);
  FAILS(ohbf_union(f, other), OHBF_ERR_MISMATCH, "dna:13");
  options.key_format = OHBF_KEY_FORMAT_TEXT;
  FAILS(ohbf_load("words.ohbf", &options, &loaded), OHBF_ERR_MISMATCH, "words:13");
  options.window = 5;
  FAILS(ohbf_new(10, 0.01, &options, &loaded), OHBF_ERR_INVALID_ARGUMENT, "takes no length");
  options.key_format = OHBF_KEY_FORMAT_DNA;
  options.window = 256 + 31;
  FAILS(ohbf_new(10, 0.01, &options, &loaded), OHBF_ERR_INVALID_ARGUMENT, "from 1 to 64");
  options.key_format = 256 + OHBF_KEY_FORMAT_DNA;
  FAILS(ohbf_new(10, 0.01, &options, &loaded), OHBF_ERR_INVALID_ARGUMENT, "unknown key format");
  FAILS(ohbf_parse_key_format("base64", &options.key_format, &options.window),
        OHBF_ERR_INVALID_ARGUMENT, "base64");
  OK(ohbf_free(f));
  OK(ohbf_free(other));
}

TEST(texts_and_raw_keys_agree) {
  ohbf_filter *lower = with_format("lower", 0), *hex = with_format("hex", 0),
              *number = with_format("int", 0);
  OK(ohbf_add(lower, TEXT(" Ann@Example.COM")));
  OK(ohbf_add(hex, TEXT("MD5 (a) = 0CC175B9C0F1B6A831C399E269772661")));
  OK(ohbf_add(number, TEXT("-12")));
  for (int i = 0; i < 3; i++) { /* later calls may take a shorter way */
    CHECK(ohbf_contains(lower, TEXT("ANN@example.com")) == 1);
    CHECK(ohbf_contains(hex, TEXT("0cc175b9c0f1b6a831c399e269772661  a")) == 1);
    CHECK(ohbf_contains(hex, TEXT("\x0c\xc1\x75\xb9\xc0\xf1\xb6\xa8\x31\xc3\x99\xe2\x69\x77&a")) ==
          1);
    CHECK(ohbf_contains(number, TEXT("-012")) == 1 && ohbf_contains(number, TEXT("12")) == 0);
    CHECK(ohbf_contains(number, TEXT("\xf4\xff\xff\xff\xff\xff\xff\xff")) == 1);
    CHECK(ohbf_contains_u64(number, (uint64_t)-12) == 1);
  }
  bool out[2];
  OK(ohbf_add(lower, TEXT("-12")));
  OK(ohbf_contains_each((const ohbf_filter *[]){lower, number}, 2, TEXT("-12 "), out));
  CHECK(out[0] && out[1]);
  OK(ohbf_free(lower));
  OK(ohbf_free(hex));
  OK(ohbf_free(number));
}

TEST(texts_that_are_no_keys_change_nothing) {
  ohbf_filter *hex = with_format("hex", 0), *number = with_format("int", 0);
  FAILS(ohbf_contains(hex, TEXT("abc")), OHBF_ERR_INVALID_ARGUMENT, "odd number");
  FAILS(ohbf_add(hex, TEXT("0cc175b9c0f1b6a831c399e26977266x")), OHBF_ERR_INVALID_ARGUMENT,
        "not hex digits");
  FAILS(ohbf_add(number, TEXT("123456.0")), OHBF_ERR_INVALID_ARGUMENT, "floating-point");

  enum { LINES = 70000 }; /* more than are made into keys at a time */
  static char lines[2 * LINES];
  for (size_t i = 0; i < sizeof lines; i++) lines[i] = "7\n"[i % 2];
  lines[sizeof lines - 2] = 'x';
  ohbf_keys keys = ohbf_keys_separated(lines, sizeof lines - 1, '\n', LINES);
  FAILS(ohbf_add_many(number, &keys), OHBF_ERR_INVALID_ARGUMENT, "\"x\" is not an integer");
  CHECK(len_of(hex) == 0 && len_of(number) == 0);

  static bool out[LINES];
  lines[sizeof lines - 2] = '8';
  OK(ohbf_test_and_add_many(number, &keys, out));
  CHECK(!out[0] && out[1] && out[LINES - 2] && !out[LINES - 1] && len_of(number) == 2);
  OK(ohbf_free(hex));
  OK(ohbf_free(number));
}

TEST(texts_can_be_marked_as_text_or_binary) {
  ohbf_filter *f = with_format("hex", 0);
  ohbf_keys keys = ohbf_keys_fixed("12", 2, 1);
  keys.kind |= OHBF_KEYS_AS_BINARY;
  OK(ohbf_add_many(f, &keys));
  CHECK(ohbf_contains(f, TEXT("3132")) == 1 && ohbf_contains(f, TEXT("12")) == 0);

  const ohbf_keys dictionary = ohbf_keys_fixed("sixteen letters!", 16, 1);
  OK(ohbf_add_many(f, &dictionary)); /* which may be an MD5 digest */
  keys = ohbf_keys_indexed(&dictionary, (uint32_t[]){0}, 1);
  keys.kind |= OHBF_KEYS_AS_TEXT;
  FAILS(ohbf_add_many(f, &keys), OHBF_ERR_INVALID_ARGUMENT, "not hex digits");
  keys.kind |= OHBF_KEYS_AS_BINARY;
  FAILS(ohbf_add_many(f, &keys), OHBF_ERR_INVALID_ARGUMENT, "unknown kind");
  OK(ohbf_free(f));
}

TEST(texts_overlap_in_every_kind_of_batch) {
  ohbf_filter *f = with_format("dna:3", 0);
  uint64_t present[2], total[2];
  OK(ohbf_add(f, TEXT("AACG")));
  OK(ohbf_overlap(f, TEXT("cg\ntttNac"), present, total));
  CHECK(present[0] == 2 && total[0] == 3);

  const ohbf_slice slices[] = {{"CGTTT", 5}, {"GGGG", 4}};
  const uint32_t indices[] = {0, 1};
  struct {
    uint32_t len;
    char text[12];
  } views[] = {{5, "CGTTT"}, {4, "GGGG"}};
  const ohbf_keys viewed = ohbf_keys_views(views, NULL, 0, 2);
  const ohbf_keys columns[] = {ohbf_keys_separated(NULL, 0, 0, 0), ohbf_keys_fixed("ACGT", 2, 2),
                               viewed};
  const ohbf_keys batches[] = {
      ohbf_keys_slices(slices, 2),
      ohbf_keys_fixed("CGTTTGGGGN", 5, 2),
      ohbf_keys_padded("CGTTTGGGG", 5, 2),
      ohbf_keys_separated(TEXT("CGTTT,GGGG"), ',', 2),
      ohbf_keys_packed32(TEXT("CGTTTGGGG"), (uint32_t[]){0, 5, 9}, 2),
      viewed,
      ohbf_keys_indexed(&viewed, indices, 2),
      ohbf_keys_rows(columns + 1, 2, 2),
  };
  for (size_t i = 0; i < COUNT(batches); i++) {
    bool out[2] = {false, true};
    memset(present, 0xff, sizeof present);
    memset(total, 0xff, sizeof total);
    OK(ohbf_overlap_many(f, &batches[i], present, total));
    CHECK(present[0] == 2 && total[0] == 3 && present[1] == 0 && total[1] == 2);
    OK(ohbf_contains_many_at(f, &batches[i], 0.6, out));
    CHECK(out[0] && !out[1]);
    OK(ohbf_contains_many(f, &batches[i], out));
    CHECK(!out[0] && !out[1]);
  }
  OK(ohbf_overlap_many(f, &columns[0], NULL, NULL));
  FAILS(ohbf_overlap_many(f, &viewed, present, NULL), OHBF_ERR_INVALID_ARGUMENT, "total is NULL");
  OK(ohbf_free(f));
}

TEST(texts_near_copies_are_found_in_order) {
  ohbf_filter *f = with_format("words:2", OHBF_KIND_COUNTING);
  const ohbf_keys texts = ohbf_keys_separated(TEXT("a b c d e|A, b c d x|--|a b y z"), '|', 4);
  bool out[4];
  FAILS(ohbf_test_and_add_many_at(f, &texts, 4e-6, out), OHBF_ERR_INVALID_ARGUMENT, "chance");
  FAILS(ohbf_contains_at(f, TEXT("a b"), NAN), OHBF_ERR_INVALID_ARGUMENT, "threshold");
  OK(ohbf_test_and_add_many_at(f, &texts, 0.75, out));
  CHECK(!out[0] && out[1] && !out[2] && !out[3] && len_of(f) == 7);
  CHECK(ohbf_contains_at(f, TEXT("c d x"), 0.5) == 1 && ohbf_contains(f, TEXT("c d x")) == 0);
  OK(ohbf_test_and_add_at(f, TEXT("c d x"), 0.6, out));
  CHECK(!out[0] && ohbf_contains(f, TEXT("d x")) == 1);
  OK(ohbf_remove(f, TEXT("C D X"), out));
  CHECK(out[0] && ohbf_contains(f, TEXT("d x")) == 0 && ohbf_contains(f, TEXT("c d")) == 1);
  OK(ohbf_free(f));
}
