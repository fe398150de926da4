#!/bin/sh
# scripts/no-network.sh COMMAND...: runs it in a network namespace that has only loopback, so that a test may name a
# vendor's real host. The command is root there, and may add addresses to `lo` to play other hosts.
set -eu

if [ $# -eq 0 ]; then
  echo "usage: $0 COMMAND..." >&2
  exit 2
fi

# This machine's own proxy cannot be reached from inside.
unset HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy
PATH=$PATH:/usr/sbin:/sbin
exec unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' no-network "$@"
