"""Events and presence over MQTT, with Home Assistant's discovery."""

from app.home.mqtt.output import Mqtt

__all__ = ["Mqtt"]
