"""What is done with results: the window, video, JSON lines, CSV and MQTT."""
