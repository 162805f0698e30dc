"""The connection to the broker. Paho's thread makes and remakes it, so nothing here waits until `close`."""

import json
import logging
import secrets
import ssl
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from app.errors import FamiliarError, UsageError
from app.home.mqtt.address import Address
from app.media import certificates

if TYPE_CHECKING:
    from paho.mqtt.client import Client, MQTTMessage
    from paho.mqtt.reasoncodes import ReasonCode

log = logging.getLogger(__name__)

QUEUED_EVENTS = 500  # More would outlast a longer outage, and then flood the user with old alerts.
_BATCH = 100  # messages a turn, so that announcing thousands of people never holds up a frame
_KEEPALIVE = 20  # The broker sends the last will after one and a half times this.
_CLOSING_TIME = 2.0
_UNTRUSTED = "is not trusted"

Receiver: TypeAlias = Callable[[str, bytes, bool], None]  # the topic, the payload, and whether it was retained


class Link:
    """Keeps the broker's retained messages equal to `retained`, and delivers events in order."""

    def __init__(self, address: Address, ca_file: Path | None, status_topic: str, watched: Sequence[str]) -> None:
        self.retained: dict[str, bytes] = {}
        self.events: deque[tuple[str, Callable[[], object]]] = deque(maxlen=QUEUED_EVENTS)  # JSON, made as it goes
        self._unsent: dict[str, None] = {}  # topics, in the order of their changes
        self._found: deque[tuple[str, bytes]] = deque()
        self._address = address
        self._status_topic = status_topic
        self._watched = tuple(watched)
        self._problem: str | None = None
        self._closing = False
        self._joined = threading.Event()
        self._thought_offline = threading.Event()
        self._client = _new_client(address, ca_file)
        self._client.will_set(status_topic, b"offline", qos=1, retain=True)
        self._client.on_connect = lambda _client, _data, _flags, reason, _properties: self._on_connect(reason)
        self._client.on_connect_fail = lambda *_: self._on_failure(sys.exception())
        self._client.on_disconnect = lambda *_: self._on_disconnect()
        self._client.on_message = lambda _client, _data, message: self._on_message(message)
        self._client.connect_async(address.host, address.port, _KEEPALIVE)
        self._client.loop_start()

    @property
    def is_up(self) -> bool:
        return self._client.is_connected()

    def route(self, topics: str, receive: Receiver) -> None:
        """For some of the watched topics. `receive` runs on paho's thread, and must neither wait nor raise."""
        self._client.message_callback_add(topics, lambda _, __, got: receive(got.topic, bytes(got.payload), got.retain))

    def listen(self, topics: str, receive: Receiver) -> None:
        """The same for topics that are not watched yet."""
        self.route(topics, receive)
        self._watched += (topics,)
        self._client.subscribe(topics)  # Until the broker is joined this does nothing.

    def retain(self, topic: str, payload: bytes | None) -> None:
        """None clears the topic."""
        if payload is None:
            self.retained.pop(topic, None)
        elif self.retained.get(topic) == payload:
            return
        else:
            self.retained[topic] = payload
        self._unsent[topic] = None

    def leftovers(self) -> Iterator[tuple[str, bytes]]:
        """Messages that the broker had retained when we joined, and that this run has not set."""
        while self._found:
            topic, payload = self._found.popleft()
            if topic not in self.retained and topic not in self._unsent:
                yield topic, payload

    def send(self) -> None:
        if self._joined.is_set():
            self._joined.clear()
            # The broker may have restarted with nothing. Say "online" last, when every state is true.
            self._unsent.update(dict.fromkeys(self.retained))
            self._thought_offline.set()
        if not self.is_up or self._client.want_write():
            return
        for topic in list(islice(self._unsent, _BATCH)):
            del self._unsent[topic]
            # QoS 0, because paho's repeat of an old state after rejoining could overtake the new one.
            self._client.publish(topic, self.retained.get(topic), retain=True)
        if self._unsent:  # Events wait for the states, so that an automation finds the snapshot in place.
            return
        if self._thought_offline.is_set():
            self._thought_offline.clear()
            self._client.publish(self._status_topic, b"online", retain=True)
        for _ in range(min(_BATCH, len(self.events))):
            topic, record = self.events.popleft()
            self._client.publish(topic, json.dumps(record()), qos=1)

    def close(self) -> None:
        """Sends what is left, unless the broker is away or slow."""
        deadline = time.monotonic() + _CLOSING_TIME
        while (self._unsent or self.events) and self._problem is None and time.monotonic() < deadline:
            self.send()
            time.sleep(0.01)
        self._closing = True
        goodbye = self._client.publish(self._status_topic, b"offline", qos=1, retain=True)
        if not goodbye.rc:
            goodbye.wait_for_publish(_CLOSING_TIME)
        self._client.disconnect()  # This ends paho's thread. Joining it could mean waiting for a dead host.

    def _on_connect(self, reason: "ReasonCode") -> None:
        if self._closing:
            self._client.disconnect()
        elif not reason.is_failure:
            if self._problem:
                log.warning("Joined the MQTT broker at %s.", self._address)
            self._problem = None
            self._client.subscribe([(topic, 0) for topic in self._watched])
            self._joined.set()
        elif reason in ("Not authorized", "Bad user name or password"):
            self._report("refused the login. Check the user, and the password in the URL or FAMILIAR_MQTT_PASSWORD")
        else:
            self._report(f"refused the connection ({reason}). Look in the broker's log")

    def _on_failure(self, error: BaseException | None) -> None:
        if isinstance(error, ssl.SSLCertVerificationError):
            if self._problem != _UNTRUSTED and not self._closing:
                refusal = certificates.refusal("the MQTT broker", self._address.host, self._address.port, error)
                log.warning("Carrying on without MQTT. Start Familiar again once this is put right. %s", refusal)
            self._problem = _UNTRUSTED
        elif self._problem is None:
            self._report(f"cannot be reached ({error}). Check the address, and whether it takes mqtt:// or mqtts://")

    def _on_disconnect(self) -> None:
        if self._problem is None:
            self._report("closed the connection. If it has not just restarted, check whether it takes mqtts://")

    def _on_message(self, message: "MQTTMessage") -> None:
        if message.topic == self._status_topic:
            if message.payload == b"offline" and not message.retain:  # the late last will of a run that crashed
                self._thought_offline.set()
        elif message.retain:
            self._found.append((message.topic, bytes(message.payload)))

    def _report(self, problem: str) -> None:
        if problem != self._problem and not self._closing:
            log.warning("The MQTT broker at %s %s. Familiar carries on, and keeps trying.", self._address, problem)
        self._problem = problem


def _new_client(address: Address, ca_file: Path | None) -> "Client":
    try:
        from paho.mqtt.client import Client
        from paho.mqtt.enums import CallbackAPIVersion
    except ImportError as error:
        raise FamiliarError('MQTT needs the extra "mqtt". Install it with: pip install "paho-mqtt>=2.1"') from error
    if ca_file and not address.tls:
        raise UsageError("A certificate file is for TLS: start the MQTT address with mqtts://.")
    client = Client(CallbackAPIVersion.VERSION2, client_id=f"familiar{secrets.token_hex(7)}")
    client.max_queued_messages_set(QUEUED_EVENTS + 1)  # and the goodbye
    client.reconnect_delay_set(1, 30)
    if address.user:
        client.username_pw_set(address.user, address.password)
    if address.tls:
        client.tls_set_context(certificates.context_for(address.host, address.port, ca_file))
    return client
