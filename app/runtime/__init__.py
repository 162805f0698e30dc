"""The loop and the engine that it owns, with visits, events and saving."""
