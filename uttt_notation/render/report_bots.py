"""Prepares the part of the report that says why each bot loses, for templates/report_bots.html."""

import math
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import pandas as pd

from ..basics.text import join_names, shorten_text
from ..stats.losses import CAUSES, count_failures
from ..stats.report_data import ReportData
from ..stats.score_scales import FOR_X
from ..stats.worst_positions import find_worst_moves
from .board_page import BoardGames
from .move_names import table_in_notation
from .text_format import MISSING, format_score, format_value
from .text_tables import TextTable, report_table

_MAX_ROWS = 100
_MAX_BOTS_WITH_POSITIONS = 12
_CLAIM_COLUMNS = ["player", "claims_from", "claimed_wins", "claimed_and_lost", "claimed_and_drew"]
_PROOF_COLUMNS = ["player", "proved_claims", "false_claims", "when_won", "when_drawn", "when_lost"]
_PROVED_RESULTS = {1: "win", 0: "draw", -1: "loss"}


class WorstMove(NamedTuple):
    """One of a bot's worst moves."""

    board_index: int  # the index of its game on the page's board
    game: int
    ply: int
    position: str
    description: str


class BotReport:
    """The tables about the bots of one rule set. A table is missing if the games have nothing to put into it."""

    def __init__(self, data: ReportData, board_games: BoardGames | None, notation: str) -> None:
        self.tables: dict[str, TextTable] = {}
        self.worst_moves: dict[str, list[WorstMove]] = {}
        self.is_reviewed = not data.accuracy_table.empty

        claims = data.claims_table
        times = data.bots.move_times.table()
        losses = data.bots.losses.table()
        bots = list(dict.fromkeys([*claims.player, *times.player]))
        if not bots and not count_failures(losses).any():
            return
        self.x_side_players = join_names(claims.player[claims.scores_for == FOR_X].tolist())
        self._add_table("claims", claims[_CLAIM_COLUMNS])
        self._add_table("proofs", claims[_PROOF_COLUMNS].dropna(subset=_PROOF_COLUMNS[-3:], how="all"))
        self._add_table("losses", losses.drop(columns=[cause for cause in CAUSES if not losses[cause].any()]))
        self._add_table("times", times)
        if board_games:
            self._add_worst_moves(data, bots[:_MAX_BOTS_WITH_POSITIONS], board_games, notation)

    def _add_table(self, name: str, frame: pd.DataFrame) -> None:
        if len(frame):
            self.tables[name] = report_table(frame, _MAX_ROWS)

    def _add_worst_moves(self, data: ReportData, bots: list[str], board_games: BoardGames, notation: str) -> None:
        """Look only in the games that the page's board has, so that the reader can open each position."""
        games = data.sample.games(board_games.explorer_count)
        moves = find_worst_moves(games, bots, data.bots.claims.games.scales())
        for move in table_in_notation(moves, notation).to_dict("records"):
            board_index = board_games.first_explorer_index + move["row"]
            worst_move = WorstMove(board_index, move["game"], move["ply"], move["position"], _describe_move(move))
            self.worst_moves.setdefault(shorten_text(move["player"]), []).append(worst_move)


def _describe_move(move: Mapping[Hashable, Any]) -> str:
    """Describe one row of `find_worst_moves`."""
    score = format_score(move["own_score"])
    text = f"It played {move['move']}" + ("" if score == MISSING else f" with a score of {score}")
    text += ", and then lost the game." if move["is_claim"] else "."
    if move["is_proved"]:
        text += f" After that move, the position is a proved {_PROVED_RESULTS[round(move['after'])]}."
    elif not math.isnan(move["after"]):
        text += f" After that move, the engine gives it {format_value(move['after'])} of the points."
    if isinstance(move["better"], str):
        text += f" The better move is {move['better']}{_describe_worth(move['before'])}."
    return text


def _describe_worth(value: float) -> str:
    if value == 1:
        return ", which is a proved win"
    return "" if math.isnan(value) else f", which is worth {format_value(value)} of the points"
