"""Packs the data that an HTML page embeds for its scripts: the kernel, the network, shared constants, and games.

Each item is compressed with gzip and encoded as text, and scripts/encoding.js unpacks it. The games are in base64. The
rest is in base 85, which takes a sixteenth less room.
"""

import base64
import gzip
import zlib
from functools import cache
from typing import Any

import numpy as np
import orjson

from ..basics.text import printable_text
from ..engine import engine, game_values, review
from ..game.rules import VARIANTS, rules_from_bits
from ..game.squares import BOARD_NAMES, LINES, symmetries
from ..kernel.library import WASM_PATH, Array
from ..kernel.network import shipped_weight_levels, shipped_weight_runs
from ..kernel.reading import RECURSIVE_NOTATION
from ..kernel.writing import MoveTextStyle
from ..notations.moves import NOTATIONS, RECURSIVE, Notation
from ..notations.numbering import accepted_forms, notation_number
from ..records import review_comments
from ..records.batch import Batch
from ..records.tags import STANDARD_TAGS, STRUCTURAL_TAGS
from ..referee.game_settings import NOT_REPAIRED
from ..referee.tag_names import KNOWN_TAGS, TAG_ALIASES
from ..stats import ratings
from ..stats.mirror_images import first_move_name
from ..stats.move_scores import MIN_GAMES_TO_SHOW
from ..stats.pairings import Pairings
from ..theory.opening_theory import load_theory
from ..theory.rule_sets import distinct_rule_sets, simplest_equivalent, two_level_rule_sets

# This is "#", the first printable character after the double quote.
_FIRST_MOVE_CHARACTER = 35
# This asks zlib for its largest window and for the gzip format.
_GZIP_WINDOW_BITS = 31
# The digits of base 85 are the characters from "(" on, with "~" in place of "<". So they cannot end a <script> element.
_BASE_85_DIGITS = bytes(range(ord("("), ord("(") + 85)).replace(b"<", b"~")


def _encode_base_85(data: bytes) -> str:
    """Return five digits for every four bytes. As in Ascii85, a shorter last group has one digit more than bytes."""
    padding = -len(data) % 4
    groups = np.frombuffer(data + bytes(padding), ">u4")
    digits = groups[:, None] // 85 ** np.arange(4, -1, -1, dtype=np.uint32) % 85
    text: str = np.frombuffer(_BASE_85_DIGITS, np.uint8)[digits].tobytes().decode()
    return text[: len(text) - padding]


def pack_bytes(data: bytes) -> str:
    """Return data as gzip in base 85. The same data always gives the same text."""
    return _encode_base_85(gzip.compress(data, 6, mtime=0))


@cache
def packed_kernel() -> str:
    return pack_bytes(WASM_PATH.read_bytes())


@cache
def packed_network() -> str:
    # Weights seldom repeat, so they compress better if zlib does not look for short repeats.
    compressor = zlib.compressobj(wbits=_GZIP_WINDOW_BITS, strategy=zlib.Z_FILTERED)
    compressed = compressor.compress(shipped_weight_levels().tobytes()) + compressor.flush()
    return _encode_base_85(compressed)


@cache
def packed_constants() -> str:
    """Pack the names and numbers that the scripts share with the library. See CONSTANTS in scripts/kernel.js."""
    numbered_notations = [*enumerate(NOTATIONS.values()), (RECURSIVE_NOTATION, RECURSIVE)]
    constants = {
        "notations": [_notation_constants(number, notation) for number, notation in numbered_notations],
        "variants": VARIANTS,
        "boardNames": BOARD_NAMES,
        "lines": LINES,
        "firstMoveNames": [first_move_name(square) for square in range(81)],
        "tags": {
            "standard": STANDARD_TAGS,
            "structural": STRUCTURAL_TAGS,
            "known": KNOWN_TAGS,
            "aliases": TAG_ALIASES,
            "notRepaired": NOT_REPAIRED,
        },
        "errorGlyphs": review_comments.ERROR_GLYPHS,
        "minGamesForScore": MIN_GAMES_TO_SHOW,
        "theory": _theory_constants(),
        **_engine_constants(),
    }
    return pack_bytes(orjson.dumps(constants))


