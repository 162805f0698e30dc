"""Scoring the learners against known answers."""
