"""The window: live pictures, keys that teach, and the graph panel."""

from app.outputs.window.controls import Controls
from app.outputs.window.display import display_available
from app.outputs.window.output import Window

__all__ = ["Controls", "Window", "display_available"]
