#!/bin/sh
# Builds the C library. The Makefile, the Python build and the Rust build all
# come through here, so the flags exist once.
#
# usage: build.sh shared|static OUTPUT
set -eu

kind=$1
case $2 in
/*) output=$2 ;;
*) output=$PWD/$2 ;;
esac
go=${GO:-go}

if ! command -v "$go" >/dev/null 2>&1; then
  echo "ohbf: building the library needs Go 1.26 or later, and '$go' is not on PATH." >&2
  echo "ohbf: install it from https://go.dev/dl/" >&2
  exit 1
fi

cd "$(dirname "$0")"
export CGO_ENABLED=1 GOWORK=off
case $kind-$(uname -s) in
static-*) set -- -buildmode=c-archive -tags=ohbf_static ;;
shared-Linux)
  set -- -buildmode=c-shared \
    "-ldflags=-w -extldflags '-Wl,-soname,libohbf.so.0 \"-Wl,--version-script=$PWD/exports.map\"'"
  ;;
*) set -- -buildmode=c-shared -ldflags=-w ;;
esac

# Go writes a header of its own beside the output, so build apart and move.
mkdir -p "$(dirname "$output")"
work=$(mktemp -d "$output.XXXXXX")
trap 'rm -rf "$work"' EXIT
"$go" build -trimpath -buildvcs=false "$@" -o "$work/${output##*/}" .
if [ "$kind-$(uname -s)" = static-Linux ]; then
  # Start the runtime before the host's constructors: one that called it first would hang.
  objcopy=${OBJCOPY:-$($("$go" env CC) -print-prog-name=objcopy)}
  "$objcopy" --rename-section .init_array=.init_array.00102 "$work/${output##*/}"
fi
mv "$work/${output##*/}" "$output"
