"""Measures a release build beside its peers, and prints Markdown. docs/performance.md gives the method."""

import argparse
import os
import platform
from pathlib import Path

from . import (
    compare,
    data,
    directory,
    explore,
    forks,
    github,
    kills,
    planted,
    proxy,
    queries,
    recording,
    reports,
    retail,
    retail_openenv,
    tables,
)
from .load import CONNECTIONS
from .measures import Settings

# Each of these prints a table of its own.
OWN_TABLES = {
    "scale": tables.scale,
    "proxy": proxy.proxy,
    "recording": recording.recording,
    "fork": forks.fork,
    "worlds": forks.worlds,
    "spread": forks.spread,
    "pages": queries.pages,
    "search": queries.search,
    "reports": reports.reports,
    "compare": compare.compare,
    "explore": explore.explore,
    "planted": planted.planted,
    "kills": kills.kills,
    "github": github.github,
    "data": data.data,
    "directory": directory.directory,
    "episode-start": retail.needs_retail("episode-start", retail.episode_start),
    "episode-memory": retail.needs_retail("episode-memory", retail.episode_memory),
    "openenv": retail.needs_retail("openenv", retail_openenv.openenv),
}
NAMES = [*tables.ROWS, *OWN_TABLES]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(NAMES)} (default: all)")
    parser.add_argument("--ours", action="store_true", help="leave the peers out")
    parser.add_argument("--seconds", type=int, default=4, help="length of each load (default: 4)")
    parser.add_argument("--rounds", type=int, default=3, help="turns of ours and the peer in a row (default: 3)")
    parser.add_argument("--repeats", type=int, default=5, help="starts and resets to take the median of (default: 5)")
    parser.add_argument("--trials", type=int, default=100, help="trials of the drill (default: 100)")
    parser.add_argument("--calls", type=int, default=1_000_000, help="journal length for `scale` (default: 1000000)")
    parser.add_argument(
        "--shrink", type=int, default=1, metavar="N", help="divide the sizes of the rows from `recording` on by N"
    )
    parser.add_argument(
        "--descriptions", type=Path, metavar="ARCHIVE", help="a tar archive with openapi/github.json, for `github`"
    )
    parser.add_argument(
        "--retail",
        type=Path,
        metavar="DATA",
        help="the folder that examples/retail needs, or a tar archive with it as retail/, for the last three rows",
    )
    options = parser.parse_intermixed_args()
    names = options.rows or NAMES
    if unknown := [name for name in names if name not in NAMES]:
        parser.error(f"no row is named {unknown[0]!r}. Choose from: {', '.join(NAMES)}")
    others = ("rows", "ours", "descriptions", "retail")
    numbers = {name: value for name, value in vars(options).items() if name not in others}
    if min(numbers.values()) < 1:
        parser.error("every number must be at least 1")
    if options.descriptions and not options.descriptions.is_file():
        parser.error(f"{options.descriptions} is not a file")
    if options.retail and not options.retail.exists():
        parser.error(f"{options.retail} does not exist")

    settings = Settings(
        **numbers, descriptions=options.descriptions, retail=options.retail, with_peers=not options.ours
    )
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}; {CONNECTIONS} connections for {settings.seconds} s in each of {settings.rounds} rounds.")
    compared = [name for name in names if name in tables.ROWS]
    chosen = [tables.comparison(compared, settings)] if compared else []
    chosen += [OWN_TABLES[name](settings) for name in names if name in OWN_TABLES]
    for table in chosen:
        print()
        for line in table:
            print(line, flush=True)


main()
