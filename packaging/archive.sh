#!/bin/sh
# Packs the library or the command as the tree that `make install` makes, to be unpacked anywhere.
#
# usage: archive.sh ARCHIVE NOTICES ARGUMENT_OF_INSTALL_SH...
set -eu

archive=$PWD/$1
notices=$2
shift 2
name=${archive##*/}
name=${name%.zip}
name=${name%.tar.gz}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
umask 022
unset BINDIR DATADIR LIBDIR INCLUDEDIR
DESTDIR=$work PREFIX=/$name sh packaging/install.sh "$@"
install -D -m 644 "$notices" "$work/$name/share/doc/${name%%-*}/NOTICES.txt"
if [ "$1" = library ]; then
  sed -i "s|=/$name|=\${pcfiledir}/../..|" "$work/$name/lib/pkgconfig/ohbf.pc"
fi

mkdir -p "${archive%/*}"
cd "$work"
case $archive in
*.zip) "${PYTHON:-python3}" -m zipfile --create "$archive" "$name" ;;
*) tar --create --gzip --sort=name --owner=0 --group=0 --numeric-owner --file "$archive" "$name" ;;
esac
