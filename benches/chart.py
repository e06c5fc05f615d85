#!/usr/bin/env python3
"""Prints as SVG the speeds in the tables of a page such as docs/performance.md."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import escape

COLUMNS = ("Speed vs cub", "Speed vs best")
WIDTH, LABELS, ROW, TOP, FULL_SCALE = 860, 330, 20, 44, 5.0
WIN, LOSS, INK = "#2a9d6f", "#d9822b", "#24292f"


def speeds(page: str) -> Iterator[tuple[str, float]]:
    """Each input and its size, which are a row's first two cells, with its speed."""
    column = None
    for line in page.splitlines():
        cells = [cell.strip() for cell in line.strip("|").split("|")]
        if not line.startswith("|"):
            column = None
        elif column is None:
            column = next((cells.index(name) for name in COLUMNS if name in cells), 0)
        elif column and cells[column][:1].isdigit():
            yield f"{cells[0]}: {cells[1]}", float(cells[column])


def across(speed: float) -> float:
    return LABELS + min(speed, FULL_SCALE) / FULL_SCALE * (WIDTH - LABELS - 50)


def chart(rows: list[tuple[str, float]]) -> Iterator[str]:
    height = TOP + ROW * len(rows) + 12
    yield f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}"'
    yield f'  font-family="sans-serif" font-size="12" fill="{INK}">'
    yield f'<rect width="{WIDTH}" height="{height}" fill="white"/>'
    yield '<text x="12" y="18" font-weight="bold">The fastest rival\'s time ÷ wgsort\'s</text>'
    for nth, (name, speed) in enumerate(rows):
        y, end, colour = TOP + ROW * nth, across(speed), WIN if speed >= 1 else LOSS
        yield f'<text x="{LABELS - 8}" y="{y + 12}" text-anchor="end">{escape(name)}</text>'
        yield f'<rect x="{LABELS}" y="{y}" width="{end - LABELS:.1f}" height="15" fill="{colour}"/>'
        yield f'<text x="{max(end, across(1)) + 5:.1f}" y="{y + 12}">{speed:.2f}</text>'
    yield f'<path d="M{across(1):.1f} {TOP - 6}V{height - 10}" stroke="{INK}"/>'
    yield f'<text x="{across(1):.1f}" y="{TOP - 10}" text-anchor="middle">level</text>'
    yield "</svg>"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    if not (rows := list(speeds(parser.parse_args().page.read_text(encoding="utf-8")))):
        parser.error("that page has no table of speeds")
    print("\n".join(chart(rows)))


if __name__ == "__main__":
    main()
