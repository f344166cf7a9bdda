"""Finds the fields that say who made each move, and takes the starter and the players' names from them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...game.state import O_WINS, SIDES, X_WINS
from ...kernel.detection import starts_with_move_by_o
from ...kernel.library import Array
from ...kernel.string_column import StringColumn
from ...records.raw_games import GameError
from ..coordinates import find_coordinates
from ..field_names import is_mover_field, side_in_heading
from ..flattening.table import BREAK, WORDING
from ..side_codes import starting_side
from .games import Games
from .move_layout import MoveLayout, Packing
from .spellings import Numbering

# Under lose-turn a side may move twice, so the movers need not always take turns.
_MIN_ALTERNATION = 0.6
# A log may name the mover for only one side's moves.
_MIN_FILLED_SHARE = 0.3
_OTHER_SIDE = {"X": "O", "O": "X"}


@dataclass
class Movers:
    """Who made each move of some games, as one field states it."""

    label: str  # "" if the movers are not a column of the table
    codes: Array  # for each word, an index into `texts`
    texts: list[str]
    games: Games

    @cached_property
    def _is_filled(self) -> Array:
        return np.asarray(np.array(list(map(bool, self.texts)), bool)[self.codes])

    @cached_property
    def _is_step(self) -> Array:
        """A mask of the words that follow another of the same game, where both have a mover."""
        return np.asarray(~self.games.starts & self._is_filled & np.roll(self._is_filled, 1))

    @cached_property
    def _repeats(self) -> Array:
        return np.asarray(self._is_step & (self.codes == np.roll(self.codes, 1)))

    @cached_property
    def pair_codes(self) -> tuple[Array, Array]:
        """Each game's first mover and its other mover. `len(texts)` stands for one that is missing."""
        games = self.games
        first, other = np.full((2, len(games)), len(self.texts))
        first[games.game_of_word[games.starts]] = self.codes[games.starts]
        differs = self.codes != first[games.game_of_word]
        other[games.game_of_word[differs][::-1]] = self.codes[differs][::-1]
        return first, other

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        texts = [*self.texts, ""]
        firsts, others = (codes.tolist() for codes in self.pair_codes)
        return [(texts[first], texts[other]) for first, other in zip(firsts, others, strict=True)]

    @property
    def take_turns(self) -> bool:
        """Whether each game has two movers who mostly alternate. After one move, only an X or an O shows that."""
        first, other = (codes[self.games.game_of_word] for codes in self.pair_codes)
        if self._is_filled.mean() < _MIN_FILLED_SHARE:
            return False
        if not self._is_step.any():
            return set(self.texts) <= {"", "X", "O", "x", "o"}
        has_two = ((self.codes == first) | (self.codes == other)).mean() > 0.9
        return bool(has_two and self._repeats.sum() <= (1 - _MIN_ALTERNATION) * self._is_step.sum())

    @property
    def are_sides(self) -> bool:
        return any(map(_starter_of_pair, set(self.pairs)))

    @property
    def are_names(self) -> bool:
        """Short ids such as "7" or "p1" are not the names of players, and nor are numbers or truth values."""
        names = {name for pair in self.pairs[:50] for name in pair if name}
        return not all(re.fullmatch(r"\w?\d|[-+.\d]+|(?i:true|false)", name) for name in names)

    def starters(self, are_next_movers: bool) -> list[str]:
        """Return "X", "O" or "" for each game."""
        sides = {pair: _starter_of_pair(pair) for pair in set(self.pairs)}
        if are_next_movers:
            sides = {pair: _OTHER_SIDE.get(side, "") for pair, side in sides.items()}
        return [sides[pair] for pair in self.pairs]

    def are_next_movers(self, winners: list[str], first_signs: list[str]) -> bool:
        """Return whether the field names the side that is to move after each move, and not the one that made it.

        The winners show that where they are written like the movers. So do the marks on the file's boards.
        """
        by_winner: Counter[bool] = Counter()
        by_board: Counter[bool] = Counter()
        results = self.games.board_results.tolist()
        for pair, winner, sign, result in zip(self.pairs, winners, first_signs, results, strict=False):
            if winner and winner in pair and result in (X_WINS, O_WINS):
                by_winner[(winner == pair[0]) != (result == X_WINS)] += 1
            signs = [mover.upper().replace("-1", "~") for mover in pair]
            if sign and sign in signs and "0" not in signs:
                by_board[sign != signs[0]] += 1
        # One game with a wrong winner is an error in that game, and no reason to exchange the sides.
        if by_winner[False] or by_winner[True] > 1:
            return by_winner[True] > 3 * by_winner[False]
        return by_board[True] > 3 * by_board[False]

    def turn_errors(self) -> dict[int, GameError]:
        """Return an error for each game in which a side moves twice in a row. Its `line` is a row of the table.

        The last move does not count, because many programs do not pass the turn once the game is over.
        """
        errors = {}
        for word in np.flatnonzero(self._repeats & ~np.append(self.games.starts[1:], True))[::-1].tolist():
            game, row = int(self.games.game_of_word[word]), int(self.games.words.rows[word])
            mover = self.texts[self.codes[word]]
            cause = f"{mover[:40]!r} moves twice in a row, which only the lose-turn variant allows"
            errors[game] = GameError("bad-position", cause, row)
        return errors


