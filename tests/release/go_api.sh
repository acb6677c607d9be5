#!/bin/sh
# Fails if a Go program written against a release might not compile today. Run it
# from the root of the checkout.
#
# usage: go_api.sh RELEASE_FOLDER ABSOLUTE_PATH_OF_APIDIFF
set -eu

release=$1
apidiff=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for package in ohbf fastmod; do
  # One toolchain compiles both sides, so its format of export data does not matter.
  (cd "$release" && "$apidiff" -w "$work/released" "./$package")
  "$apidiff" -w "$work/today" "./$package"
  # apidiff succeeds whatever it finds, so its report decides. Version is meant to change.
  "$apidiff" -incompatible "$work/released" "$work/today" >"$work/report"
  if grep -v '^- Version: value changed' "$work/report" >&2; then
    echo "the changes above to package $package break programs written for ${release##*/}" >&2
    exit 1
  fi
done
