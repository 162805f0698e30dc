"""Hiding the faces in a video or photo. Here a miss is the harm, so every doubt ends in a cover."""
