#!/usr/bin/env bash
# pack-npm.sh EXECUTABLE FOLDER: writes the npm package of the SDK with that executable, and prints the file's path.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
platform=$(node --print process.platform)
cpu=$(node --print process.arch)

npm pack "$(dirname "$0")/../../sdk/typescript" --loglevel warn --pack-destination "$work" >&2
tar --extract --file "$work"/*.tgz -C "$work"
mkdir "$work/package/bin"
install "$1" "$work/package/bin/firedrill"

# The command is the executable itself, so no wrapper stands between it and its signals, stdio or exit code.
fields=(bin.firedrill=bin/firedrill "files[]=bin" "os[]=$platform" "cpu[]=$cpu")
if getconf GNU_LIBC_VERSION >/dev/null 2>&1; then fields+=("libc[]=glibc"); fi
packed=$(cd "$work/package" && npm pkg set "${fields[@]}" && npm pkg delete scripts && npm pack --loglevel warn)

package=$2/${packed%.tgz}-$platform-$cpu.tgz
mv "$work/package/$packed" "$package"
echo "$package"
