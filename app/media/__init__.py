"""Cameras, streams, video files and photos."""
