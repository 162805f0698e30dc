"""Checking the whole of library.db, which is too slow for each opening."""

from app.library.file import LIBRARY, has_library
from app.library.library import Library
from app.store.rows import is_whole_jpeg
from app.store.store import Store


def report_library_damage(store: Store) -> list[str]:
    """A sentence for each kind of damaged item. Damage to the file itself is raised."""
    if not (store.folder and has_library(store)):
        return []
    if not (path := store.folder / LIBRARY.file_name).stat().st_size:  # which opening would take for a new one
        return [f"{path} is empty. {LIBRARY.cure}"]
    with Library(store) as library, (database := library.database).transaction(write=False):
        database.check_pages()
        pages = database.value("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        if not database.is_a_copy and path.stat().st_size < pages:
            raise database.damaged("it is cut short")
        library.tracks.footage()
        tracks = database.rows("SELECT id, recording FROM tracks")
        damaged = {recording for track, recording in tracks if not is_whole_jpeg(library.tracks.crop(track) or b"")}
        return [
            f"The scan of {recording.path} is damaged. Remove that file from the library, and add it again."
            for recording in library.catalogue.recordings(damaged).values()
        ]
