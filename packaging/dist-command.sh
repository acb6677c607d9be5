#!/bin/sh
# Builds the command for a target, such as windows-arm64, and packs it. `make dist` runs it.
#
# usage: dist-command.sh TARGET ARCHIVE
set -eu

go=${GO:-go}
export GOOS="${1%-*}" GOARCH="${1#*-}" CGO_ENABLED=0
built=build/cross/$1/command
program=$built/ohbf$("$go" env GOEXE)

"$go" build -trimpath -buildvcs=false -ldflags=-w -o "$program" ./cmd/ohbf
sh packaging/notices.sh ./cmd/ohbf >"$built/NOTICES.txt"
sh packaging/archive.sh "$2" "$built/NOTICES.txt" command "$program"
