#!/bin/sh
# Installs or removes the C and C++ library. `make install` runs it from the
# root of the checkout, with the variables below.
#
# usage: install.sh install|uninstall
set -eu

: "${VERSION:?}" "${PREFIX:?}" "${DESTDIR=}" "${LIBDIR:=$PREFIX/lib}" "${INCLUDEDIR:=$PREFIX/include}"
lib=$DESTDIR$LIBDIR
include=$DESTDIR$INCLUDEDIR
cmake=$lib/cmake/ohbf

if [ "$1" = uninstall ]; then
  rm -f "$include/ohbf.h" "$include/ohbf.hpp" "$lib/pkgconfig/ohbf.pc" \
    "$lib/libohbf.a" "$lib/libohbf.so" "$lib/libohbf.so.0" "$lib/libohbf.so.$VERSION"
  rm -rf "$cmake"
  for header in bindings/cpp/ohbf/*.hpp; do rm -f "$include/ohbf/${header##*/}"; done
  rmdir "$include/ohbf" 2>/dev/null || true # it stays if it holds someone else's files
  exit
fi

for path in "$PREFIX" "$LIBDIR" "$INCLUDEDIR"; do
  case $path in
  /*) ;;
  *)
    echo "ohbf: PREFIX, LIBDIR and INCLUDEDIR must be absolute paths, and '$path' is not." >&2
    exit 1
    ;;
  esac
done

umask 022
mkdir -p "$include/ohbf" "$lib/pkgconfig" "$cmake"
install -m 644 include/ohbf.h bindings/cpp/ohbf.hpp "$include"
install -m 644 bindings/cpp/ohbf/*.hpp "$include/ohbf"
install -m 644 build/libohbf.a "$lib"
install -m 755 build/libohbf.so "$lib/libohbf.so.$VERSION"
ln -sf "libohbf.so.$VERSION" "$lib/libohbf.so.0"
ln -sf libohbf.so.0 "$lib/libohbf.so"

{
  printf '%s=%s\n' prefix "$PREFIX" libdir "$LIBDIR" includedir "$INCLUDEDIR" version "$VERSION" |
    sed 's/[\\ #"'\'']/\\&/g'
  cat packaging/ohbf.pc.in
} >"$lib/pkgconfig/ohbf.pc"

{
  printf 'set(_ohbf_%s [==[%s]==])\n' libdir "$LIBDIR" includedir "$INCLUDEDIR"
  cat packaging/ohbf-config.cmake.in
} >"$cmake/ohbf-config.cmake"

{
  printf 'set(PACKAGE_VERSION %s)\n' "$VERSION"
  cat packaging/ohbf-config-version.cmake.in
} >"$cmake/ohbf-config-version.cmake"
