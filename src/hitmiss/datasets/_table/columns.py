"""Decide what each column holds: numbers, categories or free text."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hitmiss._native.lazy import pd
from hitmiss.core._rows import LARGEST_VALUE
from hitmiss.core._types import Flags, Floats
from hitmiss.datasets._table import values
from hitmiss.datasets._table.options import Request, listed, option, quoted
from hitmiss.datasets._table.sheets import Sheet, as_text

UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Japanese and Chinese, where a character counts as a word
_FEW = 20  # distinct values
_TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--")
_KEY_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid|key)$|^(id[\W_]|(index|idx|row|no\.?|#|unnamed.*)$))|[a-z]I[Dd]$"
)


@dataclass(frozen=True)
class Column:
    """``kind`` is numbers (NaN where missing), categories, text ("" where missing) or left out."""

    name: str
    kind: str
    values: np.ndarray
    detail: str = ""


class Cells:
    """One column, held as its distinct texts so that each is looked at once."""

    def __init__(self, name: str, cells: np.ndarray, request: Request) -> None:
        self.name = name
        self.stored = None if cells.dtype == object else cells
        if request.missing:
            absent = pd.Series(as_text(cells), dtype=object).isin(request.missing).to_numpy()
            cells = np.where(absent, "", as_text(cells))
            self.stored = None if self.stored is None else np.where(absent, np.nan, self.stored)
        self._cells = cells

    @cached_property
    def text(self) -> np.ndarray:
        return self._cells if self._cells.dtype == object else as_text(self._cells)

    @cached_property
    def known(self) -> tuple[np.ndarray, list[str]]:
        """Each row's position among the texts that say something, or -1; and those texts."""
        codes, distinct = pd.factorize(self.text)
        kept = ~values.unknown(distinct)
        return np.where(kept, np.cumsum(kept) - 1, -1)[codes], list(distinct[kept])

    @cached_property
    def bare(self) -> tuple[list[str], str]:
        return values.bare(self.known[1])

    @cached_property
    def readings(self) -> dict[str, Floats]:
        """The distinct texts as numbers, under each decimal mark."""
        return {mark: values.numbers(self.bare[0], mark) for mark in ".,"}

    @property
    def marks(self) -> str:
        """The decimal marks under which the most cells are numbers."""
        counts = {mark: np.count_nonzero(~np.isnan(r)) for mark, r in self.readings.items()}
        return "".join(mark for mark in counts if counts[mark] == max(counts.values()))

    def spread(self, distinct: Floats) -> Floats:
        return np.append(distinct, np.nan)[self.known[0]]


def read_columns(sheet: Sheet, kinds: Mapping[str, str], request: Request) -> list[Column]:
    """Every column, read as ``kinds`` says or else as it looks."""
    columns = [Cells(*pair, request) for pair in zip(sheet.names, sheet.columns, strict=True)]
    marks = {
        cells.marks
        for cells in columns
        if cells.stored is None
        and kinds.get(cells.name, "numbers") == "numbers"
        and len(cells.marks) == 1
        and np.isnan(cells.readings[cells.marks]).mean() < 0.5
    }
    if (request.decimal or "".join(marks)) == ",":
        request.notes.append("decimal comma")
    reader = _Reader(sheet, request, marks.pop() if len(marks) == 1 else None)
    return [reader.column(cells, kinds.get(cells.name)) for cells in columns]


