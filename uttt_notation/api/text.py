"""Words and numbers as the commands print them. Nothing here is slow to load."""

from ..basics.errors import UtttError
from ..basics.notes import Notes
from ..basics.text import counted, printable

__all__ = ["Notes", "UtttError", "counted", "printable"]
