"""Runs clang-tidy on every C++ source, or on those named, and remembers which ones passed.

A source is checked again only when it, a header that it includes, its flags, the set of checks or
clang-tidy itself has changed. Where the checkout lies makes no difference.
"""

import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build-lint"
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "corrie" / "tidy"
TIDY = "clang-tidy-16"


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def compile_commands() -> dict[Path, str]:
    """The build's own, and those of the examples, which see only the public headers."""
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    commands = {Path(entry["file"]): entry["command"] for entry in entries}
    for example in ROOT.glob("examples/*/*.cpp"):
        words = ["/usr/bin/c++", "-std=c++20", "-Wall", f"-I{ROOT}/include", "-c", str(example)]
        commands[example] = shlex.join(words)
    return {
        source: line
        for source, line in commands.items()
        if not source.is_relative_to(BUILD) or source.parent.name == "Unity"
    }


def compiled_as(name: str, commands: dict[Path, str]) -> Path:
    """The file itself, or the batch that it is compiled in."""
    file = Path(name).resolve()
    batches = (source for source in commands if source.is_relative_to(BUILD))
    return next((batch for batch in batches if f'"{file}"' in batch.read_text()), file)


def included_files(database: Path) -> dict[Path, list[str]]:
    rules = output_of("clang-scan-deps-16", f"-compilation-database={database}")
    lists = (shlex.split(rule)[1:] for rule in rules.replace("\\\n", " ").splitlines())
    return {Path(files[0]): files for files in lists}


@functools.cache
def digest(file: str) -> bytes:
    return hashlib.sha256(Path(file).read_bytes().replace(bytes(ROOT), b"")).digest()


def check(source: Path, database: Path, receipt: Path) -> bool:
    if receipt.exists():
        return True
    checks = f"--config-file={ROOT}/.clang-tidy"
    command = [TIDY, "--quiet", checks, f"-p={database.parent}", str(source)]
    result = subprocess.run(command, check=False, capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout, result.stderr, sep="", end="", flush=True)
        return False
    receipt.touch()
    return True


def main(names: list[str]) -> int:
    commands = compile_commands()
    sources = sorted({compiled_as(name, commands) for name in names} or commands)
    if strays := [str(source) for source in sources if source not in commands]:
        sys.exit(f"not compiled by the build: {', '.join(strays)}")
    PASSED.mkdir(parents=True, exist_ok=True)
    setup = output_of(TIDY, "--version").splitlines()[0] + (ROOT / ".clang-tidy").read_text()

    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder) / "compile_commands.json"
        entries = [
            {"directory": str(BUILD), "file": str(s), "command": commands[s]} for s in sources
        ]
        database.write_text(json.dumps(entries))
        includes = included_files(database)

        def receipt(source: Path) -> Path:
            settings = (setup + commands[source].replace(str(ROOT), "")).encode()
            contents = b"".join(map(digest, includes[source]))
            return PASSED / hashlib.sha256(settings + contents).hexdigest()

        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            passed = sum(pool.map(lambda source: check(source, database, receipt(source)), sources))

    print(f"clang-tidy: {passed} of {len(sources)} sources are clean")
    return 0 if passed == len(sources) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
