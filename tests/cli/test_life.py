"""The meadow, and the commands of life as a scene gives them."""

import csv
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest

DUEL = """\
[world]
size = [16, 6, 4]

[flavours.guard]
mover = {}
health = {}
weapon = { damage = 30 }

[[do]]
op = "fill"
box = [[0, 0, 0], [16, 1, 4]]
material = "rock"

[[do]]
op = "spawn"
flavour = "guard"
name = "west"
position = [0.5, 1.5, 1.5]

[[do]]
op = "spawn"
flavour = "guard"
name = "east"
position = [9.5, 1.5, 1.5]

[[do]]
op = "move"
entity = "west"
to = [8, 1, 1]

[[do]]
tick = 100
op = "attack"
entity = "west"
target = "east"

[[do]]
tick = 100
op = "effect"
entity = "west"
seconds = 1
damage = 5
"""


def balances(summary):
    water, energy, biomass = summary["water"], summary["energy"], summary["biomass"]
    return all(
        sum(ledger[part] for part in parts) == ledger["added"] - ledger["removed"]
        for ledger, parts in [
            (water, ["liquid", "vapour", "bound"]),
            (energy, ["stored", "latent"]),
            (biomass, ["living", "dead"]),
        ]
    )


# `./dev bench meadow` runs ten seeds for 50,000 ticks.
def test_all_three_levels_outlive_their_founders(corrie):
    summary = corrie.json("run", "demo:meadow", "--ticks", 15_000, "--threads", 1)
    assert balances(summary)
    assert min(summary["populations"].values()) > 0


@pytest.mark.parametrize("setting", ["climate.sun=0", "climate.moisture=0"])
def test_the_meadow_collapses_without_sun_or_rain(corrie, setting):
    summary = corrie.json("run", "demo:meadow", "--ticks", 20_000, "--set", setting, "--threads", 1)
    assert balances(summary)
    alive = summary["populations"]
    assert alive["rabbit"] == alive["fox"] == 0
    assert alive["grass"] + alive["clover"] < 150


def test_a_record_a_plot_and_the_layers_show_life(corrie):
    outputs = ["--record", "r.csv", "--plot", "p.svg", "--picture", "m.png"]
    summary = corrie.json("run", "demo:meadow", "--ticks", 600, *outputs)
    last = list(csv.DictReader(Path("r.csv").read_text().splitlines()))[-1]
    assert {name: int(last[f"population_{name}"]) for name in summary["populations"]} == summary[
        "populations"
    ]
    assert {"fox", "rabbit", "grass"} <= set(ET.parse("p.svg").getroot().itertext())

    corrie("export", "demo:meadow", "biomass=b.npy", "light=l.npy", "--ticks", 600)
    assert np.load("b.npy").sum() == summary["biomass"]["living"] + summary["biomass"]["dead"]
    noon = np.load("l.npy")
    assert noon[:, -1, :].min() == 1
    assert noon[:, 0, :].max() == 0


def test_a_saved_meadow_goes_on_and_replays_alike(corrie):
    corrie("run", "demo:meadow", "--ticks", 500, "--out", "w.corrie")
    whole = corrie.json("run", "demo:meadow", "--ticks", 1000)
    assert (
        corrie.json("run", "w.corrie", "--ticks", 500, "--out", "v.corrie")["hash"] == whole["hash"]
    )
    assert corrie.json("replay", "v.corrie")["hash"] == whole["hash"]


def test_a_scene_moves_attacks_and_lays_effects(corrie):
    Path("duel.toml").write_text(DUEL)
    west, east = corrie.json("query", "duel.toml", "--ticks", 140)
    assert west["position"] == [8.5, 1.5, 1.5]
    assert west["health"]["current"] == pytest.approx(95)
    assert east["health"]["current"] == 70

    Path("duel.toml").write_text(DUEL.replace("damage = 5", 'harm = "fier"'))
    assert "duel.toml:42" in corrie.error("run", "duel.toml")