def packed_games(batch: Batch) -> str:
    """Pack games as JSON columns, which scripts/embedded-games.js reads.

    A browser keeps the user's changes under a hash of this text. So the same games must give the same bytes in every
    release, and neither the keys nor their order may change.
    """
    # The "moves" column has only the main line of an ordinary game. Any game that needs more has its movetext too.
    needs_movetext = (batch.annotation_counts > 0) | batch.is_recursive
    movetexts = batch.take(needs_movetext).move_texts(MoveTextStyle.NUMBERED)
    movetexts_by_game = {
        str(game): printable_text(movetexts.text(index)) for index, game in enumerate(np.flatnonzero(needs_movetext))
    }
    tags = {name: batch.tag(name, None).to_pylist() for name in batch.tag_table().names}
    columns = {
        "rules": batch["rules"].tolist(),
        "first": batch["first"].tolist(),
        "result": batch["result"].tolist(),
        "notation": batch["notation"].tolist(),
        "start": batch.arrow("start").to_pylist(),
        "plies": np.where(batch.is_recursive, 0, batch.plies).tolist(),
        "moves": _encode_moves(batch.take(~batch.is_recursive)).tobytes().decode(),
        "texts": movetexts_by_game,
        "tags": list(tags.items()),
        "strengths": _player_strengths(batch),
    }
    return base64.b64encode(gzip.compress(orjson.dumps(columns), 6, mtime=0)).decode()


def _notation_constants(kernel_number: int, notation: Notation) -> dict[str, Any]:
    return {
        "name": notation.name,
        "number": kernel_number,
        "forms": accepted_forms(notation),
        "levels": notation.levels,
        "joiner": notation.joiner,
        "isNumeric": notation.numeric,
        "mirrorOf": notation_number(notation.mirror_of),
    }


def _engine_constants() -> dict[str, Any]:
    """Return the settings with which the page's review gives the same result as the library's default one."""
    budget = game_values.ReviewBudget()
    return {
        "engine": {"sharpening": engine.SHARPENING, "weightRuns": shipped_weight_runs()},
        "reviewBudget": {"nodes": budget.nodes, "evaluationsPerPosition": budget.total_evaluations(plies=0)},
        "thresholds": {"inaccuracy": review.Thresholds.inaccuracy, "mistake": review.Thresholds.mistake},
    }


def _theory_constants() -> dict[str, Any]:
    """Return the opening theory of every rule set, for scripts/opening-theory.js.

    `lines` has a map for each distinct rule set, from an opening such as "40,36" to its value and its best line.
    """
    rule_sets = distinct_rule_sets()
    indexes = {str(rules.bits): rule_sets.index(simplest_equivalent(rules)) for rules in two_level_rule_sets()}
    theories = filter(None, map(load_theory, rule_sets))
    return {
        "symmetries": symmetries(),
        "indexByRules": indexes,
        "lines": [
            {",".join(map(str, opening)): tuple(line) for opening, line in theory.lines.items()} for theory in theories
        ],
    }


def _encode_moves(batch: Batch) -> Array:
    """Return one ASCII character per move, for all the games end to end.

    A move's code is its cell, plus 9 times the distance from the board that the previous move pointed at to the board
    that was played in. That distance is nearly always 0, so the text compresses to under four bits per move.
    """
    boards, cells = np.divmod(batch.squares.astype(np.int16), 9)
    # The first move of a game counts from board 0.
    previous_cells = np.roll(cells, 1) * (batch.ply_numbers > 1)
    board_distances = (boards - previous_cells) % 9
    return np.asarray(_FIRST_MOVE_CHARACTER + cells + 9 * board_distances, "u1")


def _player_strengths(batch: Batch) -> dict[str, list[Any]]:
    """Return (name, rating in log-odds) for each player, under the number of each rule set that has enough games."""
    strengths = {}
    for rule_bits in np.unique(batch["rules"]).tolist():
        games = batch.take(batch["rules"] == rule_bits)
        if len(games) >= MIN_GAMES_TO_SHOW:
            pairings = Pairings.from_batch(games, rules_from_bits(rule_bits))
            players = ratings.fit_ratings(pairings.rated_rows()).players
            log_odds = round(players.elo / ratings.ELO_PER_LOG_ODDS, 3)
            strengths[str(rule_bits)] = list(zip(players.player, log_odds, strict=True))
    return strengths
