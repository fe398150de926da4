#!/usr/bin/env bash
# try-package.sh pip|npm PACKAGE: installs a file or a git URL into an empty project, and tries the command, the web
# inspector and the SDK there.
set -euo pipefail

scripts=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'cd /; rm -rf "$work"' EXIT
cd "$work"
unset FIREDRILL_BIN FIREDRILL_BIN_DIR PYTHONPATH NODE_PATH

case $1 in
  pip)
    python3 -m venv env
    env/bin/pip install --disable-pip-version-check "$2"
    bin=$work/env/bin
    program=("$bin/python" -c '
from firedrill_desktop import create_local_world
with create_local_world("demo") as world:
    print(world.describe()["worldId"])')
    ;;
  npm)
    echo '{}' >package.json
    npm install --no-audit --no-fund "$2"
    bin=$work/node_modules/.bin
    program=("$(node --print process.execPath)" --input-type module --eval '
import { createLocalWorld } from "firedrill-desktop";
import "firedrill-desktop/playwright";
const world = await createLocalWorld({ root: "demo" });
console.log((await world.describe()).worldId);
await world.close();')
    ;;
  *) echo "usage: $0 pip|npm PACKAGE" >&2 && exit 2 ;;
esac

bash "$scripts/try-install.sh" "$bin" --web

"$bin/firedrill" init --template support-desk --root demo >/dev/null
# With an empty PATH, the SDK has only its own package to find the executable in.
PATH='' "${program[@]}" | grep -x support-desk >/dev/null
echo "The SDK opens a world."
