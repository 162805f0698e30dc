"""CSV in which users' text stays text when a spreadsheet opens it."""

import csv
from collections.abc import Iterable
from typing import TextIO

# Spreadsheets set up for East Asia also take the full-width signs.
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def write_csv(file: TextIO, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Open `file` with newline="". Pass numbers as numbers: the text "-3" would be guarded."""
    writer = csv.writer(file)
    writer.writerow(header)
    writer.writerows(map(_guarded, row) for row in rows)


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell
