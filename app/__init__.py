"""Familiar names the faces in a live picture from one photo a person, and keeps learning by watching."""

__version__ = "0.3.0"
