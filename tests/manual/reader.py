"""Does what a page says, block by block, as docs/development.md describes."""

import itertools
import os
import re
import shlex
import subprocess
import sys

from hosting import Served
from pages import ROOT

USUAL_PORT = "7420"
MARKS = {"fails", "file", "config", "from", "unrun"}
TIMES = re.compile(r'(?<=after )[\d.]+(?= s)|(?<="seconds": )[\d.]+')


def shows(shown, printed):
    """Whether that is what was printed, but for times, the breaks of lines, and each `...`."""
    shown, printed = (" ".join(TIMES.sub("", text).split()) for text in (shown, printed))
    parts = (re.escape(part.strip()) for part in shown.split("..."))
    return re.fullmatch(".*".join(parts), printed) is not None


def quotes(text, source):
    remaining = iter(source.splitlines())
    wanted = (line.strip() for line in text.splitlines() if line.strip() not in ("", "// ..."))
    return all(any(line in other for other in remaining) for line in wanted)


def is_function_body(block):
    return block.language == "cpp" and not block.marks.keys() & {"file", "from"}


class Reader:
    def __init__(self, program, folder, environment, function_bodies):
        self.program = program
        self.folder = folder
        self.environment = environment
        self.function_bodies = function_bodies  # gives the program that holds the C++ blocks
        self.server = None

    def follow(self, page):
        self.exact = page.name == "docs/tutorial.md" or os.environ.get("CORRIE_MANUAL_FULL") == "1"
        self.python = [it for it in page.blocks if it.language == "python" and not it.marks]
        try:
            for block in page.blocks:
                printed = self.take(block)
                if block.output is not None:
                    assert printed is not None, f"{block.place}: it has an output, but was not run"
                    assert shows(block.output, printed), f"{block.place} prints:\n{printed}"
        finally:
            if self.server:
                self.server.kill()

    def take(self, block):
        """Returns what it printed, or None if it is not run here."""
        marks = block.marks
        assert marks.keys() <= MARKS, f"{block.place}: unknown marks in {marks}"
        if "unrun" in marks:
            assert marks["unrun"], f"{block.place}: say why it cannot be run"
        elif "from" in marks:
            source = (ROOT / marks["from"]).read_text()
            assert quotes(block.text, source), f"{block.place}: this is not in {marks['from']}"
        elif "file" in marks:
            with (self.folder / marks["file"]).open("a") as file:
                file.write(block.text + "\n")
        elif "config" in marks:
            (self.folder / "config.toml").write_text(block.text)
            self.serve(["demo:pyramid", "--paused", "--config", "config.toml"]).stop()
        else:
            return self.run(block)
        return None

    def run(self, block):
        match block.language:
            case "sh":
                return self.run_shell(block)
            case "toml" | "json":
                name = f"scene.{block.language}"
                (self.folder / name).write_text(block.text)
                return self.call(block, self.program, "run", name, "--ticks", "250")
            case "python" if block is self.python[-1]:
                code = "\n".join(it.text for it in self.python)
                (self.folder / "page.py").write_text(self.at_port(code))
                return self.call(block, sys.executable, "page.py")
            case "python":
                return None
            case "cpp":
                port = self.at_port(USUAL_PORT) if USUAL_PORT in block.text else ""
                return self.call(block, self.function_bodies(), block.place, port)
        raise AssertionError(f"{block.place}: nothing checks this block; see docs/development.md")

    def run_shell(self, block):
        printed = ""
        shorten = "" if self.exact or block.output is not None else "1"
        lines = block.text.splitlines()
        for serves, group in itertools.groupby(lines, lambda it: it.startswith("corrie serve ")):
            if not serves:
                script = self.at_port("\n".join(group))
                printed += self.call(
                    block, "bash", "-euo", "pipefail", "-c", script, SHORTEN=shorten
                )
                continue
            for line in group:
                if self.server:
                    self.server.stop()
                self.server = self.serve(shlex.split(line, comments=True)[2:])
        return printed

    def serve(self, arguments):
        return Served(self.program, arguments, cwd=self.folder, env=self.environment)

    def at_port(self, text):
        if USUAL_PORT not in text:
            return text
        assert self.server, f"the page has started no server for this:\n{text}"
        return text.replace(USUAL_PORT, str(self.server.port))

    def call(self, block, *command, **variables):
        options = {"cwd": self.folder, "env": self.environment | variables, "timeout": 600}
        result = subprocess.run(command, capture_output=True, text=True, **options)
        fails = "fails" in block.marks
        assert result.returncode == int(fails), f"{block.place}:\n{result.stdout}{result.stderr}"
        return result.stderr if fails else result.stdout
