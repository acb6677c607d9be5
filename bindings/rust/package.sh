#!/bin/sh
# Packs the crate together with the Go modules that it needs, so that it builds with no network.
#
# usage: package.sh OUTPUT
set -eu

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"${CARGO:-cargo}" package -q --locked --no-verify --allow-dirty --target-dir "$work" \
  --manifest-path "$(dirname "$0")/Cargo.toml"
crate=$(basename "$work"/package/*.crate .crate)
tar -xf "$work/package/$crate.crate" -C "$work"
GOWORK=off "${GO:-go}" -C "$work/$crate/go" mod vendor
tar -czf "$1" -C "$work" "$crate"
