"""The manual as data: its pages, and their fenced blocks, headings, tables and links."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^( *)(```+|~~~+)(.*)\n((?:.*\n)*?)\1\2$", re.MULTILINE)
HEADING = re.compile(r"^#+ (.+)$", re.MULTILINE)


@dataclass
class Block:
    place: str
    language: str
    marks: dict[str, str]  # the words after the language
    text: str
    output: str | None = None  # what the page says that it prints


class Page:
    def __init__(self, name, text):
        self.name = name
        self.path = ROOT / name
        self.prose = FENCE.sub("", text)
        self.blocks = []
        for fence in FENCE.finditer(text):
            line = text.count("\n", 0, fence.start()) + 1
            language, *words = shlex.split(fence[3]) or [""]
            marks = dict(word.partition("=")[::2] for word in words)
            if marks == {"output": ""} and self.blocks and self.blocks[-1].output is None:
                self.blocks[-1].output = fence[4]
            else:
                self.blocks.append(Block(f"{name}:{line}", language, marks, fence[4]))

        # The text under each heading, by the anchor that GitHub gives it.
        self.sections = {}
        parts = HEADING.split(self.prose)
        for heading, body in zip(parts[1::2], parts[2::2], strict=True):
            anchor = plain = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            repeats = 0
            while anchor in self.sections:
                repeats += 1
                anchor = f"{plain}-{repeats}"
            self.sections[anchor] = body

    def links(self):
        text = re.sub(r"`[^`\n]*`", "", self.prose)
        return re.findall(r"\]\(([^)]+)\)", text) + re.findall(r'(?:src|href)="([^"]+)"', text)

    def rows(self, anchor=None):
        """Those of the tables under one heading, or under all, as dicts by their column's title."""
        rows = []
        text = self.sections[anchor] if anchor else self.prose
        for table in re.findall(r"(?:^\|.*\n)+", text, re.MULTILINE):
            titles, _, *lines = (re.split(r"(?<!\\)\|", it)[1:-1] for it in table.splitlines())
            for cells in lines:
                assert len(cells) == len(titles), f"{self.name}: a ragged row: {cells}"
                rows.append({a.strip(): b.strip() for a, b in zip(titles, cells, strict=True)})
        return rows


def code_in(cell):
    return re.findall(r"`([^`]+)`", cell)


PAGES = {
    path.name: Page(str(path.relative_to(ROOT)), path.read_text())
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
}
