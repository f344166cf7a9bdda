"""The board: one component, as a page of its own, as the viewer of one game, and inside the report."""

import hashlib
from typing import NamedTuple

from ..records.batch import Batch, concatenate_batches
from ..stats.page_sample import PageSample
from .html_page import MAX_PAGE_BYTES, render_page
from .page_data import packed_games, packed_kernel, packed_network

# More than the scripts, tables and styles take.
_BYTES_OF_THE_REST = 400_000


class BoardGames(NamedTuple):
    """The games on one board.

    The first of them are for the list of games, each with one of the `headings`; the others, from `explored_from` on,
    are for the explorer. Those are `kept` of so many `seen`. The board starts empty unless it has a game to `open`.
    """

    packed: str
    headings: list[str]
    explored_from: int
    kept: int
    seen: int
    open: int | None = None
    ply: int = 0

    @property
    def settings(self) -> dict[str, object]:
        """`id` is what the browser keeps changes under."""
        return self._asdict() | {"packed": None, "id": hashlib.sha256(self.packed.encode()).hexdigest()[:16]}


def list_all_games(games: Batch, headings: list[str], ply: int = 0) -> BoardGames:
    """All are listed, and the first is open."""
    return BoardGames(packed_games(games), headings, 0, len(games), len(games), 0 if len(games) else None, ply)


def fit_sample(size: int, sample: PageSample, listed: Batch, headings: list[str]) -> BoardGames:
    """As much of a sample as fits in so many bytes, after some games that are `listed`."""
    games = sample.games()
    while len(packed := packed_games(concatenate_batches([listed, games]))) > size and len(games) > 1:
        games = sample.games(max(int(0.97 * len(games) * size / len(packed)), 1))
    return BoardGames(packed, headings, len(listed), len(games), sample.seen)


def bytes_available_for_games() -> int:
    return MAX_PAGE_BYTES - _BYTES_OF_THE_REST - len(packed_kernel()) - len(packed_network())


def render_board_page(title: str, exhibit: BoardGames, has_engine: bool = True) -> str:
    """Without the engine, it is a megabyte smaller."""
    return render_page("board.html", title=title, exhibit=exhibit, has_engine=has_engine)
