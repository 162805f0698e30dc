"""Naming the people whom Frigate has found, with no decoder of our own on its cameras."""
