"""What Familiar tells a smart home, and takes from it: MQTT, Home Assistant and Frigate."""
