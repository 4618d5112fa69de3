"""Find the table in a file: its header, its rows, and where each row came from."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import numpy as np

from hitmiss._native.lazy import pd
from hitmiss.core._types import Flags, Ints
from hitmiss.datasets._table.options import Request, check_cells, find, folded, listed, option, tidy

_TOP = 200  # rows in which to look for the header
_SEPARATORS = "\t;|,"  # a comma comes last, since it may be a decimal mark


@dataclass(frozen=True)
class Sheet:
    """Columns of numbers, or of tidy text with "" for an empty cell."""

    names: list[str]
    columns: list[np.ndarray]
    rows: Ints  # as the user's editor numbers them
    unit: str = "row"
    separator: str | None = None
    nominal: set[str] = field(default_factory=set)  # columns that the file declares categorical

    def place(self, row: Any) -> str:
        return f"{self.unit} {self.rows[row]}"

    def take(self, rows: Flags) -> "Sheet":
        return replace(self, columns=[c[rows] for c in self.columns], rows=self.rows[rows])


def as_text(cells: Any) -> np.ndarray:
    """Cells as a spreadsheet would show them."""
    cells = np.asarray(cells, dtype=object)
    if pd.api.types.infer_dtype(cells, skipna=False) != "string":
        cells = np.array([_shown(cell) for cell in cells], dtype=object)
    joined = "".join(cells)
    if joined.isascii() and joined.isprintable() and " " not in joined:  # nothing to tidy
        return cells
    codes, distinct = pd.factorize(cells)
    return np.array([tidy(cell) for cell in distinct], dtype=object)[codes]


def _shown(cell: Any) -> str:
    if cell is None or cell is pd.NA or cell != cell:
        return ""
    if isinstance(cell, bytes):
        return cell.decode("utf-8", "backslashreplace")
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _typed(cells: Any) -> np.ndarray:
    """Numbers that the file stores as numbers need no guess at a decimal mark."""
    filled = [cell for cell in cells if cell is not None and cell != ""]
    if filled and all(type(cell) in (int, float) for cell in filled):
        return np.array([np.nan if cell in (None, "") else cell for cell in cells])
    return as_text(cells)


@contextmanager
def _parsing(format: str) -> Iterator[None]:
    """Parsers fail on a damaged file in too many ways to list."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    except (ImportError, MemoryError):
        raise
    except Exception as error:
        try:
            cause = str(error)
        except (TypeError, ValueError):  # the ARFF parser formats its message late, with %
            cause = f"{type(error).__name__} at line {getattr(error, 'line', '?')}"
        raise ValueError(f"it cannot be read as {format}: {tidy(cause)}") from None


def delimited(text: str, request: Request) -> Sheet:
    if text.lstrip().startswith(('{"', "[{", "[\n", "{\n", "<?xml", "<!DOCTYPE", "<html")):
        raise ValueError("it holds JSON or markup, not a table; save it as CSV")
    limit = csv.field_size_limit(2**31 - 1)
    try:
        declared = re.match(r'"?sep=(.)"?[ ,;\t]*(?=\n)', text, re.IGNORECASE)
        text = text[declared.end() :] if declared else text
        separator = request.separator or (declared[1] if declared else _separator(text, request))
        # Blank out what is not data, keeping the line numbers.
        text = re.sub(r"(?m)^```\w*$", "", text) if "```" in text else text
        if separator == " ":
            text = re.sub(r"(?m)^ | $", "", re.sub(r"[ \t]+", " ", text))
        elif '" ' in text:
            text = re.sub(rf'" +(?={re.escape(separator)}|\n|\Z)', '"', text)
        quoting, lines, lengths = _records(text, separator)
    finally:
        csv.field_size_limit(limit)
    check_cells(len(lines), int(lengths.max()))
    with _parsing("CSV"):
        # The first line gives pandas the width, which a title above the header would not.
        grid = pd.read_csv(
            io.BytesIO(f"{separator.join(['0'] * int(lengths.max()))}\n{text}".encode()),
            sep=separator,
            header=None,
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            quoting=quoting,
        ).to_numpy()[1:]
    lines, lengths = lines[: len(grid)], lengths[: len(grid)]
    cells = np.column_stack([as_text(column) for column in grid.T])
    top = _header_row(cells, lines, "line", request)
    body = _body(cells, top, request)
    body &= [
        n > 1 or not first.startswith("#") for n, first in zip(lengths, cells[:, 0], strict=True)
    ]
    if body.any():
        model = int(np.argmax(body)) if top is None else top
        _check_lengths(cells, lengths, lines, body, model, separator)
    if separator != ",":
        request.notes.append(f"separator {separator!r}")
    names = _names(cells, top)
    return Sheet(names, list(cells[body].T), lines[body], "line", separator)


