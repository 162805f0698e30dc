"""A whole store as one ZIP file. docs/store.md describes the format."""

from app.store.archive.reading import import_store
from app.store.archive.writing import export_store

__all__ = ["export_store", "import_store"]
