"""Columns of values, as NumPy and pandas take them."""

import html
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_ROWS_SHOWN = 10


class Table(dict[str, NDArray[Any]]):
    """Arrays of one length, by name. `pandas.DataFrame(table)` takes it as it is."""

    def rows(self) -> Iterator[dict[str, Any]]:
        """Each row as a dict of plain Python values."""
        for cells in zip(*(column.tolist() for column in self.values()), strict=True):
            yield dict(zip(self, cells, strict=True))

    def _repr_html_(self) -> str:
        def line(tag: str, cells: Iterable[object]) -> str:
            texts = (f"{cell:.6g}" if isinstance(cell, float) else str(cell) for cell in cells)
            return f"<tr>{''.join(f'<{tag}>{html.escape(text)}</{tag}>' for text in texts)}</tr>"

        head = Table({name: column[:_ROWS_SHOWN] for name, column in self.items()})
        body = "".join(line("td", row.values()) for row in head.rows())
        count = len(next(iter(self.values()), ()))
        return f"<table>{line('th', self)}{body}</table><p>{count} rows, {len(self)} columns</p>"


def table_of_columns(columns: Mapping[str, Sequence[Any]]) -> Table:
    return Table({name: _column(cells) for name, cells in columns.items()})


def table_of_rows(rows: Sequence[Mapping[str, Any]]) -> Table:
    names = dict.fromkeys(name for row in rows for name in row)
    return table_of_columns({name: [row.get(name) for row in rows] for name in names})


def _column(cells: Sequence[Any]) -> NDArray[Any]:
    """A gap among numbers is NaN, unless that would round an integer."""
    kinds = set(map(type, cells))
    widest = max((abs(cell) for cell in cells if type(cell) is int), default=0)
    if kinds == {bool}:
        return np.array(cells, dtype=bool)
    if kinds == {int} and widest < 2**63:
        return np.array(cells, dtype=np.int64)
    if kinds - {type(None)} and kinds <= {int, float, type(None)} and widest <= 2**53:
        return np.array(cells, dtype=np.float64)
    return np.fromiter(cells, dtype=object, count=len(cells))


def unpacked(count: int, layout: Any, packed: NDArray[np.uint8]) -> NDArray[Any]:
    """A view of the engine's packed rows. See PackedRow, in native/columns.hpp."""
    if layout is None:
        return np.ones(count, dtype=bool)
    return np.ndarray((count,), _dtype(layout), buffer=packed)


def _dtype(layout: Any) -> np.dtype[Any]:
    if isinstance(layout, dict):
        return np.dtype([(name, _dtype(field)) for name, field in layout.items()])
    if isinstance(layout, list):
        return np.dtype((_dtype(layout[0]), (layout[1],)))
    dtype: np.dtype[Any] = np.dtype(layout)
    return dtype
