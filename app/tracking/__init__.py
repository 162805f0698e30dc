"""From frames to scenes: finding, following and embedding faces, whoever they are."""
