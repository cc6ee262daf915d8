"""Each way in which Corrie leaves its checkout: installed, as a .deb, and through FetchContent."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"

# A fetched Corrie is built in a folder under the program's. To ccache, which goes by relative
# paths, it is the same as the checkout's only if the compiler is run from that folder.
COMPILE_FROM = """#!/usr/bin/env bash
for word; do
  [[ $last == -o || $last == -MF ]] && word=$(realpath -m "$word")
  words+=("$word") && last=$word
done
cd {} && exec ccache "${{words[@]}}"
"""


def run(*command, **options):
    words = [str(word) for word in command]
    result = subprocess.run(words, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def configure(source, build, *options):
    options = ("-DCMAKE_CXX_COMPILER_LAUNCHER=ccache", *options)
    run("cmake", "-GNinja", "-S", source, "-B", build, "-DCMAKE_BUILD_TYPE=Release", *options)


def check_program(prefix, folder):
    program = prefix / "bin/corrie"
    command = ["run", "demo:valley", "--ticks", "2", "--picture", "valley.png", "--json"]
    assert json.loads(run(program, *command, cwd=folder, env={}))["tick"] == 2
    assert (folder / "valley.png").read_bytes().startswith(b"\x89PNG")
    assert str(ROOT) not in run("readelf", "--dynamic", program)


def check_example(build):
    assert run(build / "first_world", cwd=build).startswith("The lake is 2 m deep.")


@pytest.fixture
def example(tmp_path):
    return shutil.copytree(ROOT / "examples/first_world", tmp_path / "example")


def test_an_install_works_even_after_it_is_moved(tmp_path, example):
    run("cmake", "--install", BUILD, "--prefix", tmp_path / "first place")
    prefix = (tmp_path / "first place").rename(tmp_path / "prefix")
    check_program(prefix, tmp_path)
    configure(example, tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path / "build")
    check_example(tmp_path / "build")


def test_public_headers_include_only_each_other_and_the_standard_library():
    headers = list((ROOT / "include/corrie").rglob("*.hpp"))
    assert headers
    for header in headers:
        for name in re.findall(r"^#include (\S+)", header.read_text(), re.MULTILINE):
            assert re.fullmatch(r'<[a-z_]+>|"corrie/[\w/]+\.hpp"', name), header


def test_the_deb_runs_and_depends_on_each_library_that_it_loads(tmp_path):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (deb,) = tmp_path.glob("corrie_*.deb")
    run("dpkg-deb", "--extract", deb, tmp_path / "root")
    check_program(tmp_path / "root/usr", tmp_path)
    assert list(tmp_path.glob("root/usr/lib/**/corrie-config.cmake"))

    depends = run("dpkg-deb", "--field", deb, "Depends")
    packages = [entry.split()[0] for entry in depends.split(",")]
    assert not [name for name in packages if name.endswith("-dev")]
    provided = {Path(file).name for file in run("dpkg", "--listfiles", *packages).splitlines()}
    headers = run("readelf", "--dynamic", tmp_path / "root/usr/bin/corrie")
    needed = set(re.findall(r"Shared library: \[(.+)\]", headers))
    assert "libtbb.so.12" in needed
    assert needed <= provided


@pytest.fixture
def repository(tmp_path):
    """The working tree as it stands, committed to a repository of its own."""
    skipped = shutil.ignore_patterns(".git", ".cache", "build", "build-*", "out")
    folder = shutil.copytree(ROOT, tmp_path / "corrie", ignore=skipped)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", "--all")
    run(*git, "commit", "--no-gpg-sign", "--message=Snapshot")
    return folder


def build_like_the_checkout(source, *targets):
    """In source/build, every relative path is as in the checkout, so ccache has the objects."""
    environment = os.environ | {"CCACHE_BASEDIR": str(source)}
    run("cmake", "--build", source / "build", "--target", *targets, env=environment)


def test_fetch_content_builds_the_library_from_a_git_url(tmp_path, example, repository):
    url = f"-DCORRIE_GIT_URL={repository.as_uri()}"
    configure(example, tmp_path / "fetch", url)
    clone = tmp_path / "fetch/_deps/corrie-src"
    launcher = tmp_path / "launcher"
    launcher.write_text(COMPILE_FROM.format(shlex.quote(str(clone / "corrie-build"))))
    launcher.chmod(0o755)
    (clone / "corrie-build").mkdir()
    places = (f"-DFETCHCONTENT_SOURCE_DIR_CORRIE={clone}", f"-DFETCHCONTENT_BASE_DIR={clone}")
    configure(example, clone / "build", url, *places, f"-DCMAKE_CXX_COMPILER_LAUNCHER={launcher}")
    build_like_the_checkout(clone, "all")
    check_example(clone / "build")


def test_the_simulation_builds_without_file_formats(repository):
    shutil.rmtree(repository / "src/formats")
    configure(repository, repository / "build", "-DCORRIE_FORMATS=OFF")
    build_like_the_checkout(repository, "corrie")
    libraries = run("readelf", "--dynamic", repository / "build/libcorrie.so")
    assert "libtbb" in libraries
    assert not re.search("tiff|png|toml", libraries)


def test_a_folder_cannot_include_one_that_it_does_not_use(repository):
    header = "world/realm.hpp"
    assert (ROOT / "src" / header).exists()
    with (repository / "src/core/ledger.cpp").open("a") as source:
        source.write(f'#include "{header}"\n')
    configure(repository, repository / "build", "-DCORRIE_FORMATS=OFF")
    with pytest.raises(AssertionError, match=f"{header}: No such file"):
        build_like_the_checkout(repository, "corrie_core")
