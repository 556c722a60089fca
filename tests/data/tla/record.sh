#!/bin/sh
# Records what TLC prints for each spec, for the tests that run without Java.
# Usage: record.sh FOLDER, with a spinctl on PATH whose daemon has the TLC version to record.
set -eu
specs=$(dirname "$0")/specs
exported=$(mktemp -d)
trap 'rm -rf "$exported"' EXIT

mkdir -p "$1"
for config in "$specs"/*.cfg; do
    name=$(basename "$config" .cfg)
    spinctl run "$specs/$name.tla" >/dev/null || true
    spinctl export last "$exported/$name" >/dev/null
    # Leaves out the command line, this machine's folders, and Java's stack frames.
    sed -e 1d -e 's|file:/[^!]*/\([^/!]*\)!|file:/\1!|g' -e '/^	at /d' \
        "$exported/$name/$name/check/log.txt" >"$1/$name.txt"
done
