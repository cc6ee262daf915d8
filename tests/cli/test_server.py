"""`corrie serve`, as a program that inspects and steers a world uses it."""

import io
import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jsonschema
import numpy as np
import openapi_spec_validator
import pytest
from hosting import eventually
from PIL import Image
from prometheus_client.parser import text_string_to_metric_families

POUR = {"op": "pour", "box": [[0, 1, 0], [8, 4, 8]]}
CRATE = {"op": "spawn", "flavour": "crate", "position": [20, 6, 20]}


def test_curl_steers_it_to_the_hash_of_the_same_run(corrie, serve):
    server = serve("yard.toml", "--paused")

    def curl(path, *options):
        command = ["curl", "-sS", "--fail-with-body", "--noproxy", "*", *options, server.url + path]
        return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)

    made = curl("/v1/do", "-d", json.dumps([POUR, CRATE]))
    assert made["results"] == [{"entities": []}, {"entities": [4]}]
    summary = curl("/v1/step", "-d", '{"ticks": 40}')
    rows = curl("/v1/entities?with=rigid_body")

    Path("same.toml").write_text(
        Path("yard.toml").read_text()
        + '[[do]]\nop = "pour"\nbox = [[0, 1, 0], [8, 4, 8]]\n'
        + '[[do]]\nop = "spawn"\nflavour = "crate"\nposition = [20, 6, 20]\n'
    )
    expected = corrie.json("run", "same.toml", "--ticks", 40)
    assert summary | {"seconds": 0} == expected | {"seconds": 0}
    assert rows == corrie.json("query", "same.toml", "--ticks", 40, "--with", "rigid_body")


@pytest.mark.parametrize("propped", [False, True])
def test_a_slab_falls_alike_whether_a_request_or_a_scene_takes_its_post(corrie, serve, propped):
    def fill(low, high, material="rock"):
        return {"op": "fill", "box": [low, high], "material": material}

    table = [fill([0, 0, 0], [16, 1, 16]), fill([8, 1, 8], [9, 4, 9]), fill([6, 4, 6], [11, 5, 11])]
    table += [fill([6, 1, 6], [7, 4, 7])] * propped
    dig = fill([8, 3, 8], [9, 4, 9], "air")
    for name, commands in {"whole": table, "dug": [*table, dig | {"tick": 3}]}.items():
        Path(f"{name}.json").write_text(json.dumps({"do": commands}))

    server = serve("whole.json", "--paused")
    server.post("/v1/step", {"ticks": 3})
    server.do(dig)
    summary = server.post("/v1/step", {"ticks": 1})
    assert summary["body_voxels"] == (0 if propped else 25)
    assert summary["hash"] == corrie.json("run", "dug.json", "--ticks", 4)["hash"]


def test_it_keeps_time_until_it_is_paused(serve):
    server = serve("yard.toml")
    eventually(lambda: server.get("/v1/health")["tick"] >= 3)
    tick = server.post("/v1/pause")["tick"]
    assert server.post("/v1/step", {"ticks": 5})["tick"] == tick + 5
    assert server.get("/v1/health") == {"status": "ok", "tick": tick + 5, "paused": True}
    server.post("/v1/resume")
    eventually(lambda: server.get("/v1/summary")["tick"] > tick + 5)


def test_a_pause_ends_a_long_step(serve):
    server = serve("yard.toml", "--paused", config="limits.ticks = 1e12")
    with ThreadPoolExecutor() as pool:
        step = pool.submit(server.ask, "POST", "/v1/step", {"ticks": 10**12})
        eventually(lambda: server.get("/v1/health")["tick"] > 0)
        server.post("/v1/pause")
        assert "ended by a pause" in step.result().error(409)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ({"op": "fill", "box": [[0, 0, 0], [1, 1, 1]], "material": "rok"}, 'mean "rock"'),
        ({"op": "destroy", "entity": "bob"}, "no such entity"),
        ({"op": "pour", "boks": []}, "boks"),
        ({"op": "wake", "realm": "attic"}, "attic"),
    ],
)
def test_a_batch_with_one_bad_command_changes_nothing(corrie, serve, bad, cause):
    server = serve("yard.toml", "--ticks", 2, "--paused", "--out", "w.corrie")
    before = server.hash()
    good = [POUR, CRATE, {"op": "destroy", "entity": "bob"}, {"op": "open_realm", "name": "shed"}]
    message = server.ask("POST", "/v1/do", [*good, bad, POUR]).error(400)
    assert message.startswith("command 5 of 6: ")
    assert cause in message
    assert server.stop()["hash"] == before
    assert corrie.json("info", "w.corrie")["commands"] == 0


