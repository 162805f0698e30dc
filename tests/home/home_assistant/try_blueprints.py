"""Try the entities and the blueprints against a real Home Assistant. It is no part of the test suite.

Run it with a Python that has Home Assistant, and name the one that has Familiar. docs/home-assistant.md has the
commands. It needs mosquitto, and takes about a minute.
"""

import argparse
import asyncio
import io
import itertools
import logging
import math
import socket
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from logging.handlers import BufferingHandler
from pathlib import Path

from aiohttp import web
from home import HOST, ROOT, Phone, home_assistant, until
from homeassistant.const import __version__
from homeassistant.setup import async_setup_component
from PIL import Image

EILEEN, GRACE = (ROOT / "app" / "portraits" / f"{name}.jpg" for name in ("eileen-collins", "grace-hopper"))
TYPED = 'Grace "{{ 1 + 1 }}" Höpper'


class Camera:
    """MJPEG of the portraits in `showing`. It is down while that is None."""

    showing = ()

    async def start(self, port):
        server = web.Application()
        server.router.add_get("/video", self._stream)
        await (runner := web.AppRunner(server)).setup()
        await web.TCPSite(runner, HOST, port).start()

    async def _stream(self, request):
        if self.showing is None:
            raise web.HTTPServiceUnavailable
        answer = web.StreamResponse(headers={"Content-Type": "multipart/x-mixed-replace; boundary=next"})
        await answer.prepare(request)
        portraits = {path: Image.open(path).crop((0, 0, 512, 512)).resize((300, 300)) for path in (EILEEN, GRACE)}
        with suppress(ConnectionError):
            for index in itertools.takewhile(lambda _: self.showing is not None, itertools.count()):
                wall, jpeg = Image.new("RGB", (640, 360), "grey"), io.BytesIO()
                for place, path in enumerate(self.showing):
                    wall.paste(portraits[path], (10 + 320 * place, 30 + round(12 * math.sin(index / 2))))
                wall.save(jpeg, "JPEG", quality=90)
                head = b"--next\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % jpeg.tell()
                await answer.write(head + jpeg.getvalue() + b"\r\n")
                await asyncio.sleep(0.2)
        return answer


