#!/bin/sh
# Fails unless a shared library exports exactly what a header declares, and, unless it is a DLL,
# has the right SONAME.
#
# usage: exports.sh LIBRARY HEADER
set -eu

declared=$(sed -n '/^static\|^typedef/d; s/^[a-z].*[ *]\(ohbf_[a-z0-9_]*\)(.*/\1/p' "$2" | sort)
case $1 in
*.dll) exported=$(objdump -p "$1" | sed -n '/Name Pointer\] Table/,/^$/s/^.\[.* //p' | sort) ;;
*) exported=$(nm -D --defined-only "$1" | awk '{ print $3 }' | sort) ;;
esac
if [ -z "$declared" ] || [ "$declared" != "$exported" ]; then
  echo "$1 and $2 differ in:" >&2
  printf '%s\n' "$declared" "$exported" | sort | uniq -u >&2
  exit 1
fi
if [ "${1##*.}" != dll ] && ! readelf -d "$1" | grep -q 'SONAME.*\[libohbf\.so\.0\]'; then
  echo "$1 lacks the SONAME libohbf.so.0" >&2
  exit 1
fi
