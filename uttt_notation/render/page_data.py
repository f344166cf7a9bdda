"""What a page carries for its scripts: the kernel, the network, the library's tables and games. See docs/board.md."""

import base64
import gzip
from functools import cache
from typing import Any

import numpy as np
import orjson

from ..basics.text import printable_text
from ..engine import engine, game_values, review
from ..game.rules import EXCLUSIVE, VARIANTS, rules_from_bits
from ..game.squares import BOARD_NAMES, LINE_NAMES, LINES
from ..kernel.library import WASM_PATH, Array
from ..kernel.network import packed_shipped_weights
from ..kernel.reading import RECURSIVE_NOTATION
from ..kernel.writing import MoveTextStyle
from ..notations.moves import NOTATIONS, RECURSIVE
from ..notations.numbering import accepted_forms
from ..records import review_comments
from ..records.batch import Batch
from ..records.tags import STANDARD_TAGS, STRUCTURAL_TAGS
from ..referee.tag_names import KNOWN_TAGS, TAG_ALIASES
from ..stats import ratings
from ..stats.mirror_images import first_move_name
from ..stats.move_scores import FEWEST_GAMES
from ..stats.pairings import Pairings

# A ply is the character so far after this one: its cell, plus 9 times how far its board is from the one sent to.
_FIRST_CHARACTER = 35


def packed(data: bytes) -> str:
    return base64.b64encode(gzip.compress(data, 6, mtime=0)).decode()


@cache
def packed_kernel() -> str:
    return packed(WASM_PATH.read_bytes())


@cache
def packed_network() -> str:
    return packed(packed_shipped_weights().tobytes())


@cache
def packed_facts() -> str:
    """The names and numbers that the scripts share with the library."""
    notations = [
        {
            "name": notation.name,
            "number": number,
            "meaning": notation.meaning,
            "forms": accepted_forms(notation),
            "levels": notation.levels,
            "joiner": notation.joiner,
            "isNumeric": notation.numeric,
            "mirrorOf": notation.mirror_of,
        }
        for number, notation in (*enumerate(NOTATIONS.values()), (RECURSIVE_NOTATION, RECURSIVE))
    ]
    facts = {
        "notations": notations,
        "variants": VARIANTS,
        "exclusive": EXCLUSIVE,
        "boardNames": BOARD_NAMES,
        "lines": LINES,
        "lineNames": LINE_NAMES,
        "firstMoveNames": [first_move_name(square) for square in range(81)],
        "tags": {"roster": STANDARD_TAGS, "structural": STRUCTURAL_TAGS, "known": KNOWN_TAGS, "standIns": TAG_ALIASES},
        "errorGlyphs": review_comments.ERROR_GLYPHS,
        "fewestGames": FEWEST_GAMES,
        "engine": {"sharpening": engine.SHARPENING, "evaluationsASimulation": engine.EVALUATIONS_A_SIMULATION},
        "budget": game_values.ReviewBudget(),
        "effort": {
            "firstShare": game_values.FIRST_SHARE,
            "growth": game_values.GROWTH,
            "hope": game_values.HOPE,
            "interest": game_values.INTEREST,
        },
        "judging": review.Thresholds(),
    }
    return packed(orjson.dumps(facts))


def packed_games(batch: Batch) -> str:
    """As columns. A game's `text` is given only if its moves do not say it all."""
    has_text = (batch.annotation_counts > 0) | batch.is_recursive
    texts = batch.take(has_text).move_texts(MoveTextStyle.NUMBERED)
    tags = {name: batch.tag(name, None).to_pylist() for name in batch.tag_table().names}
    columns = {
        **{name: batch[name].tolist() for name in ("rules", "first", "result", "notation")},
        "start": batch.arrow("start").to_pylist(),
        "plies": np.where(batch.is_recursive, 0, batch.plies).tolist(),
        "moves": _move_characters(batch.take(~batch.is_recursive)).tobytes().decode(),
        "texts": {str(game): printable_text(texts.text(place)) for place, game in enumerate(np.flatnonzero(has_text))},
        "tags": list(tags.items()),
        "strengths": _strengths(batch),
    }
    return packed(orjson.dumps(columns))


def _move_characters(batch: Batch) -> Array:
    """Most plies go where they were sent, so this compresses to under four bits each."""
    boards, cells = np.divmod(batch.squares.astype(np.int16), 9)
    return np.asarray(_FIRST_CHARACTER + cells + 9 * ((boards - np.roll(cells, 1) * (batch.ply_numbers > 1)) % 9), "u1")


def _strengths(batch: Batch) -> dict[str, list[Any]]:
    """By the bits of the rules: each player's name, and their rating as a natural logarithm of odds."""
    found = {}
    for bits in np.unique(batch["rules"]).tolist():
        games = batch.take(batch["rules"] == bits)
        if len(games) >= FEWEST_GAMES:
            players = ratings.fit_ratings(Pairings.from_batch(games, rules_from_bits(bits)).rated_rows()).players
            found[str(bits)] = list(zip(players.player, round(players.elo / ratings.ELO, 3), strict=True))
    return found
