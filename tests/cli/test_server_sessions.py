"""Sessions, through a client that is written from the schema alone."""

import io

import numpy as np
import pytest
from hosting import TOKENS, eventually
from session import Session
from websockets.exceptions import ConnectionClosed, InvalidStatus

PLAY = [
    {"op": "fill", "box": [[28, 1, 3], [37, 5, 35]], "material": "soil"},
    {"op": "pour", "box": [[0, 3, 0], [9, 9, 9]]},
    {"op": "spawn", "flavour": "crate", "name": "box", "position": [20.3, 4, 20.7]},
    {"op": "set", "entity": "bob", "values": {"health": {"current": 12.5}}},
]


def check_mirror(session, server):
    assert session.do()[0] == 200

    def layer(name):
        return np.load(io.BytesIO(server.ask("GET", f"/v1/voxels?layer={name}&format=npy").body))

    assert np.array_equal(session.matter(), layer("material") << 20 | layer("solid"))
    assert session.water() == layer("water").sum(dtype=np.int64)
    rows = server.get("/v1/entities")
    assert sorted(it["id"] for it in session.entities.values()) == [row["id"] for row in rows]
    for row in rows:
        seen = session.entities[row["id"] % 2**32]
        assert seen["name"] == row["name"]
        position = seen["steps"] * session.land["precision"]
        assert position == pytest.approx(row["position"], abs=2**-11)
        assert seen.get("health") == (tuple(row["health"].values()) if "health" in row else None)


def test_a_python_client_mirrors_the_world_and_catches_up(serve, wire):
    server = serve("yard.toml", "--paused")
    session = Session(wire, server)
    check_mirror(session, server)
    status, answer = session.do(*PLAY)
    assert status == 200
    for _ in range(3):
        server.post("/v1/step", {"ticks": 2})
        check_mirror(session, server)

    session.socket.close()
    server.do(
        {"op": "explode", "centre": [32, 3, 20], "radius": 2}, {"op": "destroy", "entity": "ada"}
    )
    server.post("/v1/step", {"ticks": 40})
    session.join()
    check_mirror(session, server)
    assert session.snapshots == 1
    (box,) = answer["results"][2]["entities"]
    assert any(kind == "contact" and box in (it["a"], it["b"]) for kind, it in session.events)


def test_a_hosted_hour_replays_to_the_same_hash(corrie, serve, wire):
    server = serve("yard.toml", "--ticks", 1, "--out", "hour.corrie", config=TOKENS)
    ada = Session(wire, server, "p")
    for minute in range(60):
        visitor = Session(wire, server, "a", "cellar" if minute % 2 else "main")
        assert (
            visitor.do({"op": "pour", "box": [[minute % 9, 2, 3], [minute % 9 + 1, 3, 4]]})[0]
            == 200
        )
        assert ada.do({"op": "move", "to": [minute * 7 % 48, 1, minute * 11 % 40]})[0] == 200
        server.post("/v1/step", {"ticks": 60 * 20}, token="a")
        visitor.socket.close()
    last = server.stop()
    assert last["tick"] > 72_000
    assert corrie.json("info", "hour.corrie")["commands"] >= 120 + 60  # with the cellar's pins
    assert corrie.json("replay", "hour.corrie")["hash"] == last["hash"]
    assert ada.until("Goodbye").Status() == 503


def test_to_watch_a_paused_world_changes_nothing(serve, wire):
    server = serve("yard.toml", "--paused")
    before = server.hash()
    session = Session(wire, server, realm="cellar")
    assert session.do()[0] == 200
    assert server.hash() == before
    server.post("/v1/step", {"ticks": 3})
    assert server.get("/v1/realms/cellar")["tick"] == 3


def test_the_pins_of_sessions_outlast_neither_a_fork_nor_a_kill(serve, wire):
    server = serve("yard.toml", "--out", "w.corrie")
    session = Session(wire, server, realm="cellar")
    assert session.do({"op": "wake"})[0] == 200
    assert server.get("/v1/realms/cellar")["state"] == "active"
    fork = server.post("/v1/forks")["id"]
    assert server.get(f"/v1/forks/{fork}/realms/cellar")["state"] == "dormant"
    server.kill()
    again = serve("w.corrie")
    eventually(lambda: again.get("/v1/realms/cellar")["state"] == "dormant")


@pytest.mark.parametrize(
    "command",
    [
        {"op": "move", "entity": "bob", "to": [1, 1, 1]},
        {"op": "move", "force": [1e9, 0, 0]},
        {"op": "move", "to": [1, 1, 1], "tick": 99},
        {"op": "move", "to": [1, 1, 1], "realm": "cellar"},
        {"op": "attack", "target": "rat"},
        {"op": "set", "values": {"health": {"current": 1000}}},
        {"op": "set", "values": {"position": [1, 1, 1]}},
        {"op": "set", "values": {"character": {"jump": True}}},
        {"op": "set", "flavour": "crate"},
        {"op": "teleport", "entity": "ada", "to": "cellar"},
        {"op": "destroy", "entity": "ada"},
        {"op": "place", "file": "house.vox"},
        {"op": "call", "name": "anything"},
        *PLAY,
    ],
)
def test_a_player_is_refused_all_but_steering_its_own_entity(serve, wire, command):
    server = serve("yard.toml", "--paused", config=TOKENS)
    before = server.hash(token="w")
    allowed = {"op": "move", "direction": [1, 0, 0]}
    assert Session(wire, server, "p").do(allowed, command)[0] == 403
    assert Session(wire, server, "w").do(allowed)[0] == 403
    server.ask("POST", "/v1/do", [allowed, command], "p").error(403)
    assert server.hash(token="w") == before
    server.do(allowed, token="p")
    assert server.hash(token="w") != before


def test_a_session_needs_a_token_a_welcome_origin_and_sound_messages(serve, wire):
    server = serve("yard.toml", config=TOKENS + "limits.timeout_seconds = 0.5")
    for token in ("", "wrong"):
        kind, goodbye = Session(wire, server, token).receive()
        assert (kind, goodbye.Status()) == ("Goodbye", 401)
    with pytest.raises(InvalidStatus, match="403"):
        Session(wire, server, "w", origin="https://elsewhere.example")

    session = Session(wire, server, additional_headers={"Authorization": "Bearer w"})
    session.until("Update")
    session.socket.send(b"this is no FlatBuffer")
    assert session.until("Goodbye").Status() == 400

    session = Session(wire, server, "p")
    session.until("Update")
    with pytest.raises(ConnectionClosed):
        session.do(*[{"op": "attack"}] * 5000)
