"""A client of /v1/session that knows nothing of Corrie but what session.fbs says."""

import importlib
import json
import struct
import subprocess
import sys

import flatbuffers
import numpy as np
from websockets.sync.client import connect


class Wire:
    """The modules that flatc makes from the schema that a server gives."""

    def __init__(self, schema, folder):
        (folder / "session.fbs").write_bytes(schema)
        subprocess.run(["flatc", "--python", "session.fbs"], cwd=folder, check=True)
        sys.path.append(str(folder))

    def __getattr__(self, name):
        return importlib.import_module(f"corrie_wire.{name}")


def varints(packed):
    number = shift = 0
    for byte in packed:
        number |= (byte & 127) << shift
        shift += 7
        if byte < 128:
            yield number
            number = shift = 0


def signed(number):
    return (number >> 1) ^ -(number & 1)


def items(table, field):
    return [getattr(table, field)(at) for at in range(getattr(table, field + "Length")())]


class Session:
    def __init__(self, wire, server, token="", realm="", **options):
        self.wire, self.server, self.token, self.realm = wire, server, token, realm
        self.key = self.serial = self.batches = self.snapshots = 0
        self.events = []
        self.join(**options)

    def join(self, **options):
        url = f"ws://127.0.0.1:{self.server.port}/v1/session"
        self.socket = connect(url, max_size=None, proxy=None, legacy=True, **options)
        builder = flatbuffers.Builder()
        look = self.table(builder, "Look", Realm=self.realm)
        self.send(
            builder, "Join", Token=self.token, Look=look, Session=self.key, Serial=self.serial
        )

    def table(self, builder, kind, **fields):
        module = getattr(self.wire, kind)
        made = {k: builder.CreateString(v) if isinstance(v, str) else v for k, v in fields.items()}
        module.Start(builder)
        for field, value in made.items():
            getattr(module, "Add" + field)(builder, value)
        return module.End(builder)

    def send(self, builder, kind, **fields):
        self.finish(builder, kind, self.table(builder, kind, **fields))

    def finish(self, builder, kind, body):
        message = self.table(
            builder, "Message", BodyType=getattr(self.wire.Body.Body, kind), Body=body
        )
        builder.Finish(message, file_identifier=b"Cor1")
        self.socket.send(bytes(builder.Output()))

    def receive(self):
        message = self.wire.Message.Message.GetRootAs(self.socket.recv(timeout=120))
        kind = next(k for k, v in vars(self.wire.Body.Body).items() if v == message.BodyType())
        body = getattr(getattr(self.wire, kind), kind)()
        body.Init(message.Body().Bytes, message.Body().Pos)
        if kind == "Welcome":
            self.key, self.entity = body.Session(), body.Entity()
        elif kind == "Update":
            self.apply(body)
        return kind, body

    def until(self, wanted):
        while (received := self.receive())[0] != wanted:
            assert received[0] != "Goodbye", received[1].Reason()
        return received[1]

    def look(self, centre, radius):
        builder, module = flatbuffers.Builder(), self.wire.Look
        module.Start(builder)
        module.AddCentre(builder, self.wire.Point.CreatePoint(builder, *centre))
        module.AddRadius(builder, radius)
        self.finish(builder, "Look", module.End(builder))

    def do(self, *commands):
        """Returns the status and the body of the answer."""
        self.batches += 1
        self.send(flatbuffers.Builder(), "Do", Batch=self.batches, Commands=json.dumps(commands))
        answer = self.until("Answer")
        assert answer.Batch() == self.batches
        return answer.Status(), json.loads(answer.Body())

    def apply(self, update):
        self.serial = update.Serial()
        if update.Snapshot():
            self.snapshots += 1
            self.land, self.types = json.loads(update.Land()), json.loads(update.Types())
            self.arrays, self.entities = {}, {}
        for column in items(update, "Columns"):
            for patch in items(column, "Patches"):
                key = (patch.Plane(), column.X(), column.Z(), patch.Level())
                old = self.arrays.get(key, np.zeros(0, np.int64))[: patch.Length()]
                words, at = np.pad(old, (0, patch.Length() - len(old))), 0
                numbers = varints(items(patch, "Runs"))
                for passed in numbers:
                    count = signed(next(numbers))
                    amounts = [signed(next(numbers)) for _ in range(max(-count, 1))]
                    at += passed + abs(count)
                    words[at - abs(count) : at] += amounts
                self.arrays[key] = words % 2**32
        self.apply_entities(update)
        self.events += [
            (e.Type().decode(), json.loads(e.Fields())) for e in items(update, "Events")
        ]

    def apply_entities(self, update):
        for gone in items(update, "Left"):
            del self.entities[gone % 2**32]
        for new in items(update, "Arrived"):
            self.entities[new % 2**32] = {"id": new, "name": None, "steps": np.zeros(3, np.int64)}
        for changes in items(update, "Components"):
            if self.types[changes.Component()]["name"] == "health":
                values = struct.iter_unpack("<dd", bytes(items(changes, "Values")))
                for index, value in zip(items(changes, "Changed"), values, strict=True):
                    self.entities[index]["health"] = value
        index = 0
        for gap, *amounts in zip(*[varints(items(update, "Moves"))] * 4, strict=True):
            index += gap
            self.entities[index]["steps"] += [signed(amount) for amount in amounts]
        for name in items(update, "Names"):
            self.entities[name.Index()]["name"] = name.Name().decode() or None

    def matter(self):
        """The whole realm, indexed [x, y, z]."""
        width, height, depth = self.land["size"]
        all_words = np.zeros((width + 32, height + 32, depth + 32), np.int64)
        for (plane, x, z, y), words in self.arrays.items():
            if plane == self.wire.Plane.Plane.matter and len(words):
                part = all_words[32 * x : 32 * x + 32, 32 * y : 32 * y + 32, 32 * z : 32 * z + 32]
                part[:] = words.reshape(32, 32, 32).transpose(0, 2, 1)
        return all_words[:width, :height, :depth]

    def water(self):
        """Units, standing or falling."""
        planes = self.wire.Plane.Plane
        standing = [a.sum() for key, a in self.arrays.items() if key[0] == planes.water]
        falling = [a[2::5].sum() for key, a in self.arrays.items() if key[0] == planes.drops]
        return sum(standing + falling)