def test_a_command_that_fails_at_its_tick_does_not_stop_the_world(serve):
    server = serve("yard.toml", "--paused")
    server.do({"op": "destroy", "entity": "bob", "tick": 2}, {"op": "destroy", "entity": "bob"})
    assert "at tick 2" in server.ask("POST", "/v1/step", {"ticks": 5}).error(409)
    assert server.post("/v1/step", {"ticks": 3})["tick"] == 5
    server.stop()
    assert "warning: at tick 2" in server.notes


def test_pages_hold_every_row_once_though_rows_go_meanwhile(serve):
    server = serve("yard.toml", "--paused")
    made = server.do(*[{"op": "spawn", "values": {"health": {"current": 7}}}] * 25)
    path, seen = "/v1/entities?where=health.current+%3C+8&limit=10", []
    assert server.ask("GET", path).headers["X-Total-Count"] == "25"
    while path:
        reply = server.ask("GET", path)
        seen += [row["id"] for row in reply.json()]
        server.do({"op": "destroy", "entity": seen[-1]})
        path = (link := re.fullmatch('<(.+)>; rel="next"', reply.headers["Link"] or "")) and link[1]
    assert seen == [result["entities"][0] for result in made]
    assert [row["name"] for row in server.get("/v1/entities?realm=cellar")] == ["rat"]
    assert [row["name"] for row in server.get("/v1/realms?limit=1&after=0")] == ["cellar"]
    assert [row["name"] for row in server.get("/v1/flavours?after=1")] == ["crate"]


def test_a_box_of_voxels_is_what_export_writes(corrie, serve):
    server = serve("basin.toml", "--ticks", 7, "--paused")
    corrie("export", "basin.toml", "water=w.npy", "heat=h.npy", "--ticks", 7)
    box = server.get("/v1/voxels?layer=water&box=2,1,0,12,6,3")
    assert np.array_equal(np.reshape(box["values"], box["shape"]), np.load("w.npy")[2:12, 1:6, :3])
    heat = np.load(io.BytesIO(server.ask("GET", "/v1/voxels?layer=heat&format=npy").body))
    assert np.array_equal(heat, np.load("h.npy"))
    (material,) = server.get("/v1/voxels?box=0,0,0,1,1,1")["values"]
    assert server.get("/v1/realms/main")["materials"][material] == "bedrock"


def test_its_picture_is_what_render_draws(corrie, serve):
    server = serve("basin.toml", "--paused")
    corrie("render", "basin.toml", "--out", "view.png", "--size", "64x48", "--eye", "20,9,12")
    served = Image.open(
        io.BytesIO(server.ask("GET", "/v1/picture.png?size=64x48&eye=20,9,12").body)
    )
    assert np.array_equal(served, Image.open("view.png"))


def test_a_fork_is_stepped_and_dropped_without_touching_the_live_world(serve):
    server = serve("yard.toml", "--paused", config="limits.forks = 1")
    before = server.hash()
    fork = "/v1/forks/" + server.post("/v1/forks")["id"]
    assert "delete one" in server.ask("POST", "/v1/forks").error(429)
    server.post(fork + "/do", [POUR, CRATE])
    foreseen = server.post(fork + "/step", {"ticks": 30})
    assert len(server.get(fork + "/entities")) == 3
    assert (server.hash(), len(server.get("/v1/entities"))) == (before, 2)
    assert server.ask("DELETE", fork).status == 200
    assert "no fork" in server.ask("GET", fork + "/summary").error(404)
    server.do(POUR, CRATE)
    assert server.post("/v1/step", {"ticks": 30})["hash"] == foreseen["hash"]


