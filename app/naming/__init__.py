"""From scenes to names: the gallery, each track's belief, and explanations."""
