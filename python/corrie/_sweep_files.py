"""What a sweep writes: a journal as it goes, and its table at the end."""

import csv
import fcntl
import io
import json
import math
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from corrie._native import Error

Rows = Sequence[Mapping[str, Any]]


class Journal:
    """A line of JSON for each run that is done, beside the table that is to come."""

    def __init__(self, out: Path) -> None:
        if out.suffix.lower() not in (".csv", ".json"):
            raise Error(f"{out}: a sweep's table must end in .csv or .json")
        if out.is_dir():
            raise Error(f"{out}: cannot be written: it is a folder")
        self._out = out
        self._path = out.with_name(f"{out.name}.partial")
        try:
            self._file = self._path.open("a+b")
        except OSError as error:
            raise Error(f"{out}: cannot be written: {error.strerror}") from None
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self._file.close()
            raise Error(f"{out}: another sweep is writing it") from None

    def read(self) -> dict[str, dict[str, Any]]:
        """A line that was cut short is dropped."""
        rows = {}
        self._file.seek(0)
        line = b"\n"
        for line in self._file:
            try:
                key, row = json.loads(line)
                rows[key] = dict(row)
            except (ValueError, TypeError):
                continue
        if not line.endswith(b"\n"):
            self._file.write(b"\n")
        return rows

    def add(self, key: str, row: Mapping[str, Any]) -> None:
        self._file.write(json.dumps([key, row]).encode() + b"\n")
        self._file.flush()

    def finish(self, rows: Rows) -> None:
        """The table appears whole or not at all. If a run failed, the journal stays for a retry."""
        draft = self._out.with_name(f"{self._out.name}.new")
        text = as_csv(rows) if self._out.suffix.lower() == ".csv" else as_json(rows)
        try:
            with draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self._out)
        except OSError as error:
            draft.unlink(missing_ok=True)
            raise Error(f"{self._out}: cannot be written: {error.strerror}") from None
        if not any(row["error"] for row in rows):
            self._path.unlink()

    def close(self) -> None:
        self._file.close()


def as_json(rows: Rows) -> str:
    def finite(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: finite(member) for key, member in value.items()}
        if isinstance(value, list):
            return [finite(item) for item in value]
        return None if isinstance(value, float) and not math.isfinite(value) else value

    return json.dumps(finite(list(rows))) + "\n"


def as_csv(rows: Rows) -> str:
    """As `corrie query --csv`: text that a spreadsheet would run gets a quote before it."""

    def cell(value: Any) -> Any:
        if isinstance(value, str):
            return f"'{value}" if value.startswith(("=", "+", "-", "@", "\t", "\r")) else value
        return json.dumps(value) if isinstance(value, bool | list | dict) else value

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(cell, rows[0]))
    writer.writerows(map(cell, row.values()) for row in rows)
    return text.getvalue()
