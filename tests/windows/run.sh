#!/bin/sh
# Runs the tests for Windows under Wine, in a prefix of their own. `make test-windows` builds them.
#
# usage: cross.sh windows-amd64 run.sh BUILD_FOLDER [c] [go]
set -eu

built=$PWD/$1
shift
if ! command -v wine >/dev/null; then
  echo "ohbf: the tests for Windows need Wine; on Debian, install wine and wine64." >&2
  exit 1
fi

export WINEPREFIX="$built/prefix" WINEDEBUG=-all LC_ALL=C.UTF-8
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
mkdir -p "$WINEPREFIX"
trap 'wineserver --kill || true' EXIT # that of this prefix only
trap 'exit 1' INT TERM
wineserver --persistent || true # it fails if a run that was killed has left one
wineboot --init >"$built/wineboot.log" 2>&1
system32=$WINEPREFIX/drive_c/windows/system32
[ -e "$system32/bcryptprimitives.dll" ] || cp "$built/bcryptprimitives.dll" "$system32"

test_c() {
  sh capi/tests/exports.sh "$built/ohbf.dll" include/ohbf.h
  wine "$built/unload.exe"
  wine "$built/c-shared.exe"
  OHBF_KERNEL=portable wine "$built/c-shared.exe" vectors
}

# Wine 8 lacks the newer of Go's two ways to delete a file, and does not say so as Windows does. Every
# t.TempDir would fail to clean up, so a file is laid over Go's own to choose the older way.
test_go() {
  go=${GO:-go}
  echo 'package windows; func init() { TestDeleteatFallback = true }' >"$built/delete.go.txt"
  printf '{"Replace": {"%s": "%s"}}' "$("$go" env GOROOT)/src/internal/syscall/windows/wine.go" \
    "$built/delete.go.txt" >"$built/overlay.json"
  "$go" test -count=1 -short -trimpath -vet=off -overlay "$built/overlay.json" -exec wine \
    ./capi ./cmd/... ./fastmod/... ./internal/... ./ohbf/...
}

for part; do "test_$part"; done
