"""Takes the tour of docs/editor.md in a real window, and writes its pictures to docs/editor/."""

import tempfile
from pathlib import Path

from driver import Window, virtual_screen

ROOT = Path(__file__).resolve().parents[1]
PICTURES = ROOT / "docs/editor"


def photograph(window: Window, name: str) -> None:
    window.wait(lambda status: not status["message"])
    window.picture().save(PICTURES / f"{name}.webp", quality=72, method=6)


def run_to(window: Window, tick: int) -> None:
    """Plays past it and steps back, so that each tour stops at the same place."""
    window.press("space")
    window.wait(lambda status: status["tick"] >= tick)
    past = window.press("space")["tick"] - tick
    for _ in range(past):
        window.press("Left")


def take_tour(window: Window) -> None:
    run_to(window, 60)
    window.click("Dig", "Radius")
    window.enter("2.5")
    window.drag((33, 11, 31), (38, 11, 32), (44, 8, 34))
    run_to(window, 130)
    window.move((44, 8, 42))
    photograph(window, "dig")

    window.click("Charts", "Overlay", "Flow", "Select")
    window.move((640, 16))
    photograph(window, "flow")
    window.click("Overlay", "No overlay")

    window.drag("Branch 1 end", "Branch 1 start")
    window.click("Flavours", "crate", "Derive")
    window.enter("ball")
    window.click("collider", "collider.shape", "sphere", "collider.radius")
    window.enter("1.5")
    window.click("Place", (50, 4, 46), "Move")
    run_to(window, 50)
    window.move((640, 16))
    photograph(window, "flavours")

    window.click("World")
    window.press("Escape", "Escape", "c")
    window.click("Z", "Cut at")
    window.enter("30")
    window.drag((500, 500), (550, 470), button=2)
    window.move((22, 16, 26))
    window.xdotool("click", "--repeat", 2, 4)
    window.settle()
    window.move((640, 16))
    photograph(window, "cut")


def main() -> None:
    PICTURES.mkdir(exist_ok=True)
    command = [f"{ROOT}/build/bin/corrie", "view", f"{ROOT}/examples/scenes/tarn.toml"]
    framing = ["--eye", "70,43,92", "--look", "36,4,30"]
    with tempfile.TemporaryDirectory() as folder, virtual_screen(1280, 800) as screen:
        window = Window(screen, Path(folder), *command, *framing)
        try:
            take_tour(window)
        finally:
            window.kill()


if __name__ == "__main__":
    main()
