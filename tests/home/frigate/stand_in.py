"""A stand-in for Frigate on loopback. Its messages, routes, crops and refusals follow the source of each version."""

import json
import re
import ssl
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

import cv2

from app.media.files.photos import encode_jpeg

VERSIONS = "0.14", "0.15", "0.16", "0.17", "0.18"
WIDTH, HEIGHT = 960, 480
LOGINS = {"admin": "s3cret/#", "viewer": "s3cret/#"}  # Each one's token is its name, and a number.


def crop(frame, box):
    left, top, right, bottom = box
    side = max(300, int(max(right - left, bottom - top) * 1.1) // 4 * 4)
    x = max(0, min(int((left + right - side) / 2), frame.shape[1] - side))
    y = max(0, min(int((top + bottom - side) / 2), frame.shape[0] - side))
    return frame[y : y + side, x : x + side]


def rendered(frame, box, cropped, height):
    pixels = crop(frame, box) if cropped else frame
    return cv2.resize(pixels, (int(height * pixels.shape[1] / len(pixels)), height)) if height else pixels


class _Routes(BaseHTTPRequestHandler):
    def do_GET(self):
        frigate = self.server.frigate
        snapshot = re.fullmatch(r"/api/events/(.+)/snapshot.jpg\?(.*)", self.path)
        if not self.role():
            self.answer(401)
        elif self.path == "/api/config":
            size = {"width": WIDTH, "height": HEIGHT}
            cameras = {name: {"detect": size, "snapshots": each} for name, each in frigate.cameras.copy().items()}
            self.answer(200, json.dumps({"cameras": cameras}).encode())
        elif snapshot and snapshot[1] in frigate.snapshots:
            if snapshot[1].startswith("slow"):
                frigate.released.wait(60)
            answer = frigate.snapshot(snapshot[1], {name: int(value) for name, value in parse_qsl(snapshot[2])})
            frigate.fetched.append(snapshot[1])
            self.answer(200, *answer)
        else:
            self.answer(404)

    def do_POST(self):
        frigate, body = self.server.frigate, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        event = re.fullmatch("/api/events/(.+)/sub_label", self.path)
        if self.path == "/api/login" and LOGINS.get(body["user"]) == body["password"]:
            self.answer(200, b"", {"Set-Cookie": f"frigate_token={body['user']}.{frigate.session}; HttpOnly; Path=/"})
        elif not self.role():
            self.answer(401)
        elif self.role() != "admin" and frigate.version >= "0.16":  # Roles came then.
            self.answer(403)
        elif not event or not frigate.takes_label(event[1]):
            frigate.refused.append(event and event[1])
            self.answer(404)
        elif len(body["subLabel"]) > 100 or not 0 < body.get("subLabelScore", 1) <= 1:
            self.answer(422)
        else:
            frigate.labels.append((event[1], body["subLabel"]))
            self.answer(200, b'{"success": true}')

    def role(self):
        session = self.server.frigate.session
        token = re.fullmatch(rf"Bearer (\w+)\.{session}", self.headers.get("Authorization", ""))
        return "admin" if session is None else token and token[1]

    def answer(self, status, content=b"", headers=()):
        with suppress(OSError):
            self.send_response(status)
            for name, value in {"Content-Length": len(content), **dict(headers)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *arguments):
        pass


class Frigate:
    """With a `session` it wants a login. The snapshot of an event whose id starts with "slow" waits for `released`."""

    def __init__(self, session=None, version=VERSIONS[-1]):
        self.session, self.version = session, version
        self.cameras = {name: {"crop": False, "height": None} for name in ("porch", "yard")}  # their `snapshots`
        self.snapshots, self.fetched, self.labels, self.refused = {}, [], [], []
        self.released = threading.Event()
        self._latest = {}

    def message(self, kind, event, frame=None, box=None, **fields):
        """A frame becomes the event's snapshot. With `has_snapshot=False` the event is not in the database yet."""
        now = time.time() - 3600  # Its clock is wrong.
        new = {"id": event, "camera": "porch", "label": "person", "sub_label": None, "start_time": now}
        before = self._latest.get(event, new | {"false_positive": False, "stationary": False, "has_snapshot": False})
        after = before | {"frame_time": now, "end_time": now if kind == "end" else None} | fields
        after["box"] = box or after["box"]
        if frame is not None:
            self.snapshots[event] = frame, box, now
            after |= {"snapshot": {"frame_time": now, "box": box}, "has_snapshot": fields.get("has_snapshot", True)}
        self.cameras.setdefault(after["camera"], {"crop": False, "height": None})
        self._latest[event] = after
        return json.dumps({"type": kind, "before": before, "after": after})

    def snapshot(self, event, query):
        """The JPEG and the headers."""
        (frame, box, taken_at), latest = self.snapshots[event], self._latest[event]
        settings = self.cameras[latest["camera"]]
        if self.version >= "0.18":
            settings = settings | query
        elif not latest["end_time"]:  # An ended event's picture is the file as it was saved.
            settings = {"crop": query.get("crop"), "height": query.get("h" if self.version == "0.14" else "height")}
        jpeg = encode_jpeg(rendered(frame, box, settings["crop"], settings["height"]), 95)
        return jpeg, {"X-Frame-Time": taken_at} if self.version >= "0.18" else {}

    def takes_label(self, event):
        return event in self._latest and (self._latest[event]["has_snapshot"] or self.version >= "0.16")


@contextmanager
def frigate(session=None, certificate=None, port=0, version=VERSIONS[-1]):
    with ThreadingHTTPServer(("127.0.0.1", port), _Routes) as server:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate, certificate.with_suffix(".key"))
            server.socket = context.wrap_socket(server.socket, server_side=True)
        server.frigate = stand_in = Frigate(session, version)
        stand_in.url = f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield stand_in
        finally:
            stand_in.released.set()
            server.shutdown()
