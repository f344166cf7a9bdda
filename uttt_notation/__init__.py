"""Read, referee, convert and study Ultimate Tic-Tac-Toe game records.

The names in `__all__` are the public API, and docs/library.md describes them. Every module is internal.
Each name is loaded when it is first used, from the list in __init__.pyi, so importing the package costs almost nothing.
"""

import lazy_loader

__version__ = "0.1.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
