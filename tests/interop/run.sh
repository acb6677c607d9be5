#!/bin/sh
# Each language reads the files that every language writes. `make test-interop`
# builds the five programs, which all take these commands:
#
#   write FILE LAYOUT HASH SEED KIND   saves a filter for 2000 keys at 1%, after adding the
#                                      integers 0 to 999 and then "clé-0" to "clé-999"
#   load|open FILE COPY                fails if a key is missing, and saves the filter again
#
# A counting filter has had the key "gone" added and removed. An expiring one has a ttl of an
# hour, and a manual clock at 1,700,000,000 seconds. A growing one starts at 1000 keys.
set -eu

languages='go c cpp python rust'
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

run() {
  program=$1
  shift
  case $program in
  python) "$PYTHON" tests/interop/python/files.py "$@" ;;
  rust) build/interop/rust/debug/files "$@" ;;
  *) "build/interop/$program" "$@" ;;
  esac
}

fail() {
  echo "interop: $1" >&2
  exit 1
}

for kind in plain counting expiring growing; do
  shapes='partitioned-blake2b blocked-xxh3'
  [ $kind != plain ] || shapes="$shapes partitioned-xxh3 blocked-blake2b"
  for shape in $shapes; do
    layout=${shape%-*} hash=${shape#*-}
    for writer in $languages; do
      name=$kind-$shape-from-$writer
      file=$work/$name
      # The seed fills all 64 bits, so it survives neither a double nor a signed integer.
      run "$writer" write "$file" $layout $hash 18364758544493064721 $kind || fail "cannot write $name"
      cmp "$file" "$work/$kind-$shape-from-go"
      for reader in $languages; do
        for command in load open; do
          run "$reader" $command "$file" "$file-$command-$reader" || fail "$reader cannot $command $name"
          cmp "$file" "$file-$command-$reader"
        done
      done
    done
  done
done

[ "$(for file in "$work"/*-from-go; do cksum <"$file"; done | sort -u | wc -l)" -eq 10 ] ||
  fail "the ten filters are not all different"
echo "interop: $(ls "$work" | wc -l) files agree"
