"""The keys that are no letters, each as a character."""

ENTER = "\r\n"
ESCAPE = "\x1b"
TAB = "\t"
BACKSPACE = "\b\x7f"  # macOS sends the second
UP, DOWN = "\uf700", "\uf701"  # as macOS has them; neither is printable

# X11's key symbols, then the codes of Windows and macOS.
ARROWS = {0xFF52: UP, 0xFF54: DOWN, 0x260000: UP, 0x280000: DOWN, ord(UP): UP, ord(DOWN): DOWN}
