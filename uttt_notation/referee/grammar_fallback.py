"""Runs the kernel's referee, and uses the lark grammars for any text that the kernel cannot read by itself.

That is a text with a syntax error, untidy UGN, a table's cell that has more than one move, or a start position that is
not canonical. The kernel gives such a game a status that says so. Either the grammars explain its syntax error, or the
game goes back to the kernel in a form that it can read. So every verdict on a move still comes from the kernel.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..basics.errors import UtttError
from ..game.rules import rules_from_bits
from ..kernel import reading as kernel
from ..kernel.library import Array
from ..kernel.reading import KernelGames, RefereeOutput, Status, Syntax
from ..kernel.string_column import StringColumn
from ..notations.moves import Notation, notation_for_levels
from ..notations.numbering import NOTATIONS_BY_NUMBER
from ..notations.parsers import is_fast_path_disabled
from ..notations.positions import parse_position, to_ufen
from ..records.game_tree import PASS, UNRESOLVED, MoveNode, Variation
from ..records.move_list import TERMINATOR, tree_items, tree_to_move_list
from ..records.move_resolution import resolve_tree
from ..records.movetext_parser import StatedResult, parse_movetext
from ..records.raw_games import GameError

# The kernel's number for each value of --on-illegal. For keep-result it truncates, and stated_results.py does the rest.
_KERNEL_ACTIONS = {"skip": 0, "truncate": 1, "forfeit": 2, "keep-result": 1}
# Text that has the shape of a move but names no square, such as "j4" or "[-1,-1]".
_OFF_THE_BOARD = re.compile(r"[A-Za-z][0-9]{1,2}|[(\[]?-?[0-9]{1,3}([-,/ ] ?-?[0-9]{1,3})?[)\]]?")


@dataclass
class ReparsedGame:
    """A game as far as the grammar could parse it. If that was to its end, the kernel was given it as a move list."""

    main: Variation
    notation: Notation
    stated_results: list[StatedResult]

    def move_at(self, offset: int) -> MoveNode:
        """Return the move at a byte offset in that move list. Its node says where it was in the original text."""
        move_list = tree_to_move_list(self.main, self.notation).encode()
        item_index = move_list.count(TERMINATOR.encode(), 0, offset)
        _, move = list(tree_items(self.main, self.notation))[item_index]
        assert move, "the kernel reports errors only at moves"
        return move


class FallbackReferee:
    """Referees some games. It changes them, by replacing any text that the kernel cannot read.

    `on_illegal` is a value of `--on-illegal`. `before_parsing` is called with the indexes of the games that are about
    to go to the grammar, and may change their notation.
    """

    def __init__(
        self, games: KernelGames, on_illegal: str = "skip", before_parsing: Callable[[Array], None] | None = None
    ) -> None:
        self.games = games
        self.errors: dict[int, GameError] = {}  # the games that cannot be refereed at all, by index
        self.reparsed: dict[int, ReparsedGame] = {}
        self._on_illegal = on_illegal
        self._before_parsing = before_parsing

    def run(self) -> RefereeOutput:
        """Return the verdict on every game. One that cannot be read keeps a NEEDS_GRAMMAR status and is in `errors`."""
        output = self.ask_kernel()
        if output.verdicts["status"].max(initial=0) < Status.TEXT_NEEDS_GRAMMAR:
            return output
        if len(games := self.games_with_status(output, Status.START_NEEDS_GRAMMAR)):
            self._canonicalise_starts(games)
            output = self.ask_kernel()
        if len(games := self.games_with_status(output, Status.TEXT_NEEDS_GRAMMAR)):
            self.parse_moves(games)
            output = self.ask_kernel()
        return output

    def ask_kernel(self) -> RefereeOutput:
        """Referee the games as they are now, without the grammars."""
        return kernel.referee_games(self.games, _KERNEL_ACTIONS[self._on_illegal])

    def reject(self, errors: dict[int, GameError]) -> None:
        """Record why some games are invalid, and make the kernel skip them from now on."""
        self.errors.update(errors)
        self.games.options["syntax"][list(errors)] = Syntax.UNREADABLE

    def games_with_status(self, output: RefereeOutput, status: Status) -> Array:
        """Return the indexes of the games that have this status and have not been rejected."""
        games = np.flatnonzero(output.verdicts["status"] == status)
        return np.asarray(games[self.games.options["syntax"][games] != Syntax.UNREADABLE])

    def _canonicalise_starts(self, games: Array) -> None:
        """Rewrite these games' start positions in canonical ufen, and reject a game whose position is impossible."""
        errors = {}
        starts = self.games.start_ufens[games].tolist()
        for index, game in enumerate(games.tolist()):
            try:
                starts[index] = canonical_start(starts[index], int(self.games.options["rules"][game]))
            except UtttError as error:
                errors[game] = GameError("bad-position", f"the start position cannot be used: {error}", tag="FEN")
        self.games.start_ufens = self.games.start_ufens.replace_rows(games, StringColumn.from_strings(starts))
        self.reject(errors)

    def parse_moves(self, games: Array) -> None:
        """Replace these games' move texts by move lists, and reject a game whose text has a syntax error."""
        if self._before_parsing:
            self._before_parsing(games)
            if not is_fast_path_disabled():
                # In its new notation, the kernel may be able to read a game after all.
                games = games[kernel.referee_games(self.games[games]).verdicts["status"] == Status.TEXT_NEEDS_GRAMMAR]
        errors = {}
        texts = self.games.move_texts[games].tolist()
        for index, game in enumerate(games.tolist()):
            if error := self._parse_game(game, texts[index]):
                errors[game] = error
                continue
            reparsed = self.reparsed[game]
            texts[index] = tree_to_move_list(reparsed.main, reparsed.notation)
            options = self.games.options[game]
            options["syntax"] = Syntax.MOVE_LIST
            options["stated_results"] |= sum({1 << stated.result for stated in reparsed.stated_results})
        self.games.move_texts = self.games.move_texts.replace_rows(games, StringColumn.from_strings(texts))
        self.reject(errors)

    def _parse_game(self, game: int, text: str) -> GameError | None:
        """Parse one game and add it to `reparsed`. Returns its syntax error, if it has one."""
        options = self.games.options[game]
        notation = notation_from_options(options)
        parsed = parse_movetext(text, Syntax(options["syntax"]))
        main, word_error = resolve_tree(parsed.main, notation, has_position=bool(self.games.start_ufens.sizes[game]))
        if self._on_illegal == "forfeit" and word_error and _replace_move_off_the_board(main, word_error):
            word_error = None
        self.reparsed[game] = ReparsedGame(main, notation, parsed.stated_results)
        return parsed.error or word_error


def notation_from_options(options: Array) -> Notation:
    """Return the notation of one game, given its item of GAME_OPTIONS."""
    rules, _, notation, *_ = options.item()
    return notation_for_levels(NOTATIONS_BY_NUMBER[notation].name, rules_from_bits(rules).levels)


@lru_cache(4096)
def canonical_start(text: str, rules: int) -> str:
    """Convert a position in any notation to ufen. Raises UtttError if it is not a position that these rules allow."""
    return to_ufen(parse_position(text).to_state(rules_from_bits(rules)))


def _replace_move_off_the_board(main: Variation, word_error: GameError) -> bool:
    """Make a last move that is off the board count as an illegal move, so that it forfeits the game.

    The kernel has no way to express such a move, so two lost turns are put in its place, which no rules allow. Returns
    False, and changes nothing, unless the unreadable words are just that one move at the very end.
    """
    last_words = [move for move in main.moves if move.offset >= (word_error.offset or 0)]
    text = " ".join(word.text for word in last_words)
    if not last_words or any(word.square != UNRESOLVED for word in last_words) or not _OFF_THE_BOARD.fullmatch(text):
        return False
    main.moves[-len(last_words) :] = [MoveNode(PASS, text=text, offset=last_words[0].offset)] * 2
    return True