@dataclass
class _Reader:
    sheet: Sheet
    request: Request
    mark: str | None  # the decimal mark that the file's unambiguous columns agree on

    def column(self, cells: Cells, kind: str | None) -> Column:
        name = cells.name
        if kind == "left out":
            return Column(name, kind, np.empty(0), "as asked")
        if kind in ("categories", "text"):
            return Column(name, kind, cells.text)
        if np.isnan(cells.stored).all() if cells.stored is not None else not cells.known[1]:
            if cells.stored is None and len(set(cells.text) - {""}) > 1:
                return Column(name, "categories", cells.text)
            return Column(name, "left out", np.empty(0), "empty")
        column = self._quantity(cells, forced=kind == "numbers") or self._words(cells)
        return column if kind else self._unless_identifier(column)

    def _quantity(self, cells: Cells, forced: bool) -> Column | None:
        if cells.stored is not None:
            return self._finite(cells, np.asarray(cells.stored, np.float64), "")
        distinct = cells.known[1]
        if all(cell.lower() in ("true", "false") for cell in distinct):
            truth = np.array([cell.lower() == "true" for cell in distinct], np.float64)
            return Column(cells.name, "numbers", cells.spread(truth), "true or false")
        if not forced and values.are_codes(distinct):
            return None
        if sum(map(values.looks_like_date, distinct[:100])) > len(distinct[:100]) / 2:
            read, detail = self._dates(cells), "dates, as days since 1970"
        else:
            read, detail = self._numbers(cells), cells.bare[1] and f"in {cells.bare[1]}"
        spread = cells.spread(read)
        bad = np.isnan(spread) & (cells.known[0] >= 0)
        if not bad.any():
            return self._finite(cells, spread, detail)
        if forced or _spoilt(read, bad, cells.known[0] >= 0):
            row = np.argmax(bad)
            what = "a date" if detail.startswith("dates") else "a number"
            raise ValueError(
                f"{self._where(cells, row)} is not {what}. Repair it, count it as missing with "
                f"{option('missing', [cells.text[row]])}, or read the column as categories with "
                f"{option('categorical', [cells.name])}"
            )
        return None

    def _numbers(self, cells: Cells) -> Floats:
        if mark := self.request.decimal:
            return cells.readings[mark]
        point, comma = cells.readings["."], cells.readings[","]
        differ = (point != comma) & ~np.isnan(point) & ~np.isnan(comma)
        if len(cells.marks) == 1 or not differ.any():
            return cells.readings[cells.marks[0]]
        first = int(np.argmax(differ))
        usual = "," if self.sheet.separator == ";" else "."
        if mark := self.mark or (usual if usual in cells.bare[0][first] else None):
            return cells.readings[mark]
        raise ValueError(
            f"{self._where(cells, np.argmax(cells.known[0] == first))} could be "
            f"{point[first]:g} or {comma[first]:g}. Name the decimal mark: "
            f"{option('decimal', '.')} or {option('decimal', ',')}"
        )

    def _dates(self, cells: Cells) -> Floats:
        distinct = cells.known[1]
        if self.request.dates:
            return values.days(distinct, self.request.dates == "day-first")
        first, second = values.days(distinct, True), values.days(distinct, False)
        failures = np.isnan(first).sum() - np.isnan(second).sum()
        differ = (first != second) & ~np.isnan(first)
        if failures or not differ.any():
            return second if failures > 0 else first
        raise ValueError(
            f"{self._where(cells, np.argmax(cells.known[0] == np.argmax(differ)))} could have its "
            f"day or its month first. Say which: {option('dates', 'day-first')} or "
            f"{option('dates', 'month-first')}"
        )

    def _finite(self, cells: Cells, numbers: Floats, detail: str) -> Column:
        for row in np.flatnonzero(np.abs(numbers) > LARGEST_VALUE)[:1]:
            raise ValueError(
                f"{self._where(cells, row)} is over the limit of {LARGEST_VALUE:g}. Repair it, or "
                f"count it as missing with {option('missing', [cells.text[row]])}"
            )
        return Column(cells.name, "numbers", numbers, detail)

    def _words(self, cells: Cells) -> Column:
        distinct, rows = cells.known[1], np.count_nonzero(cells.known[0] >= 0)
        words = np.mean([len(re.findall(rf"[{UNSPACED}]|\S+", c)) for c in distinct[:1000]])
        varied = len(distinct) > rows / 2
        if (words >= 3 and (varied or len(distinct) > 50)) or (
            words >= 2 and varied and rows > _FEW
        ):
            return Column(cells.name, "text", cells.text)
        if not (twins := near_twins(distinct)):
            return Column(cells.name, "categories", cells.text)
        self.request.warnings.append(
            f"in column {cells.name!r}, spellings such as {listed(next(iter(twins.items())))} are "
            f"read as one category. Keep them apart with {option('categorical', [cells.name])}"
        )
        merged = np.array([twins.get(cell, cell) for cell in cells.text], dtype=object)
        return Column(cells.name, "categories", merged)

    def _unless_identifier(self, column: Column) -> Column:
        name, rows = column.name, len(column.values)
        if column.kind == "text" or column.detail or rows < 5:
            return column
        if column.kind == "numbers" and (column.values != np.rint(column.values)).any():
            return column
        distinct, keyed = len(pd.unique(column.values)), _KEY_NAME.search(name)
        if distinct < (1 if column.kind == "numbers" else 0.95) * rows or (
            rows < _FEW and not keyed
        ):
            return column
        if column.kind == "numbers" and not keyed:
            if np.ptp(column.values) == rows - 1:
                self.request.warnings.append(
                    f"column {name!r} counts the rows, like an identifier. If it is one, "
                    f"leave it out with {option('drop', [name])}"
                )
            return column
        keep = option("numeric" if column.kind == "numbers" else "categorical", [name])
        self.request.warnings.append(
            f"column {name!r} looks like an identifier, so it is left out. Keep it with {keep}"
        )
        return Column(name, "left out", np.empty(0), "an identifier")

    def _where(self, cells: Cells, row: int | np.intp) -> str:
        return f"{self.sheet.place(row)}, column {cells.name!r}: {quoted(cells.text[row])}"


def _spoilt(read: Floats, bad: Flags, known: Flags) -> bool:
    """Whether these are numbers with a few slips, rather than codes such as 2, 3, 4, "5more"."""
    share, good = bad.sum() / known.sum(), read[~np.isnan(read)]
    if share > 0.5 or (share > 0.1 and len(read) - len(good) > _FEW):
        return False
    return bool(share <= 0.1 or bad.sum() == 1 or len(good) > _FEW or (good != np.rint(good)).any())


def near_twins(distinct: list[str]) -> dict[str, str]:
    """Each text that differs from an earlier one only in case or typography, and that one."""
    first: dict[str, str] = {}
    twins = {}
    for cell in distinct:
        key = unicodedata.normalize("NFKC", cell).translate(_TYPOGRAPHY).casefold().rstrip(".")
        if len(key) > 1 and first.setdefault(key, cell) != cell:  # one-letter codes use both cases
            twins[cell] = first[key]
    return twins
