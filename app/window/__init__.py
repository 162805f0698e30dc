"""The window: live pictures, keys that teach, and the graph panel."""

from app.window.controls import Controls
from app.window.display import display_available
from app.window.output import Window

__all__ = ["Controls", "Window", "display_available"]