async def evening(hass, phone, camera, picture):
    def state(entity):
        return getattr(hass.states.get(entity), "state", None)

    async def switch(service):
        await hass.services.async_call("switch", service, {"entity_id": "switch.familiar_door_pause"})

    eileen, health = "binary_sensor.familiar_eileen_in_view", "binary_sensor.familiar_door_health"
    await until("the entities appear", lambda: (state(eileen), state(health)) == ("off", "on"))
    greetings = []
    hass.bus.async_listen("greeting", lambda event: greetings.append(event.data["text"]))
    greeting = [{"event": "greeting", "event_data": {"text": "Hello, {{ name }}"}}]
    inputs = {"stranger": {"phone": phone.device}, "greet": {"person": eileen, "greeting": greeting}}
    uses = [
        {"alias": name, "use_blueprint": {"path": f"familiar/{name}.yaml", "input": inputs[name]}} for name in inputs
    ]
    for entity in "visit", "alert":  # as users write them, on the entities
        trigger = {"trigger": "state", "entity_id": f"event.familiar_door_{entity}"}
        trigger |= {"not_from": "unavailable", "not_to": "unavailable"}
        is_stranger = "{{ trigger.to_state.attributes.event_type == 'stranger' }}"
        uses.append({"triggers": [trigger], "conditions": is_stranger, "actions": [{"event": "stranger"}]})
    hass.bus.async_listen("stranger", (strangers := []).append)
    assert await async_setup_component(hass, "automation", {"automation": uses})

    camera.showing = [EILEEN]
    await until("Eileen is greeted", lambda: greetings == ["Hello, Eileen"])
    camera.showing = [EILEEN, GRACE]
    await until("the stranger beside her raises an alert", lambda: phone.notifications)
    (alert,) = phone.notifications
    print(alert["title"], alert["message"], sep=": ")
    Image.open(io.BytesIO(await phone.fetch(alert["data"]["image"]))).save(picture)
    assert state("sensor.familiar_door_last_person") == "Eileen"
    assert hass.states.get("event.familiar_door_alert").attributes["reason"] == "no match"

    await phone.press(alert, "Name", reply_text=" ")
    await until("an empty name is refused", lambda: len(phone.notifications) == 2)
    await phone.press(alert, "Name", reply_text=TYPED)
    await until("the button names her", lambda: state("sensor.familiar_door_last_person") == TYPED)
    await until("the phone is told so", lambda: TYPED in phone.notifications[-1]["message"])
    assert phone.notifications[-1]["data"]["tag"] == alert["data"]["tag"]
    await phone.press(alert, "Ignore")
    await until("a stale button is answered", lambda: len(phone.notifications) == 4)
    print(*(each["message"] for each in phone.notifications[1:]), sep="\n")

    await switch("turn_on")
    await until("the switch pauses", lambda: (state("switch.familiar_door_pause"), state(eileen)) == ("on", "off"))
    await switch("turn_off")
    await until("and resumes", lambda: state(eileen) == "on")
    camera.showing = None
    others = "event.familiar_door_visit", "sensor.familiar_door_last_seen", "image.familiar_door_snapshot"
    await until("a dead camera shows", lambda: state(health) == "off" and {*map(state, others)} == {"unavailable"})
    camera.showing = []
    await until("and comes back", lambda: state(health) == "on" and "unavailable" not in map(state, others))
    assert (len(phone.notifications), len(greetings), len(strangers)) == (4, 1, 2)


async def main(python, picture, folder, stack):
    def start(*command):
        stack.callback(stack.enter_context(subprocess.Popen(list(map(str, command)), cwd=ROOT)).terminate)

    logging.basicConfig(handlers=[logging.StreamHandler(), complaints := BufferingHandler(1000)])
    broker, http, push, video = (free_port() for _ in range(4))
    (folder / "mosquitto.conf").write_text(f"listener {broker} {HOST}\nallow_anonymous true\nlog_type error\n")
    start("mosquitto", "-c", folder / "mosquitto.conf")
    familiar, store = (python, "-m", "app"), ("--store", folder / "store")
    subprocess.run([*familiar, "enroll", "Eileen", EILEEN, *store], cwd=ROOT, check=True)
    await (camera := Camera()).start(video)
    async with home_assistant(folder, http, broker) as hass:
        await (phone := Phone(hass, http)).register(push)
        mqtt = "--mqtt", f"mqtt://{HOST}:{broker}/home", "--mqtt-snapshots", "--mqtt-commands"
        start(
            *familiar,
            "webcam",
            "--source",
            f"door=http://{HOST}:{video}/video",
            "--no-liveness",
            "--headless",
            *mqtt,
            *store,
        )
        await evening(hass, phone, camera, picture)
        subprocess.run([*familiar, "people", "forget", "Eileen", "--yes", *store], cwd=ROOT, check=True)
        await until("forgetting removes her", lambda: not hass.states.get("binary_sensor.familiar_eileen_in_view"))
        await until(
            "and the picture",
            lambda: not any(each.attributes.get("visit") for each in hass.states.async_all("image")),
        )
    assert not [record for record in complaints.buffer if "mqtt" in record.name or "automation" in record.name]
    print(f"All is well with Home Assistant {__version__}. The alert's picture is {picture}.")


def free_port():
    with socket.create_server((HOST, 0)) as server:
        return server.getsockname()[1]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=Path, help="one that has Familiar with its extra mqtt")
    parser.add_argument("picture", type=Path, help="where to put the alert's picture, as a JPEG")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as processes:
        asyncio.run(main(given.python.absolute(), given.picture, Path(scratch), processes))
