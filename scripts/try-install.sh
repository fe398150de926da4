#!/usr/bin/env bash
# try-install.sh BIN_DIR [--web] [--window]: runs the demo with installed executables, away from the checkout.
# The flags name the inspectors that the install should have.
set -euo pipefail

bin=$(cd "$1" && pwd)
flags=" ${*:2} "
work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; wait; cd /; rm -rf "$work"' EXIT
cd "$work"
export XDG_CONFIG_HOME=$work/config XDG_DATA_HOME=$work/data XDG_CACHE_HOME=$work/cache

# An empty PATH proves that the world needs no Node, nor any other program.
firedrill() { PATH='' "$bin/firedrill" "$@" --root demo; }

fetch() { curl --fail --silent --show-error --noproxy '*' "$@"; }

eventually() {
  for _ in $(seq 120); do
    "$@" >/dev/null 2>&1 && return
    sleep 0.5
  done
  echo "error: still failing after a minute: $*" >&2
  "$@"
}

mailbox_answers() {
  firedrill world call mail threads.get --input '{"id": "t_double_charge"}' --json | grep 'Charged twice'
}

serve() {
  rm -f ready.json
  PATH='' "$bin/firedrill" serve --root demo --actor agent --no-open --json "$@" >ready.json &
  eventually grep '"ready"' ready.json
  eventually mailbox_answers
}

stop() { kill $! && { wait $! || true; }; }

firedrill init --template support-desk >/dev/null
serve
app=$(grep -oE 'http://127\.0\.0\.1:[0-9]+/[^"#]*#' ready.json | sed -n '1s/#$//p')
fetch "$app" | grep -i '<html' >/dev/null
stop
echo "The demo is served, with its apps."

if [[ $flags = *" --web "* ]]; then
  serve --web
  link=$(sed -n 's/.*"inspectorUrl":"\([^"]*\)".*/\1/p' ready.json)
  origin=${link%%/#*}
  script=$(fetch "$origin/" | grep -oE 'assets/[^"]+\.js' | sed -n 1p)
  fetch --output /dev/null "$origin/$script"
  fetch --header "Authorization: Bearer ${link##*#token=}" --header 'Content-Type: application/json' --data '{}' \
    "$origin/api/launch" | grep '"worldInstanceId"' >/dev/null
  stop
  echo "The web inspector is served, and knows the world."
fi

if [[ $flags = *" --window "* ]]; then
  "$bin/firedrill-desktop" --root demo --actor agent &
  eventually xdotool search --name Firedrill
  eventually mailbox_answers
  echo "The demo runs in the window."
fi
