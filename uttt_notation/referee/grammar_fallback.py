"""What the kernel declines goes to the grammars, and comes back in a form that the kernel takes, or as a fault."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..basics.errors import UtttError
from ..game.rules import rules_from_bits
from ..kernel import reading as kernel
from ..kernel.library import Array
from ..kernel.reading import KernelGames, Status, Syntax
from ..kernel.string_column import StringColumn
from ..notations.moves import Notation, notation_for_levels
from ..notations.numbering import NOTATIONS_BY_NUMBER
from ..notations.positions import parse_position, to_ufen
from ..records.game_tree import PASS, UNRESOLVED, MoveNode, Variation
from ..records.move_list import TERMINATOR, tree_items, tree_to_move_list
from ..records.move_resolution import resolve_tree
from ..records.movetext_parser import StatedResult, parse_movetext
from ..records.raw_games import GameError

_OFF_THE_BOARD = re.compile(r"[A-Za-z][0-9]{1,2}|[(\[]?-?[0-9]{1,3}([-,/ ] ?-?[0-9]{1,3})?[)\]]?")


@dataclass
class ReparsedGame:
    """A game that the grammar has read, as far as it could. If that was to its end, the kernel is given a list."""

    main: Variation
    notation: Notation
    claims: list[StatedResult]

    def move_at(self, offset: int) -> MoveNode:
        """The move at a byte of that list."""
        item = tree_to_move_list(self.main, self.notation).encode().count(TERMINATOR.encode(), 0, offset)
        _, move = list(tree_items(self.main, self.notation))[item]
        assert move, "the kernel faults only moves"
        return move


def notation_from_options(setup: Array) -> Notation:
    """The spelling of one game, from its SETUP."""
    rules, _, notation, *_ = setup.item()
    return notation_for_levels(NOTATIONS_BY_NUMBER[notation].name, rules_from_bits(rules).levels)


@lru_cache(4096)
def canonical_start(text: str, rules: int) -> str:
    """A position in any notation as ufen. Raises UtttError if it is none, or impossible under these rules."""
    return to_ufen(parse_position(text).to_state(rules_from_bits(rules)))


def canonicalise_starts(entries: KernelGames, games: Array) -> dict[int, GameError]:
    """Put these games' start positions into canonical ufen. Returns a fault for each that cannot be."""
    faults = {}
    starts = entries.starts[games].tolist()
    for place, game in enumerate(games.tolist()):
        try:
            starts[place] = canonical_start(starts[place], int(entries.options["rules"][game]))
        except UtttError as error:
            faults[game] = GameError("bad-position", f"the start position cannot be used: {error}", tag="FEN")
    entries.starts = entries.starts.replace_rows(games, StringColumn.from_strings(starts))
    return faults


def reparse_moves(
    entries: KernelGames, games: Array, forfeits: bool = False
) -> tuple[dict[int, ReparsedGame], dict[int, GameError]]:
    """Replace these games' move texts by lists of their moves. One that cannot be read stays, and gets a fault.

    With `forfeits`, a last move that is off the board is listed as something that is just as illegal.
    """
    relisted, faults = {}, {}
    texts = entries.moves[games].tolist()
    for place, game in enumerate(games.tolist()):
        setup = entries.options[game]
        notation = notation_from_options(setup)
        parsed = parse_movetext(texts[place], Syntax(setup["syntax"]))
        main, unread = resolve_tree(parsed.main, notation, bool(entries.starts.sizes[game]))
        if forfeits and unread and _make_illegal(main, unread):
            unread = None
        relisted[game] = ReparsedGame(main, notation, parsed.stated_results)
        if fault := parsed.error or unread:
            faults[game] = fault
            continue
        texts[place] = tree_to_move_list(main, notation)
        setup["syntax"] = Syntax.MOVE_LIST
        setup["claims"] |= sum({1 << claim.result for claim in parsed.stated_results})
    entries.moves = entries.moves.replace_rows(games, StringColumn.from_strings(texts))
    return relisted, faults


def games_with_status(entries: KernelGames, verdicts: Array, ruling: Status) -> Array:
    """Without those that were set aside as unreadable."""
    games = np.flatnonzero(verdicts["status"] == ruling)
    return np.asarray(games[entries.options["syntax"][games] != Syntax.UNREADABLE])


def referee_with_fallback(entries: KernelGames) -> Array:
    """The verdicts, once the grammars have had what the kernel declines. It changes the entries."""
    for declined, mend in (
        (Status.START_NEEDS_GRAMMAR, canonicalise_starts),
        (Status.TEXT_NEEDS_GRAMMAR, reparse_moves),
    ):
        verdicts = kernel.referee(entries).verdicts
        if verdicts["status"].max(initial=0) < Status.TEXT_NEEDS_GRAMMAR:
            return verdicts
        mend(entries, games_with_status(entries, verdicts, declined))
    return kernel.referee(entries).verdicts


def _make_illegal(main: Variation, unread: GameError) -> bool:
    """If the only word that is no move is the last (or two numbers), put two lost turns there. No game allows that."""
    tail = [move for move in main.moves if move.offset >= (unread.offset or 0)]
    text = " ".join(move.text for move in tail)
    if not tail or any(move.square != UNRESOLVED for move in tail) or not _OFF_THE_BOARD.fullmatch(text):
        return False
    main.moves[-len(tail) :] = [MoveNode(PASS, text=text, offset=tail[0].offset)] * 2
    return True
