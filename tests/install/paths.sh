#!/bin/sh
# Builds and runs programs, through make and through cargo, in a copy of the checkout whose path
# has a comma and a space. bindings/python/tests/install.sh does the same through pip.
set -eu

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset LD_LIBRARY_PATH OHBF_LIB_DIR CARGO_TARGET_DIR

mkdir "$work/one, two"
git ls-files -z --cached --others --exclude-standard |
  tar -c --null --ignore-failed-read -T - | tar -x -C "$work/one, two"
cd "$work/one, two"

$MAKE -s build/ctest/c-shared
build/ctest/c-shared vectors

# The compiler's setting may have a space too, as "ccache gcc" does.
CC='env cc' $MAKE -s static

"$CARGO" new -q --vcs none app
cp bindings/rust/tests/install/app.rs app/src/main.rs
echo 'ohbf = { path = "../bindings/rust" }' >>app/Cargo.toml
"$CARGO" run -q --manifest-path app/Cargo.toml

echo "test-install-paths: ok"
