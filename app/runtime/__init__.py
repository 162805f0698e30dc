"""The loop and the engine that it owns, with saving."""
