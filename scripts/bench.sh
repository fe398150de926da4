# shellcheck shell=bash
# ./dev bench [ROW...] [OPTION...], or ./dev bench inspector

if [ "${1:-}" = inspector ]; then
  need_system WebKitWebDriver Xvfb xauth
  need_npm_packages
  need_executables release
  exec node bench/inspector.mjs "${@:2}"
fi

case " $* " in
  *" --help "* | *" -h "*) exec python3 -m bench --help ;;
  *" --ours "*) ;;
  *)
    need_system venv
    need_node_22
    ;;
esac
case " $* " in
  *" --retail"[\ =]*)
    need_system go
    need_venv "$cache/openenv-venv" tests/integrations/openenv/requirements.txt
    ;;
esac
need_system wrk proxychains4
need_npm_packages
need_executables release
exec python3 -m bench "$@"
