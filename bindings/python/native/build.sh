#!/bin/sh
# Builds the extension for one Python. The Makefile and the wheel's build both come through here.
#
# usage: build.sh PYTHON FOLDER_OF_OHBF_H OUTPUT [COMPILER_FLAG...]
set -eu

python_headers=$("$1" -c 'import sysconfig; print(sysconfig.get_path("include"))')
ohbf_headers=$2
output=$3
shift 3

# shellcheck disable=SC2086 # CC and the flags may be several words each.
exec ${CC:-cc} -std=gnu11 -O2 -shared -fPIC -fno-plt -fvisibility=hidden \
  -Werror=implicit-function-declaration ${CFLAGS:-} "$@" \
  -isystem "$python_headers" -I "$ohbf_headers" "$(dirname "$0")"/*.c -o "$output" ${LDFLAGS:-}
