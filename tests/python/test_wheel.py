"""The wheel as a user has it, and the notebook."""

import ast
import importlib.metadata
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import corrie


def test_it_brings_every_library_but_those_that_any_system_has(command):
    files = [file.locate().resolve() for file in importlib.metadata.files("corrie")]
    binaries = [file for file in files if file.name == "corrie" or file.match("_native*.so")]
    listing = subprocess.run(["ldd", *binaries], capture_output=True, text=True).stdout
    loaded = {Path(path).resolve() for path in re.findall(r"=> (/\S+)", listing)}
    assert "not found" not in listing
    assert any(file.name.startswith("libopenvdb") for file in loaded)
    foreign = {file.name.partition(".")[0] for file in loaded - set(files)}
    assert foreign <= {"libc", "libm", "libgcc_s", "libstdc++", "libz", "libresolv"}
    assert command("--version").stdout == f"corrie {corrie.__version__}\n"


def test_its_stub_names_what_the_module_has():
    package = Path(corrie.__file__).parent
    assert (package / "py.typed").exists()

    def compare(block, real):
        parts = {getattr(part, "name", None) or part.target.id: part for part in block}
        public = {name for name in parts if not name.startswith("_")}
        assert public == {name for name in vars(real) if not name.startswith("_")}
        for name in public - {"Error"}:
            if isinstance(parts[name], ast.ClassDef):
                compare(parts[name].body, getattr(real, name))

    stub = ast.parse((package / "_native.pyi").read_text()).body
    compare(
        [part for part in stub if not isinstance(part, ast.Import | ast.ImportFrom)], corrie._native
    )


def test_the_notebook_runs(root):
    terrain = root.parent / "shared/data/terrain/potholes_predictor3.tif"
    if not terrain.exists():
        pytest.skip("shared/data is not beside the checkout")
    shutil.copy(terrain, "prairie_potholes.tif")
    cells = json.loads((root / "examples/python/where_rain_collects.ipynb").read_text())["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    Path("cells.py").write_text(code)
    subprocess.run([sys.executable, "cells.py"], check=True, timeout=300)
    assert Path("ponds.tif").exists()
