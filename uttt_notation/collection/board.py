"""Writes the board page: an HTML file for recording, reviewing and exploring games, with a collection's games on it."""

from ..basics.errors import UtttError
from ..files.input_file import file_extension
from ..files.output_file import atomic_write, check_not_an_input
from ..records.batch import concatenate_batches
from ..render.board_page import BoardGames, bytes_available_for_games, fit_sample, list_all_games, render_board_page
from ..stats.page_sample import PageSample
from ..stats.report_data import MIN_GAMES_FOR_STATISTICS
from .collection import Collection

_TITLE = "Ultimate Tic-Tac-Toe board"


def write_board(collection: Collection | None, path: str) -> bool:
    """Write the board page with a collection's games or, given None, with no games.

    Returns False, and writes nothing, if the collection has no games. Raises UtttError if `path` is one of the inputs
    or is not the name of an HTML file.
    """
    if file_extension(path) not in (".html", ".htm"):
        raise UtttError(f"{path}: the board is an HTML page, so its name must end in .html")
    check_not_an_input(path, collection.files if collection else [])
    games = _choose_games(collection) if collection else list_all_games(concatenate_batches([]), headings=[])
    if games is None:
        return False
    with atomic_write(path) as stream:
        stream.write(render_board_page(_TITLE, games).encode())
    return True


def _choose_games(collection: Collection) -> BoardGames | None:
    """Return all the games, or a random sample if they do not fit on the page. Returns None if there are none."""
    sample = _sample_games(collection)
    if sample is None:
        return None
    # Different spellings of one player's name are merged into one.
    if renames := collection.roster.renames():
        sample.rename(renames)
    games = fit_sample(bytes_available_for_games(), sample, listed_games=concatenate_batches([]), headings=[])
    if games.explorer_count < games.total_count:
        message = (
            f"to stay under 5 MB, the page has a random sample of {games.explorer_count:,} of the "
            f"{games.total_count:,} games; use filters such as --player to choose others"
        )
        collection.notes.add("board sample", message)
    # A large collection opens at the starting position, ready to be explored. Any other opens on its first game.
    is_explorable = games.total_count >= MIN_GAMES_FOR_STATISTICS and sample.games().starts_empty.any()
    return games if is_explorable else games._replace(initial_game_index=0)


def _sample_games(collection: Collection) -> PageSample | None:
    sample = None
    for batch in filter(len, collection.batches(counts_names=True)):
        if sample is None:
            sample = PageSample(batch)
        else:
            sample.add(PageSample(batch))
    return sample
