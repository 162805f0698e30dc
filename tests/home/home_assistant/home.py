"""A real Home Assistant in this process, with a stand-in for a phone's app. All of it stays on loopback."""

import asyncio
import shutil
from contextlib import asynccontextmanager
from pathlib import Path
from unittest.mock import patch

import aiohttp
from aiohttp import web
from homeassistant import auth, bootstrap, config_entries, core, loader
from homeassistant.core_config import async_process_ha_core_config
from homeassistant.helpers import device_registry
from homeassistant.setup import async_setup_component

HOST = "127.0.0.1"
ROOT = Path(__file__).resolve().parents[3]


class _Resolver(aiohttp.ThreadedResolver):
    """Home Assistant's own would start multicast DNS."""

    async def real_close(self):
        pass


@asynccontextmanager
async def home_assistant(folder, port, broker_port):
    """With no integration that discovers or calls anything."""
    shutil.copytree(ROOT / "deploy" / "blueprints", folder / "blueprints" / "automation" / "familiar")
    (folder / "configuration.yaml").touch()
    with (
        patch("homeassistant.helpers.aiohttp_client._async_make_resolver", lambda _: _Resolver()),
        patch("homeassistant.components.network.util.async_get_source_ip", lambda _: HOST),
        patch("homeassistant.components.http.server.DEFAULT_BIND", [HOST]),
    ):
        hass = core.HomeAssistant(str(folder))
        loader.async_setup(hass)
        hass.config.skip_pip = True
        config = {"http": {"server_host": [HOST], "server_port": port}}
        hass.config_entries = config_entries.ConfigEntries(hass, config)
        await loader.async_get_custom_components(hass)
        await bootstrap.async_load_base_functionality(hass)
        await async_process_ha_core_config(hass, {})
        hass.auth = await auth.auth_manager_from_config(hass, [], [])
        try:
            for domain in "homeassistant", "http", "mobile_app":
                assert await async_setup_component(hass, domain, config), domain
            await hass.async_start()
            await hass.http.start()
            flow = await hass.config_entries.flow.async_init("mqtt", context={"source": "user"})
            settings = {
                "broker": HOST,
                "port": broker_port,
                "other_settings": {"set_client_cert": False, "set_ca_cert": "off", "transport": "tcp"},
            }
            await hass.config_entries.flow.async_configure(flow["flow_id"], settings)
            yield hass
        finally:
            await hass.async_stop(force=True)


class Phone:
    """It registers, gets pushes and presses buttons through the same HTTP routes as the companion app."""

    def __init__(self, hass, port):
        self.notifications = []
        self._hass, self._url = hass, f"http://{HOST}:{port}"

    async def register(self, push_port):
        server = web.Application()
        server.router.add_post("/push", self._on_push)
        await (runner := web.AppRunner(server)).setup()
        await web.TCPSite(runner, HOST, push_port).start()
        user = await self._hass.auth.async_create_user("Owner", group_ids=["system-admin"])
        token = await self._hass.auth.async_create_refresh_token(user, self._url)
        self._login = {"Authorization": f"Bearer {self._hass.auth.async_create_access_token(token)}"}
        fields = "app_id", "app_name", "app_version", "device_id", "device_name", "manufacturer", "model", "os_name"
        fields += ("os_version",)
        push = {"push_token": "token", "push_url": f"http://{HOST}:{push_port}/push"}
        await self.fetch("/api/mobile_app/registrations", dict.fromkeys(fields, "phone") | {"app_data": push})
        (entry,) = self._hass.config_entries.async_entries("mobile_app")
        self._webhook = entry.data["webhook_id"]
        self.device = device_registry.async_entries_for_config_entry(
            device_registry.async_get(self._hass), entry.entry_id
        )[0].id

    async def fetch(self, path, body=None):
        method = "POST" if body else "GET"
        async with aiohttp.request(
            method, self._url + path, json=body, headers=self._login, raise_for_status=True
        ) as answer:
            return await answer.read()

    async def press(self, notification, title, **typed):
        (action,) = (button["action"] for button in notification["data"]["actions"] if button["title"] == title)
        event = {"event_type": "mobile_app_notification_action", "event_data": {"action": action, **typed}}
        await self.fetch(f"/api/webhook/{self._webhook}", {"type": "fire_event", "data": event})

    async def _on_push(self, request):
        self.notifications.append(await request.json())
        return web.json_response({}, status=201)


async def until(what, condition):
    async with asyncio.timeout(90):
        while not condition():
            await asyncio.sleep(0.1)
    print("ok:", what, flush=True)
