"""Read, referee, convert and study Ultimate Tic-Tac-Toe game records.

    >>> import uttt_notation as uttt
    >>> game = next(uttt.read("sample_games/league.upgn"))
    >>> game.result
    '0-1'

The names in `__all__` are the public API, and docs/library.md describes them. Every submodule is internal.
`__init__.pyi` lists the names. Each is imported when it is first used, so importing this package is quick.
"""

import lazy_loader

__version__ = "0.1.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
