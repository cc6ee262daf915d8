"""A reader's machine: Corrie installed from build/, its wheel, and files to try it on."""

import functools
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pages import PAGES, ROOT
from reader import USUAL_PORT, Reader, is_function_body

HERE = Path(__file__).parent

FUNCTION_BODIES = """\
#include <corrie/corrie.hpp>

#include <iostream>

int main(int, char** arguments) {{
const std::string wanted_block = arguments[1], server_port = arguments[2];
{}
return 2;
}}
"""


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", ROOT / "build", "--prefix", folder)
    return folder


@pytest.fixture(scope="session")
def program(prefix):
    return prefix / "bin/corrie"


@pytest.fixture(scope="session")
def environment(prefix, program, tmp_path_factory):
    stand_in = tmp_path_factory.mktemp("bin") / "corrie"
    words = shlex.join([sys.executable, "-S", str(HERE / "shorten.py"), str(program)])
    stand_in.write_text(f'#!/bin/sh\nexec {words} "$@"\n')
    stand_in.chmod(0o755)
    libraries = str(next(prefix.rglob("libcorrie.so")).parent)
    inherited = {key: value for key, value in os.environ.items() if key != "CORRIE_TOKEN"}
    return inherited | {
        "PATH": f"{stand_in.parent}:{Path(sys.executable).parent}:{os.environ['PATH']}",
        "CMAKE_PREFIX_PATH": str(prefix),
        "CPATH": str(prefix / "include"),
        "LIBRARY_PATH": libraries,
        "LD_LIBRARY_PATH": libraries,
        "no_proxy": "localhost,127.0.0.1",
    }


@pytest.fixture(scope="session")
def samples(program, environment, tmp_path_factory):
    """What a page may take its reader to have: parts of the checkout, and small files."""
    folder = tmp_path_factory.mktemp("samples")
    shutil.copytree(ROOT / "examples", folder / "examples", ignore=shutil.ignore_patterns("build"))
    shutil.copytree(ROOT / "tests/store", folder / "tests/store")
    (folder / "build").mkdir()
    (folder / "build/bin").symlink_to(environment["PATH"].split(":")[0])
    shutil.copy(HERE / "arm.urdf", folder)
    land = ["ground=hills.tif", "ground=valley.tif", "ground=alps.png", "depth=cover.tif"]
    run(program, "export", "demo:valley", *land, "--set", "world.size=[48, 64, 32]", cwd=folder)
    models = [f"model={name}" for name in ("house.vox", "duck.glb", "guard.glb")]
    run(program, "export", "examples/scenes/u_bend.toml", *models, cwd=folder)
    return folder


@pytest.fixture(scope="session")
def function_bodies(environment, tmp_path_factory):
    """Compiles all the C++ blocks into one program, when a page first needs it."""

    def case_of(block):
        name, line = block.place.split(":")
        body = block.text.replace(f':{USUAL_PORT}"', ':" + server_port')
        head = f'if (wanted_block == "{block.place}") {{\n#line {int(line) + 1} "{name}"\n'
        return f"{head}{body}return 0;\n}}\n"

    @functools.cache
    def compiled():
        folder = tmp_path_factory.mktemp("cpp")
        blocks = [it for page in PAGES.values() for it in page.blocks if is_function_body(it)]
        (folder / "blocks.cpp").write_text(FUNCTION_BODIES.format("".join(map(case_of, blocks))))
        command = ["g++", "-std=c++20", "blocks.cpp", "-lcorrie", "-o", "blocks"]
        result = subprocess.run(
            command, capture_output=True, text=True, cwd=folder, env=environment
        )
        return folder / "blocks", result

    def program():
        path, result = compiled()
        assert result.returncode == 0, result.stderr
        return path

    return program


@pytest.fixture
def reader(program, samples, environment, function_bodies, tmp_path):
    folder = shutil.copytree(samples, tmp_path / "reader", symlinks=True)
    return Reader(program, folder, environment, function_bodies)
