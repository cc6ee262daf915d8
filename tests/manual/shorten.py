"""Stands for `corrie` on a reader's PATH: `shorten.py PROGRAM ARGUMENT...`.

With SHORTEN set, a long run or a large picture becomes a small one with the same options.
"""

import os
import sys

MOST = {"--ticks": 10, "--to": 10, "--frames": 2}


def shortened(words):
    for at, word in enumerate(words):
        if word in MOST:
            words[at + 1] = str(min(int(words[at + 1]), MOST[word]))
    lacking = {
        "run": ["--ticks", "10"],
        "render": ["--size", "96x54"],
        "sweep": ["--backend", "serial"],
    }.get(words[0])
    return words + lacking if lacking and lacking[0] not in words else words


program, *words = sys.argv[1:]
os.execv(program, [program, *(shortened(words) if os.environ.get("SHORTEN") else words)])