def _starter_of_pair(pair: tuple[str, str]) -> str:
    """Return "X", "O" or "". A log may name only one side, and call the other "the computer"."""
    first, second = pair
    return starting_side(first, second) or (first if first in SIDES else _OTHER_SIDE.get(second, ""))


def find_movers(games: Games, layout: MoveLayout, used_labels: set[str]) -> list[Movers]:
    """Return each field that says who made each move. The columns in `used_labels` have another meaning."""
    if not len(games.words.codes) or games.reading.passes_text:
        return []
    return [
        movers for movers in _possible_movers(games, layout, used_labels) if movers.take_turns and _is_believed(movers)
    ]


def _is_believed(movers: Movers) -> bool:
    """A number that alternates may be a value for the side to move. It needs a telling name, or to be 1 and 2."""
    is_numeric = any(text.lstrip("-").isdigit() for text in movers.texts)
    return not movers.label or is_mover_field(movers.label) or not is_numeric or set(movers.texts) <= {"", "1", "2"}


def _possible_movers(games: Games, layout: MoveLayout, used_labels: set[str]) -> Iterator[Movers]:
    words, table = games.words, games.table
    sides = [_side_in_label(slot[0]) for slot in layout.slots]
    if len(sides) > 1 and all(sides):
        yield Movers("", np.array(list(map(SIDES.index, sides)))[words.slots], list(SIDES), games)
    form = games.reading.spelling.form
    if isinstance(form, Numbering) and form.coordinate_count == len(form.places) + 1:
        [place] = set(range(form.coordinate_count)) - set(form.places)
        parts = ["".join(find_coordinates(text)[place : place + 1]) for text in words.texts]
        codes, texts = StringColumn.from_strings(parts).factorize()
        yield Movers("unused coordinate", codes[words.codes], texts, games)
    is_row_a_game = len(layout.slots) > 2 and not table.is_log
    if is_row_a_game or layout.packing is not Packing.ONE_MOVE:
        return
    for label, column in table.columns.items():
        if label == WORDING:
            movers = _movers_in_wordings(column.texts, column.codes[words.rows])
            codes, texts = StringColumn.from_strings(movers).factorize()
            yield Movers("", codes[column.codes[words.rows]], texts, games)
        elif label not in used_labels and label != BREAK and len(set(column.cells[words.rows[:4]].tolist())) <= 3:
            yield Movers(label, column.codes[words.rows], column.texts, games)


def _side_in_label(label: str) -> str:
    """Return the side whose moves a label such as "O move" or "players.X.log" has, or ""."""
    return next(filter(None, map(side_in_heading, label.split("."))), "")


def _movers_in_wordings(wordings: list[str], codes: Array) -> list[str]:
    """Return the side or the name in each wording of a log: the words that not all its lines of moves share."""
    used = [set(wordings[code].split()) for code in np.unique(codes).tolist()]
    shared = set.intersection(*used)
    movers = []
    for wording in wordings:
        words = [word for word in wording.split() if word not in shared]
        side = next((word for word in words if word in SIDES), "")
        is_name = (bool(shared) and len(words) <= 3) or all(word[0].isupper() for word in words)
        movers.append(side or (" ".join(words) if is_name else ""))
    return movers


def starters_in_moves(games: Games, layout: MoveLayout) -> list[str]:
    """Return "O" for each game whose first move is written with an O, as in "O: e5", and "" for the others."""
    first_rows = np.minimum(games.row_ranges[0], len(games.table) - 1)
    if not (layout.slots and len(games.table)):
        return [""] * len(games)
    cells = games.table.column(layout.labels[0]).cells[first_rows]
    has_an_o = cells.contains_any("O") & (games.move_counts > 0) & (np.diff(first_rows, prepend=-1) != 0)
    starters = [""] * len(games)
    for game in np.flatnonzero(has_an_o).tolist():
        starters[game] = "O" if starts_with_move_by_o(cells.text(game)) else ""
    return starters
