"""Works a Corrie window from outside, with real mouse and key events, on a screen of its own.

The window says where its controls are, and what state it is in, in the file that
CORRIE_WINDOW_STATUS names. The editor's tests and the pictures of its manual both use this.
"""

import ctypes
import json
import math
import os
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PIL import Image, ImageGrab

Status = dict[str, Any]
Point = Sequence[float]
Target = str | Point  # a control's name, a pixel of the window, or a point of the world

PATIENCE = 120  # seconds


@contextmanager
def virtual_screen(width: int, height: int) -> Iterator[str]:
    """Yields the name of a new X display."""
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-dpi", "96"]
    command += ["-screen", "0", f"{width}x{height}x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


class Window:
    def __init__(self, display: str, folder: Path, *command: str | Path) -> None:
        self.display = display
        self.status_file = folder / "status.json"
        self.status_file.unlink(missing_ok=True)
        self.environment = os.environ | {
            "DISPLAY": display,
            "SDL_VIDEODRIVER": "x11",
            "XDG_STATE_HOME": str(folder / "state"),
            "CORRIE_WINDOW_STATUS": str(self.status_file),
        }
        self.process = subprocess.Popen(
            command, cwd=folder, env=self.environment, stdout=subprocess.PIPE, text=True
        )
        try:
            self.wait(lambda status: status["drawn"])
            self.id = self.xdotool("search", "--onlyvisible", "--pid", self.process.pid).split()[0]
            self.xdotool("windowmove", self.id, 0, 0, "windowfocus", self.id)
        except BaseException:
            self.kill()
            raise

    def xdotool(self, *words: object) -> str:
        command = ["xdotool", *map(str, words)]
        return subprocess.check_output(command, env=self.environment, text=True, timeout=PATIENCE)

    @property
    def status(self) -> Status:
        status: Status = json.loads(self.status_file.read_text())
        return status

    def wait(self, wanted: Callable[[Status], object]) -> Status:
        deadline = time.monotonic() + PATIENCE
        while not (self.status_file.exists() and wanted(status := self.status)):
            if self.process.poll() is not None:
                raise RuntimeError(f"the program ended, with status {self.process.returncode}")
            if time.monotonic() > deadline:
                raise TimeoutError(f"the window stayed at {self.status}")
            time.sleep(0.02)
        return status

    def until(self, **wanted: object) -> Status:
        return self.wait(lambda status: all(status[key] == wanted[key] for key in wanted))

    def settle(self) -> Status:
        """Waits until the window has taken in every event so far, and done what they asked."""
        marks = self.status["marks"]
        self.xdotool("key", "Pause")
        self.wait(lambda it: it["marks"] > marks and it["heard"])
        # A window whose world is running is never idle.
        return self.wait(lambda it: not it.get("busy") and (it["idle"] or it.get("playing", True)))

    def pixel_of(self, target: Target) -> Point:
        if isinstance(target, str):
            place: Point = self.wait(lambda it: target in it["places"])["places"][target]
            return place
        if len(target) == 2:
            return target
        status = self.status
        left, top, width, height = status["stage"]
        ahead = [b - a for a, b in zip(status["eye"], status["look"], strict=True)]
        ahead = [part / math.hypot(*ahead) for part in ahead]
        level = math.hypot(ahead[0], ahead[2])
        right = [-ahead[2] / level, 0, ahead[0] / level]
        up = [-ahead[1] * right[2], level, ahead[1] * right[0]]
        x, y, depth = (
            sum(
                (to - eye) * part for to, eye, part in zip(target, status["eye"], axis, strict=True)
            )
            for axis in (right, up, ahead)
        )
        focal = height / (2 * math.tan(status["field_of_view"] / 2))
        return [left + width / 2 + focal * x / depth, top + height / 2 - focal * y / depth]

    def move(self, target: Target) -> None:
        x, y = self.pixel_of(target)
        self.xdotool("mousemove", round(x), round(y))

    def click(self, *targets: Target) -> Status:
        for target in targets:
            self.move(target)
            self.xdotool("click", "--delay", 0, 1)
            status = self.settle()
        return status

    def drag(self, first: Target, *rest: Target, button: int = 1) -> Status:
        path = [self.pixel_of(target) for target in rest]
        self.move(first)
        self.xdotool("mousedown", button)
        for pixel in path:
            self.settle()
            self.move(pixel)
        self.xdotool("mouseup", button)
        return self.settle()

    def press(self, *keys: str) -> Status:
        self.xdotool("key", *keys)
        return self.settle()

    def enter(self, text: str) -> Status:
        """Replaces what is in the field that has the keyboard."""
        self.until(typing=True)
        self.xdotool("key", "ctrl+a", "type", "--", text)
        return self.press("Return")

    def picture(self) -> Image.Image:
        width, height = self.until(finished=True, idle=True)["size"]
        return ImageGrab.grab((0, 0, int(width), int(height)), xdisplay=self.display)

    def output(self) -> str:
        """Waits for the program to end well."""
        text, _ = self.process.communicate(timeout=PATIENCE)
        if self.process.returncode != 0:
            raise RuntimeError(f"the program ended with status {self.process.returncode}")
        return text

    def kill(self) -> None:
        if self.process.returncode is None:
            self.process.kill()
            self.process.communicate()

    def drop(self, file: Path) -> Status:
        """Plays a file manager's part in the XDND protocol."""
        x11 = ctypes.CDLL("libX11.so.6")

        def call(name: str, *arguments: Any) -> int:
            getattr(x11, name).restype = ctypes.c_ulong
            words = [ctypes.c_ulong(it) if isinstance(it, int) else it for it in arguments]
            return int(getattr(x11, name)(*words))

        def send(*fields: int) -> None:  # as an XEvent has them, after its first four words
            event = (ctypes.c_ulong * 24)(fields[0], 0, 0, 0, target, *fields[1:])
            call("XSendEvent", screen, target, 0, 0, event)

        def atom(name: str) -> int:
            return call("XInternAtom", screen, name.encode(), 0)

        client_message, selection_request, selection_notify = 33, 30, 31
        screen, target = call("XOpenDisplay", self.display.encode()), int(self.id)
        root = call("XDefaultRootWindow", screen)
        source = call("XCreateSimpleWindow", screen, root, 0, 0, 1, 1, 0, 0, 0)
        uris, text = atom("text/uri-list"), (file.resolve().as_uri() + "\r\n").encode()
        call("XSetSelectionOwner", screen, atom("XdndSelection"), source, 0)
        send(client_message, atom("XdndEnter"), 32, source, 5 << 24, uris)
        send(client_message, atom("XdndDrop"), 32, source)
        request = (ctypes.c_ulong * 24)()
        while request[0] & 0xFF != selection_request:
            call("XNextEvent", screen, request)
        call("XChangeProperty", screen, target, request[8], uris, 8, 0, text, len(text))
        send(selection_notify, request[6], uris, request[8])
        call("XSync", screen, 0)
        status = self.settle()
        call("XCloseDisplay", screen)
        return status
