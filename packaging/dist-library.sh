#!/bin/sh
# Builds the library once for a target, and packs it as an archive and, beside that, as a wheel.
# `make dist` runs it through cross.sh.
#
# usage: dist-library.sh ARCHIVE
set -eu

python=build/python/package/bin/python
built=build/cross/$GOOS-$GOARCH/library
rm -rf "$built"

# The stable ABI is the same on both CPUs, so this machine's Python headers serve. Debian's look
# for one of theirs in a folder that is named for the CPU.
build_extension() {
  host=$("$python" -c 'import sysconfig; print(sysconfig.get_config_var("MULTIARCH"))')
  mkdir "$built/include"
  for cpu in x86_64 aarch64; do ln -s "/usr/include/$host" "$built/include/$cpu-linux-gnu"; done
  sh bindings/python/native/build.sh "$python" include "$built/_native.abi3.so" \
    -s -idirafter "$built/include"
}

case $GOOS in
linux) shared=$built/libohbf.so static=$built/libohbf.a ;;
darwin) shared=$built/libohbf.dylib static= ;;
windows) shared=$built/ohbf.dll static= ;;
esac
sh capi/build.sh shared "$shared"
if [ "$GOOS" = linux ]; then
  sh capi/build.sh static "$static"
  build_extension
fi
sh packaging/notices.sh ./capi >"$built/NOTICES.txt"

OHBF_WHEEL_FILES=$PWD/$built "$python" -m build --wheel --no-isolation --outdir "${1%/*}" bindings/python
sh packaging/archive.sh "$1" "$built/NOTICES.txt" library "$shared" "$static"
