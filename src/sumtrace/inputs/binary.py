"""xlsx and Parquet, whose readers are extras."""

import warnings
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from sumtrace.errors import InputError, missing_extra
from sumtrace.inputs.base import Reading, Record
from sumtrace.inputs.tables import LOOKED_AT, NumberedRow, find_header, no_header, table_records
from sumtrace.inputs.unpacking import check_unpacked_size, choose_member


def xlsx_records(stream: IO[bytes], name: str, reading: Reading) -> Iterator[Record]:
    try:
        import openpyxl
    except ImportError:
        raise missing_extra(f"{name} is an xlsx workbook. Reading it", "xlsx") from None
    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        heads = {sheet.title: list(islice(_sheet_rows(sheet), LOOKED_AT)) for sheet in book.worksheets}
        headers = {title: found for title, rows in heads.items() if (found := find_header(rows, reading, True))}
        if not headers:
            raise no_header(name, next(iter(heads.values()), []))
        title = choose_member(list(headers), reading.member, name, "sheet")
        width = max(len(cells) for _, cells in heads[title])
        # A sheet leaves out the empty cells at the end of a row.
        rows = ((number, [*cells, *[None] * (width - len(cells))]) for number, cells in _sheet_rows(book[title]))
        yield from table_records(rows, headers[title][1], f"{name}, sheet {title!r}", "row")
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its XML and zip readers raise
        raise InputError(f"{name} is a damaged workbook ({error}). Save it again, as xlsx or CSV.") from None


def _sheet_rows(sheet: Any) -> Iterator[NumberedRow]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()
    for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
        yield number, [unescape(cell) if isinstance(cell, str) else cell for cell in cells]


def parquet_records(stream: IO[bytes], name: str) -> Iterator[Record]:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise missing_extra(f"{name} is a Parquet file. Reading it", "parquet") from None
    try:
        file = pyarrow.parquet.ParquetFile(stream)
        unpacked = sum(file.metadata.row_group(group).total_byte_size for group in range(file.num_row_groups))
        check_unpacked_size(name, unpacked, stream.seek(0, 2))
        rows = (row for batch in file.iter_batches(256, use_threads=False) for row in batch.to_pylist())
        yield from (Record(row, name, "row", number) for number, row in enumerate(rows, 1))
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"{name} is a damaged or cut-off Parquet file ({error}). Copy it again.") from None
