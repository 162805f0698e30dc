"""A stand-in for Frigate on loopback. Its messages, routes, crops and refusals follow Frigate's source."""

import json
import re
import ssl
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from app.media.files.photos import encode_jpeg

WIDTH, HEIGHT = 960, 480
LOGINS = {"admin": "s3cret/#", "viewer": "s3cret/#"}  # Each one's token is its name, and a number.


def crop(frame, box):
    left, top, right, bottom = box
    side = max(300, int(max(right - left, bottom - top) * 1.1) // 4 * 4)
    x = max(0, min(int((left + right - side) / 2), frame.shape[1] - side))
    y = max(0, min(int((top + bottom - side) / 2), frame.shape[0] - side))
    return frame[y : y + side, x : x + side]


class _Routes(BaseHTTPRequestHandler):
    def do_GET(self):
        frigate = self.server.frigate
        snapshot = re.fullmatch(r"/api/events/(.+)/snapshot.jpg\?crop=1&bbox=0&timestamp=0&quality=95", self.path)
        if not self.role():
            self.answer(401)
        elif self.path == "/api/config":
            cameras = {name: {"detect": {"width": WIDTH, "height": HEIGHT}} for name in ("porch", "yard")}
            self.answer(200, json.dumps({"cameras": cameras}).encode())
        elif snapshot and snapshot[1] in frigate.snapshots:
            frigate.fetched.append(event := snapshot[1])
            if event.startswith("slow"):
                frigate.released.wait(60)
            pixels, taken_at = frigate.snapshots[event]
            self.answer(200, encode_jpeg(pixels, 95), {"X-Frame-Time": taken_at})
        else:
            self.answer(404)

    def do_POST(self):
        frigate, body = self.server.frigate, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        event = re.fullmatch("/api/events/(.+)/sub_label", self.path)
        if self.path == "/api/login" and LOGINS.get(body["user"]) == body["password"]:
            self.answer(200, b"", {"Set-Cookie": f"frigate_token={body['user']}.{frigate.session}; HttpOnly; Path=/"})
        elif self.role() != "admin":
            self.answer(403 if self.role() else 401)
        elif not event or event[1] not in frigate.snapshots:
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

    def __init__(self, session):
        self.session, self.snapshots, self.fetched, self.labels = session, {}, [], []
        self.released = threading.Event()
        self._latest = {}

    def message(self, kind, event, frame=None, box=None, **fields):
        """A frame becomes the event's snapshot."""
        now = time.time() - 3600  # Its clock is wrong.
        new = {"id": event, "camera": "porch", "label": "person", "sub_label": None, "start_time": now}
        before = self._latest.get(event, new | {"false_positive": False, "stationary": False, "has_snapshot": False})
        after = before | {"frame_time": now, "end_time": now if kind == "end" else None} | fields
        after["box"] = box or after["box"]
        if frame is not None:
            self.snapshots[event] = crop(frame, box), now
            after |= {"snapshot": {"frame_time": now, "box": box}, "has_snapshot": True}
        self._latest[event] = after
        return json.dumps({"type": kind, "before": before, "after": after})


@contextmanager
def frigate(session=None, certificate=None, port=0):
    with ThreadingHTTPServer(("127.0.0.1", port), _Routes) as server:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate, certificate.with_suffix(".key"))
            server.socket = context.wrap_socket(server.socket, server_side=True)
        server.frigate = stand_in = Frigate(session)
        stand_in.url = f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield stand_in
        finally:
            stand_in.released.set()
            server.shutdown()
