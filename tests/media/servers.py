"""Network cameras on loopback."""

import base64
import itertools
import json
import socket
import ssl
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import av

from app.media.files.photos import encode_jpeg
from tests.material import program
from tests.media.footage import numbered


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def self_signed(path, name="IP:127.0.0.1"):
    """A certificate, with its key beside it."""
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", path.with_suffix(".key")]
    subject = ["-subj", "/CN=camera", "-addext", f"subjectAltName={name}"]
    subprocess.run([program("openssl"), "req", "-x509", *key, *subject, "-out", path], check=True, capture_output=True)
    return path


class _WebCamera(BaseHTTPRequestHandler):
    def do_GET(self):
        login, files = self.server.login, self.server.files
        self.server.heard.append(self.headers)
        if login and self.headers["Authorization"] != "Basic " + base64.b64encode(login.encode()).decode():
            self.begin(401, {"WWW-Authenticate": 'Basic realm="camera"'})
        elif self.path.startswith("/to/"):
            self.begin(302, {"Location": self.path.removeprefix("/to/")})
        elif self.path in files:
            kind = "vnd.apple.mpegurl" if files[self.path].startswith(b"#EXTM3U") else "octet-stream"
            self.begin(200, {"Content-Length": len(files[self.path]), "Content-Type": f"application/{kind}"})
            self.wfile.write(files[self.path])
        elif self.path.startswith("/video"):
            self.begin(200, {"Content-Type": "multipart/x-mixed-replace; boundary=next"})
            with suppress(OSError):
                self.send_pictures()
        else:
            self.begin(404, {})

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def send_pictures(self):
        for number in itertools.islice(self.server.numbers, self.server.frames_each_time):
            jpeg = encode_jpeg(numbered(number))
            self.wfile.write(b"--next\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg))
            self.wfile.write(jpeg + b"\r\n")
            time.sleep(0.02)
        if self.server.then_stall:
            self.server.closed.wait(30)

    def log_message(self, *arguments):
        pass


@contextmanager
def web_camera(files=(), login=None, frames_each_time=1000, then_stall=False, tls=None, port=0, heard=None):
    """Serves MJPEG at /video, the given files by path, and a redirect at /to/URL.

    Yields its host and port. `heard` gets each request's headers.
    """
    with ThreadingHTTPServer(("127.0.0.1", port), _WebCamera) as server:
        if tls:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(tls, tls.with_suffix(".key"))
            server.socket = context.wrap_socket(server.socket, server_side=True)
        vars(server).update(files=files, login=login, frames_each_time=frames_each_time, then_stall=then_stall)
        server.heard = [] if heard is None else heard
        server.numbers, server.closed = itertools.count(), threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.closed.set()
            server.shutdown()


@contextmanager
def rtsp_server(folder, user, password, port=None, tls=None):
    """mediamtx with RTSP over TCP alone. Anyone may publish, and the user may read. Yields its host and port."""
    port = port or free_port()
    settings = dict.fromkeys(["rtmp", "hls", "webrtc", "srt", "api", "metrics", "pprof", "playback"], False) | {
        "rtspAddress": f"127.0.0.1:{port}",
        "rtspTransports": ["tcp"],
        "authInternalUsers": [
            {"user": "any", "permissions": [{"action": "publish"}]},
            {"user": user, "pass": password, "permissions": [{"action": "read"}]},
        ],
        "paths": {"all_others": {}},
    }
    if tls:
        secure = {"rtspServerCert": str(tls), "rtspServerKey": str(tls.with_suffix(".key"))}
        settings |= secure | {"rtspEncryption": "strict", "rtspsAddress": f"127.0.0.1:{port}"}
    (folder / "mediamtx.yml").write_text(json.dumps(settings))
    with subprocess.Popen(
        [program("mediamtx"), "mediamtx.yml"], cwd=folder, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert any("listener opened" in line for line in server.stdout), "mediamtx did not start"
            yield f"127.0.0.1:{port}"
        finally:
            server.kill()


@contextmanager
def publishing(path, url):
    """Sends the file at its own pace, until it or the block ends."""
    stop = threading.Event()
    with (
        av.open(path) as source,
        av.open(url, "w", "rtsp", options={"rtsp_transport": "tcp", "tls_verify": "0"}) as output,
    ):
        streams = [output.add_stream_from_template(stream) for stream in source.streams]
        output.start_encoding()

        def send():
            began = time.monotonic()
            for packet in source.demux():
                if not packet.size or stop.wait(began + float(packet.dts * packet.time_base) - time.monotonic()):
                    return
                packet.stream = streams[packet.stream_index]
                output.mux(packet)

        thread = threading.Thread(target=send)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()
