# shellcheck shell=bash
# ./dev run [ARGUMENT...]: the arguments go to firedrill-desktop or, with no display, to `firedrill serve`.

has_display() {
  [ "$(uname)" != Linux ] || [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]
}

if has_display; then
  need_system xdg-open
  need_executables debug
else
  say "There is no display, so the demo's inspector is served to a browser"
  # Without Node the world is served all the same, and `serve` says what is missing.
  if [ -z "${FIREDRILL_BIN_DIR:-}" ] && node_is_at_least 20.19.0; then need_inspector; fi
  need_headless_executable
fi

# The demo is yours to edit. Delete the folder to get a new one.
demo=$PWD/.firedrill/demo
[ -f "$demo/firedrill.json" ] || "$FIREDRILL_BIN_DIR/firedrill" init --template support-desk --root "$demo"

if has_display; then
  say "Opening $demo"
  exec "$FIREDRILL_BIN_DIR/firedrill-desktop" --root "$demo" --actor agent "$@"
fi

say "Running the demo's drill"
# A drill that fails is a verdict, and no reason not to serve.
"$FIREDRILL_BIN_DIR/firedrill" run double-charge --root "$demo" || true

say "Serving $demo"
case " $* " in
  *" --actor"*) ;;
  *) set -- --actor agent "$@" ;;
esac
exec "$FIREDRILL_BIN_DIR/firedrill" serve --root "$demo" "$@"
