"""Measures how well some lines obey the rules when they are read as bare moves."""

from dataclasses import replace

import numpy as np

from ...kernel.reading import GAME_OPTIONS, KernelGames
from ...kernel.reading_fit import Fit
from ...kernel.string_column import StringColumn
from ...notations.moves import NOTATIONS
from ...records.raw_games import combine_raw_games
from ...referee.notation_detection import RECURSIVE_BIT, notation_scores
from ..evidence import replay_rules
from ..source import Source, text_input
from . import text_format


def fit_as_text(lines: list[str], source: Source) -> Fit:
    """Read the lines as bare moves, and return how well those obey the rules in the notation that suits them best."""
    trial = Source(text_input("\n".join(lines)), replace(source.settings, encoding="utf-8"))
    raw_batch = combine_raw_games(list(text_format.read_lines(trial)))
    options = np.zeros(len(raw_batch), GAME_OPTIONS)
    options["syntax"] = raw_batch.syntaxes
    games = KernelGames(raw_batch.moves, StringColumn.empty(len(raw_batch)), options)
    # Each notation is tried, and then the first one again under the recursive rules.
    notations = [*range(len(NOTATIONS)), 0]
    rule_bits = [replay_rules(source)] * len(NOTATIONS) + [RECURSIVE_BIT]
    scores = notation_scores(games, np.broadcast_to(notations, (len(games), len(notations))), np.array(rule_bits))
    best_notation = scores["score"].sum(axis=0).argmax()
    best = scores[:, best_notation]
    legal_steps = best["score"] + best["unknown_words"]
    faults = np.maximum(best["words"] - 1 - legal_steps, best["unknown_words"])
    # After one typing error, this scorer takes every free choice for a fault too.
    faults = np.where(3 * best["sends"] > 2 * best["words"], np.minimum(faults, 2), faults)
    # It also counts a move on a square that is taken, if that obeys the send rule.
    faults = np.maximum(faults, best["repeats"])
    sends = np.minimum(best["sends"], best["words"] - best["repeats"])
    return Fit(moves=int(best["words"].sum()), sends=int(sends.sum()), faults=int(faults.sum()), games=len(games))
