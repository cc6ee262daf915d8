import dataclasses
import gc
import pickle
import signal
import weakref
from typing import Literal

import numpy as np
import pytest

import corrie
from corrie import World


@dataclasses.dataclass
class Thirst:
    level: float = dataclasses.field(default=0, metadata={"min": 0})
    rate: float = 0.01
    drinks: list[str] = dataclasses.field(default_factory=lambda: ["water"])
    mood: Literal["calm", "cross"] = "calm"


def desert(threads=0, realms=0):
    flavours = {"horse": {"health": {}, "thirst": {"rate": 0.05}}}
    world = World.load({"flavours": flavours}, components=[Thirst], threads=threads)
    world.do("spawn", flavour="horse", name="Dobbin")
    world.do("spawn", flavour="horse", name="Sahel", values={"thirst": Thirst(rate=0.01)})
    for seed in range(realms):
        world.open_realm(like="main", seed=seed)
    return world


def test_the_tutorial_ends_as_it_does_in_cpp():
    world = desert()

    @world.system(writes=["thirst", "health"])
    def parch(tick):
        thirst, health = tick["thirst"], tick["health"]
        thirst["level"] += thirst["rate"] * tick.seconds
        health["current"] = np.maximum(health["current"] - (thirst["level"] > 1) / 2, 0)
        thirst["mood"] = thirst["level"] > 0.5
        tick.destroy(tick.ids[health["current"] == 0])

    world.step(1200)
    (row,) = world.table("thirst").rows()
    assert (row["name"], row["health.current"]) == ("Sahel", 100)
    assert row["thirst.level"] == pytest.approx(0.6)
    assert (row["thirst.drinks"], row["thirst.mood"]) == (["water"], "cross")


def wander(tick):
    tick["position"] += tick.rng.normal(size=(len(tick), 3))
    if tick.number % 10 == 0:
        tick.spawn("horse", tick["position"][:1])


def test_a_system_gives_one_result_on_any_threads_and_through_rewinds_and_pickles():
    worlds = [desert(threads, realms=20) for threads in (1, 4)]
    for world in worlds:
        world.system(writes="position")(wander)
        world.step(15)
    worlds += [pickle.loads(pickle.dumps(world)), world.fork()]
    for world in worlds:
        world.step(15)
    world.rewind(5)
    world.step(25)
    assert len({world.hash for world in worlds} | {world.replay().hash}) == 1
    table = world.table("position", realm=None)
    assert len(table["id"]) == 21 * 5
    assert len(set(table["position.x"])) == 20 * 4  # main is like seed 0, and the last is just born


def test_what_a_system_keeps_can_do_no_harm_later():
    world, kept = desert(), []
    world.system(writes="position", name="keep")(lambda tick: kept.append((tick, tick["position"])))
    world.step()
    before = world.hash
    tick, positions = kept[0]
    positions[:] = 7
    assert world.hash == before
    del world
    gc.collect()
    assert positions.sum() == 42
    with pytest.raises(corrie.Error, match="tick is over"):
        tick.layer("ground")


@pytest.mark.parametrize(
    ("field", "value", "words"),
    [("level", -1, "at least 0"), ("rate", np.nan, "finite"), ("mood", 2, "from 0 to 1")],
)
def test_a_value_out_of_range_is_refused_and_nothing_is_stored(field, value, words):
    world = desert()

    @world.system(writes=["position", "thirst"])
    def spoil(tick):
        tick["position"] = 5
        tick["thirst"][field][1] = value

    with pytest.raises(corrie.Error, match=f'system "spoil": "thirst.{field}" must be .*{words}'):
        world.step()
    assert not world.columns("position")["position"].any()


def test_a_systems_own_exception_is_passed_on():
    world = desert(threads=4, realms=8)
    world.system(name="divide")(lambda tick: 1 / (tick.number - 3))
    with pytest.raises(ZeroDivisionError):
        world.step(10)
    assert world.tick == 3


def test_a_system_cannot_use_its_world_or_write_what_it_only_reads():
    world = desert(threads=4, realms=8)
    other = world.fork()
    world.system(name="reenter")(lambda _: world.step())
    with pytest.raises(corrie.Error, match="use the tick"):
        world.step()
    other.system(reads="position", name="write")(lambda tick: tick["position"].fill(1))
    with pytest.raises(ValueError, match="read-only"):
        other.step()


def test_ctrl_c_lets_a_system_finish_its_tick():
    world = desert(threads=1)

    @world.system(writes="position")
    def count(tick):
        if tick.number == 3:
            signal.raise_signal(signal.SIGINT)
        tick["position"] += 1

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            world.step(10**9)
    finally:
        signal.signal(signal.SIGINT, before)
    assert world.entity("Sahel")["position"] == [world.tick] * 3


def test_a_world_whose_system_names_it_is_still_collected():
    def make():
        world = desert()
        world.system(name="cycle")(lambda _: world)
        return weakref.ref(world)

    reference = make()
    gc.collect()
    assert reference() is None


def test_a_system_can_be_replaced_and_removed_and_may_name_its_world_in_a_pickle():
    world = desert()
    for stride in (1, 10):

        @world.system(writes="position")
        def walk(tick, stride=stride):
            tick["position"] += stride * isinstance(world, World)

        world.step()
    twin = pickle.loads(pickle.dumps(world))
    world.remove_system("walk")
    for each in (world, twin):
        each.step()
        assert each.replay().hash == each.hash
    assert [each.entity("Sahel")["position"][0] for each in (world, twin)] == [11, 21]