def _reader(text: str, separator: str, **options: Any) -> Any:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, **options)


def _separator(text: str, request: Request) -> str:
    def merit(separator: str) -> tuple[bool, float]:
        rows = [row for row in islice(_reader(text[: 2**22], separator), _TOP) if any(row)]
        split = [row for row in rows if len(row) > 1]
        widths = Counter(map(len, split))
        share = max(widths.values(), default=0) / max(len(rows), 1)
        named = request.header != 0 and any(_names_label(row, request) for row in split[:30])
        return named, share

    merits = {separator: merit(separator) for separator in _SEPARATORS}
    best = max(merits, key=merits.__getitem__)
    if merits[best] < (False, 0.5) and merit(" ")[1] > 0.8:
        return " "
    return best if merits[best][1] else ","


def _records(text: str, separator: str) -> tuple[Any, Ints, Ints]:
    """Each record's first line and number of fields. pandas would pad short ones silently."""
    problem = ""
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONE)[: 2 if separator == "\t" else 1]:
        reader = _reader(text, separator, quoting=quoting, strict=True)
        lines, lengths = [1], []
        try:
            for record in reader:
                lengths.append(max(1, len(record)))
                lines.append(reader.line_num + 1)
        except csv.Error as error:  # many TSV files give quotation marks no meaning
            problem = f"line {lines[-1]} opens a quotation that is not closed properly ({error})"
        else:
            return quoting, np.array(lines[:-1]), np.array(lengths)
    raise ValueError(f'{problem}; inside a quoted cell, write a quotation mark as ""')


def _check_lengths(
    cells: np.ndarray, lengths: Ints, lines: Ints, body: Flags, model: int, separator: str
) -> None:
    width = np.flatnonzero(cells[model] != "")[-1] + 1
    spilt = (cells[:, lengths[model] :] != "").any(axis=1)
    # A separator that ends every line must not hide one row's extra field.
    spilt |= (cells[:, width:] != "").any(axis=1) & (lengths > lengths[model])
    for row in np.flatnonzero(body & (spilt | (lengths < width)))[:1]:
        fields = "1 field" if lengths[row] == 1 else f"{lengths[row]} fields"
        raise ValueError(
            f"line {lines[row]} has {fields}, but line {lines[model]} has "
            f"{lengths[model]}. Repair the line (a cell that holds {separator!r} needs quotation "
            f"marks), or correct {option('separator', separator)} or "
            f"{option('header', int(lines[model]))}"
        )


def _names_label(row: Sequence[str], request: Request) -> bool:
    wanted = folded(request.label or "")
    return bool(wanted) and wanted in folded(" ".join(row)) and wanted in map(folded, row)


def _header_row(cells: np.ndarray, rows: Ints, unit: str, request: Request) -> int | None:
    if request.header == 0:
        return None
    filled = (cells != "").sum(axis=1)
    if request.header is not None:
        for top in np.flatnonzero((rows == request.header) & (filled > 0)):
            return int(top)
        raise ValueError(f"the header cannot be {unit} {request.header}, which holds nothing")
    if not filled.any():
        raise ValueError("it is empty")
    usual = np.median(filled[filled > 0])
    full = np.flatnonzero((filled >= min(usual, max(2, 0.75 * usual))) & (filled > 0))[:30]
    named = [row for row in np.flatnonzero(filled)[:_TOP] if _names_label(cells[row], request)]
    top = next((row for row in named if row in full), named[0] if named else full[0])
    numbers = sum(bool(re.fullmatch(r"[-+]?[\d.,]+", cell)) for cell in cells[top])
    # A "name" that turns up again in rows of data is one of the labels.
    recurs = any((cells[row] != cells[top]).any() for row in named if row > top)
    if numbers == filled[top] or (numbers > filled[top] / 2 and (recurs or not named)):
        raise ValueError(
            f"{unit} {rows[top]} looks like data, not column names. Say which: "
            f"{option('header', 0)} numbers the columns from 1, and "
            f"{option('header', int(rows[top]))} takes the {unit} as their names"
        )
    if filled[:top].any():
        request.notes.append(f"header in {unit} {rows[top]}")
    return int(top)


