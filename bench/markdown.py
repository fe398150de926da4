"""The lines and cells of a Markdown table."""

from collections.abc import Iterator


def line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def header(*titles: str) -> Iterator[str]:
    yield line(*titles)
    yield line("---", *["---:"] * (len(titles) - 1))


def figure(value: float, unit: str) -> str:
    return f"{value:,.{0 if value >= 100 else 1}f}{unit}"


def duration(seconds: float) -> str:
    return figure(seconds * 1e6, " µs") if seconds < 0.001 else figure(seconds * 1000, " ms")


def target(text: str, is_met: bool) -> str:
    return text if is_met else f"{text}, missed"
