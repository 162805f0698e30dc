"""A private mosquitto on loopback, and a client that listens to all that it carries.

Needs Debian's mosquitto, and openssl for TLS.
"""

import getpass
import shutil
import socket
import subprocess
from contextlib import ExitStack, contextmanager

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from tests.material import program
from tests.outputs.waiting import running, wait_for

HOST = "127.0.0.1"
_MARKER = "test/caught-up"


class Broker:
    """A context manager. `login` is (user, password). It forgets retained messages when it is stopped."""

    def __init__(self, folder, login=None, tls=False):
        with socket.create_server((HOST, 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"{'mqtts' if tls else 'mqtt'}://{HOST}:{self.port}"
        self.ca_file = folder / "broker.crt" if tls else None
        self._login = login
        self._config = folder / "mosquitto.conf"
        self._stack = ExitStack()
        lines = [f"user {getpass.getuser()}", f"listener {self.port} {HOST}"]
        if login:
            subprocess.run([program("mosquitto_passwd"), "-b", "-c", folder / "passwords", *login], check=True)
        lines.append(f"password_file {folder / 'passwords'}" if login else "allow_anonymous true")
        if tls:
            key = folder / "broker.key"
            request = f"req -x509 -newkey rsa:2048 -nodes -subj /CN=broker -addext subjectAltName=IP:{HOST}".split()
            subprocess.run([program("openssl"), *request, "-keyout", key, "-out", self.ca_file], check=True)
            lines += [f"certfile {self.ca_file}", f"keyfile {key}"]
        self._config.write_text("\n".join(lines) + "\n")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        mosquitto = shutil.which("mosquitto", path="/usr/sbin") or program("mosquitto")
        self._stack.enter_context(running([mosquitto, "-c", self._config]))
        wait_for(self._accepts, "the broker")

    def stop(self):
        self._stack.close()

    @contextmanager
    def listen(self):
        """A growing list of paho's messages, which starts with the retained ones."""
        messages, markers = [], []
        with self.client() as client:
            client.on_message = lambda _, __, message: (markers if message.topic == _MARKER else messages).append(
                message
            )
            client.subscribe("#")
            client.publish(_MARKER, b"1")
            wait_for(lambda: markers, "the subscription")
            yield messages

    def retained(self):
        """Payloads by topic, as a new subscriber gets them."""
        with self.listen() as messages:
            return {message.topic: message.payload for message in messages if message.retain}

    def publish(self, topic, payload, retain=True):
        with self.client() as client:
            client.publish(topic, payload, qos=1, retain=retain).wait_for_publish(10)

    @contextmanager
    def client(self):
        client = Client(CallbackAPIVersion.VERSION2)
        if self._login:
            client.username_pw_set(*self._login)
        if self.ca_file:
            client.tls_set(str(self.ca_file))
        client.connect(HOST, self.port)
        client.loop_start()
        try:
            wait_for(client.is_connected, "the login")
            yield client
        finally:
            client.disconnect()
            client.loop_stop()

    def _accepts(self):
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.port)) == 0