def _body(cells: np.ndarray, top: int | None, request: Request) -> Flags:
    body = np.asarray((cells != "").any(axis=1))
    if top is not None:
        body[: top + 1] = False
        repeats = body & (cells == cells[top]).all(axis=1)  # files joined end to end
        if repeats.any():
            request.notes.append(f"{repeats.sum():,} repeats of the header skipped")
        body &= ~repeats
    return body


def _names(cells: np.ndarray, top: int | None) -> list[str]:
    return [str(j + 1) for j in range(cells.shape[1])] if top is None else list(cells[top])


def excel(content: bytes, request: Request) -> Sheet:
    with _parsing("an Excel workbook"):
        book = pd.ExcelFile(io.BytesIO(content))

    def read(name: str, rows: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        with _parsing("an Excel workbook"):
            raw = book.parse(name, header=None, dtype=object, na_filter=False, nrows=rows)
        return raw.to_numpy(), as_text(raw.to_numpy().ravel()).reshape(raw.shape)

    with book:
        sheets = [str(name) for name in book.sheet_names]
        if request.sheet is not None:
            sheets = [sheets[find(request.sheet, sheets, "sheet")]]
        elif len(sheets) > 1:
            tops = {name: read(name, _TOP)[1] for name in sheets}
            sheets = [name for name in sheets if tops[name].size] or sheets[:1]
            labelled = [
                name
                for name in sheets
                if any(_names_label(row, request) and sum(row != "") > 1 for row in tops[name])
            ]
            sheets = labelled or sheets
            if len(sheets) > 1:
                raise ValueError(
                    f"the table could be on any of the sheets {listed(sheets)}; choose one, as "
                    f"in {option('sheet', sheets[0])}"
                )
            request.notes.append(f"sheet {sheets[0]!r}")
        raw, cells = read(sheets[0])
    rows = np.arange(1, len(cells) + 1)
    top = _header_row(cells, rows, "row", request)
    body = _body(cells, top, request)
    return Sheet(_names(cells, top), [_typed(column) for column in raw[body].T], rows[body])


def parquet(content: bytes, request: Request) -> Sheet:
    from pyarrow.parquet import read_metadata

    with _parsing("Parquet"):
        shape = read_metadata(io.BytesIO(content))
    check_cells(shape.num_rows, shape.num_columns)
    with _parsing("Parquet"):
        frame = pd.read_parquet(io.BytesIO(content))
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    names, columns, nominal = [tidy(str(name)) for name in frame], [], set()
    for name, (_, column) in zip(names, frame.items(), strict=True):
        if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iuf":
            columns.append(column.to_numpy())
        elif column.dtype == object and any(
            isinstance(c, np.ndarray | dict | list) for c in column
        ):
            if folded(name) not in map(folded, request.drop):
                raise ValueError(
                    f"column {name!r} holds lists or records; spread it over several columns, "
                    f"or leave it out with {option('drop', [name])}"
                )
            columns.append(np.full(len(frame), np.nan))
        else:
            columns.append(as_text(column.astype(object)))
            if column.dtype == "category":
                nominal.add(name)
    return Sheet(names, columns, np.arange(1, len(frame) + 1), nominal=nominal)


def arff(text: str, request: Request) -> Sheet:
    # SciPy's reader refuses strings, sparse rows and accents. This one reads OpenML's files.
    from sklearn.externals import _arff

    head, *rest = re.split(r"(?im)^(?=[ \t]*@data\b)", text, maxsplit=1)
    head = re.sub(r"(?m)^[ \t]+|[ \t]+$", "", head.replace("\t", " "))
    head = re.sub(r"""(?im)^(@attribute +('.*?'|".*?"|\S+) +)date\b.*$""", r"\1string", head)
    head = re.sub(r"(?im)^(@attribute +[^\s'\"{]+)\{", r"\1 {", head)
    # The parser would cut the fraction from a value in a column declared whole.
    head = re.sub(r"(?im)^(@attribute .* )integer$", r"\1real", head)
    check_cells(text.count("\n") - head.count("\n"), head.lower().count("@attribute"))
    with _parsing("ARFF"):
        parsed = _arff.loads(head + "".join(rest))
    names = [tidy(name) for name, _ in parsed["attributes"]]
    nominal = {tidy(name) for name, kind in parsed["attributes"] if isinstance(kind, list)}
    cells = np.array(parsed["data"], dtype=object).reshape(-1, len(names))
    if request.label is None:
        request.label = names[-1]
    rows = np.arange(1, len(cells) + 1)
    return Sheet(names, [_typed(column) for column in cells.T], rows, "data row", nominal=nominal)
