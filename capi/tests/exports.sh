#!/bin/sh
# Fails unless a shared library has the right SONAME, and exports exactly what a header declares.
#
# usage: exports.sh LIBRARY HEADER
set -eu

declared=$(sed -n '/^static\|^typedef/d; s/^[a-z].*[ *]\(ohbf_[a-z0-9_]*\)(.*/\1/p' "$2" | sort)
exported=$(nm -D --defined-only "$1" | awk '{ print $3 }' | sort)
if [ -z "$declared" ] || [ "$declared" != "$exported" ]; then
  echo "$1 and $2 differ in:" >&2
  printf '%s\n' "$declared" "$exported" | sort | uniq -u >&2
  exit 1
fi
if ! readelf -d "$1" | grep -q 'SONAME.*\[libohbf\.so\.0\]'; then
  echo "$1 lacks the SONAME libohbf.so.0" >&2
  exit 1
fi
