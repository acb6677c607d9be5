#!/bin/sh
# Each language reads the files that every language writes. `make test-interop`
# builds the five programs, which all take these commands:
#
#   write FILE LAYOUT HASH SEED   saves a filter for 2000 keys at 1%, which holds
#                                 the integers 0 to 999 and "clé-0" to "clé-999"
#   load|open FILE COPY           fails if a key is missing, and saves the filter again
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

for layout in partitioned blocked; do
  for hash in blake2b xxh3; do
    for writer in $languages; do
      name=$layout-$hash-from-$writer
      file=$work/$name
      # The seed fills all 64 bits, so it survives neither a double nor a signed integer.
      run "$writer" write "$file" $layout $hash 18364758544493064721 || fail "cannot write $name"
      cmp "$file" "$work/$layout-$hash-from-go"
      for reader in $languages; do
        for command in load open; do
          run "$reader" $command "$file" "$file-$command-$reader" || fail "$reader cannot $command $name"
          cmp "$file" "$file-$command-$reader"
        done
      done
    done
  done
done

[ "$(for file in "$work"/*-from-go; do cksum <"$file"; done | sort -u | wc -l)" -eq 4 ] ||
  fail "the four kinds of filter are not all different"
echo "interop: $(ls "$work" | wc -l) files agree"