def test_forks_take_turns_and_a_step_ends_with_its_fork(serve):
    server = serve("yard.toml", "--paused", config="limits.ticks = 1e12")
    endless, other = ("/v1/forks/" + server.post("/v1/forks")["id"] for _ in range(2))
    with ThreadPoolExecutor() as pool:
        step = pool.submit(server.ask, "POST", endless + "/step", {"ticks": 10**12})
        eventually(lambda: server.get(endless + "/summary")["tick"] > 0)
        assert server.post(other + "/step", {"ticks": 3})["tick"] == 3
        server.ask("DELETE", endless)
        step.result().error(404)


def test_prometheus_reads_the_time_of_each_stage(serve):
    server = serve("yard.toml", "--paused")
    server.do(POUR)
    seconds = server.post("/v1/step", {"ticks": 50})["seconds"]
    families = text_string_to_metric_families(server.ask("GET", "/v1/metrics").body.decode())
    samples = {family.name: family.samples for family in families}
    stages = {sample.labels["stage"]: sample.value for sample in samples["corrie_stage_seconds"]}
    assert stages["water"] > 0
    assert sum(stages.values()) == pytest.approx(seconds, abs=1e-5)
    assert samples["corrie_tick"][0].value == 50


def test_the_openapi_document_describes_the_real_routes(serve, root):
    server = serve("yard.toml", "--paused", "--out", "w.corrie")
    document = server.get("/v1/openapi.json")
    openapi_spec_validator.validate(document)

    def query_of(operation):
        shared = document["components"]["parameters"]
        given = operation.get("parameters", [])
        full = [shared[it["$ref"].split("/")[-1]] if "$ref" in it else it for it in given]
        return sorted(it["name"] for it in full if it["in"] == "query")

    described = {
        (method.upper(), path): operation
        for path, item in document["paths"].items()
        for method, operation in item.items()
        if isinstance(operation, dict)
    }
    real = {(route["method"], route["path"]): route for route in server.get("/v1")}
    assert {key: query_of(operation) for key, operation in described.items()} == {
        key: sorted(route["parameters"]) for key, route in real.items()
    }

    fork = server.post("/v1/forks")["id"]
    manual = (root / "docs/server.md").read_text()
    for (method, path), operation in sorted(described.items(), key=lambda it: it[0][0] == "DELETE"):
        assert ("security" in operation) == (real[method, path]["roles"] is None)
        assert path.replace("/forks/{fork}/", "/") in manual
        target = path.format(fork=fork, realm="cellar") + ("?view=map" if ".png" in path else "")
        reply = server.ask(method, target, [CRATE] if path.endswith("/do") else None)
        assert (reply.status == 426) == (path == "/v1/session"), reply.body
        if reply.status == 426:
            continue
        kind = reply.headers.get_content_type()
        content = operation["responses"][str(reply.status)]["content"][kind]
        if kind == "application/json":
            jsonschema.validate(
                reply.json(), content["schema"] | {"components": document["components"]}
            )


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("GET", "/v1/sumary", None, 404, '"/v1/summary"'),
        ("GET", "/v1/do", None, 405, "POST"),
        ("GET", "/v1/entities?wiht=health", None, 400, '"with"'),
        ("GET", "/v1/entities?with=helth", None, 400, '"health"'),
        ("GET", "/v1/entities?limit=0", None, 400, "from 1 to"),
        ("GET", "/v1/entities?where=%zz", None, 400, "hexadecimal"),
        ("GET", "/v1/summary?realm=%ff", None, 404, "unknown realm"),
        ("GET", "/v1/voxels?box=0,0,0,49,1,1", None, 400, "[48, 16, 40]"),
        ("GET", "/v1/picture.png?size=99999x1", None, 400, "4096"),
        ("POST", "/v1/do", b"[{", 400, "not valid JSON"),
        ("POST", "/v1/do", POUR, 400, "an array"),
        ("POST", "/v1/step", {"ticks": -1}, 400, "ticks"),
        ("POST", "/v1/step", {"tick": 1}, 400, '"ticks"'),
        ("POST", "/v1/save", None, 409, "--out"),
    ],
)
def test_a_bad_request_is_told_why(serve, method, path, body, status, cause):
    assert cause in serve("yard.toml", "--paused").ask(method, path, body).error(status)
