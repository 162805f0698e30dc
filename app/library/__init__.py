"""Recordings: scanning them once, naming with hindsight, and finding. `library.Library` is the front."""
