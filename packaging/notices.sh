#!/bin/sh
# Prints the licence of ohbf, then those of the Go runtime and of each module that a Go package
# takes in when it is built for GOOS and GOARCH. With cgo, it adds those of what zig links in.
#
# usage: notices.sh PACKAGE
set -eu
go=${GO:-go}

heading() { printf '\n======== %s\n\n' "$1"; }

# Prints the licences that lie in one folder.
#
# usage: licences TITLE FOLDER
licences() {
  for file in "$2"/LICEN[CS]E* "$2"/COPYING* "$2"/NOTICE* "$2"/PATENTS*; do
    [ -f "$file" ] || continue
    heading "$1: ${file##*/}"
    cat "$file"
  done
}

# The same for the top of a project, where there must be one.
project() {
  text=$(licences "$1" "$2")
  : "${text:?$1 has no licence file in $2}"
  printf '%s\n' "$text"
}

# usage: opening_comments TITLE C_FILE
opening_comments() {
  heading "$1"
  sed '/^#/,$d' "$2"
}

echo "This package holds ohbf and parts of the other works below, each under its own licence."
project ohbf .
project "Go $("$go" env GOVERSION), its runtime and standard library" "$("$go" env GOROOT)"

packages=$("$go" list -deps -f \
  '{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}} {{$.ImportPath}}{{end}}{{end}}' "$1")
echo "$packages" | cut -d' ' -f1,2 | sort -u | while read -r module version; do
  root=$("$go" list -m -f '{{.Dir}}' "$module")
  project "module $module $version" "$root"
  # A package, or a folder above it, may have a licence of its own.
  echo "$packages" | while read -r owner _ folder; do
    while [ "$owner" = "$module" ] && [ "$folder" != "$module" ]; do
      echo "$folder"
      folder=${folder%/*}
    done
  done | sort -u | while read -r folder; do
    licences "package $folder" "$root${folder#"$module"}"
  done
done

[ "$("$go" env CGO_ENABLED)" = 1 ] || exit 0
zig=build/zig/ziglang
project "Zig $("$zig/zig" version), its compiler runtime" "$zig"
case $("$go" env GOOS) in
linux)
  opening_comments "glibc, the few functions that are always linked statically" \
    "$zig/lib/libc/glibc/sysdeps/pthread/pthread_atfork.c"
  ;;
windows)
  project "MinGW-w64, its runtime" "$zig/lib/libc/mingw"
  opening_comments "MinGW-w64, its winpthreads" "$zig/lib/libc/include/any-windows-any/pthread.h"
  ;;
esac
