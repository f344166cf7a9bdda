"""The report: one HTML page that needs nothing else."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup
from matplotlib.figure import Figure

from .. import __version__
from ..basics.text import counted
from ..game.rules import Rules
from ..game.squares import symmetries
from ..kernel.library import Array
from ..records.trees import records_of
from ..stats import advice, intervals, ratings, tables, tempo, tree
from ..stats.mirrors import first_move_name
from ..stats.study import Study
from ..stats.summary import Summary
from ..stats.sums import Key
from . import charts
from .canvas import INK, PAPER, svg_text
from .display import cross_cells, displayed
from .findings import findings
from .heatmaps import scored_first_moves
from .pages import page
from .viewer import game_data, geometry
from .words import between, label, percent

# What keeps the page under MOST_BYTES whatever the input. Rule sets are dropped from the end until it fits.
MOST_BYTES = 4_900_000
MOST_SECTIONS = 4
MOST_ROWS = 100
CROSS_TABLE_PLAYERS = 12
EXPLORER_POSITIONS = 900


@dataclass
class Context:
    """What the page says about where its games came from."""

    title: str
    sources: list[str]
    left_out: int = 0
    cut_short: int = 0
    offenders: Counter[tuple[int, str]] = field(default_factory=Counter)  # by the bits of the rules, and player
    by: str | None = None
    split: Mapping[Key, Summary] = field(default_factory=dict)


def report_page(studies: Mapping[Rules, Study], context: Context) -> str:
    """`studies` come most games first."""
    sections = [_section(place, rules, studies, context) for place, rules in enumerate(list(studies)[:MOST_SECTIONS])]
    overview = tables.stacked({(rules, None): study.summary for rules, study in studies.items()}, _overview)
    while True:
        data = {
            "geometry": {
                levels: geometry(levels) for levels in {2, *(rules.levels for rules in list(studies)[: len(sections)])}
            },
            "symmetries": symmetries(),
            "games": [section["games"] for section in sections],
            "explorers": [section["explorer"] for section in sections],
        }
        text = page(
            "report.html",
            ("board.js", "viewer.js", "explorer.js", "tables.js"),
            title=label(context.title, 100),
            sources=_sources(context.sources),
            games=counted(sum(study.summary.games for study in studies.values()), "game"),
            context=context,
            overview=displayed(overview) if len(studies) > 1 else None,
            sections=sections,
            caveat=advice.CAVEAT,
            data=data,
            version=__version__,
        )
        if len(text.encode()) <= MOST_BYTES or len(sections) == 1:
            return text
        sections.pop()


def _sources(names: list[str]) -> str:
    more = f" and {counted(len(names) - 3, 'more file')}" if len(names) > 3 else ""
    return ", ".join(label(name, 60) for name in names[:3]) + more


def _overview(summary: Summary) -> pd.DataFrame:
    return tables.first_player(summary).assign(mean_plies=tables.lengths(summary).mean_plies)


def _inline(figure: Figure, name: str) -> Markup:
    """SVG that takes its ink and paper from the page, with no names that another figure could share."""
    svg = re.sub(r"<metadata>.*?</metadata>|<style.*?</style>", "", svg_text(figure, True), flags=re.DOTALL)
    svg = re.sub(r'<g id="[a-zA-Z0-9_.]+_\d+">', "<g>", svg)
    svg = re.sub(
        r'(<[a-zA-Z]+ id="|"url\(#|: url\(#|xlink:href="#|" id=")(?=[a-z]+[0-9a-f]{10}[")])', rf"\1{name}-", svg
    )
    svg = re.sub(r'style="[^"]*"', lambda style: _themed(style[0]), svg)
    svg = re.sub(r' xmlns(:xlink)?="[^"]*"| width="[\d.]+pt" height="[\d.]+pt"', "", svg, count=3)
    return Markup(re.sub(r"\s*\n\s*", " ", svg))


def _themed(style: str) -> str:
    return re.sub(r"'DejaVu Sans'[^;\"]*", "inherit", style).replace(INK, "var(--ink)").replace(PAPER, "none")


def _section(place: int, rules: Rules, studies: Mapping[Rules, Study], context: Context) -> dict[str, Any]:
    study = studies[rules]
    scored = study.evidence.pairings.scored()
    rated = ratings.fit(scored)
    tested = advice.table(rules, {other: each.evidence for other, each in studies.items()})
    figures = {name: draw(study) for name, draw in charts.FIGURES.items()}
    frames = {name: table(study.summary) for name, table in tables.TABLES.items() if name != "openings"}
    frames |= {name: table(study.tempo) for name, table in tempo.TABLES.items() if name != "phases"}
    frames |= {"openings": tables.openings(study.summary, 1000), "advice": tested.drop(columns="id")}
    frames["lengths"] = frames["lengths"].drop(columns="games")
    if len(rated.players) > 1:
        figures["ratings"] = charts.rating_chart(rated.players)
        frames["ratings"] = rated.players.drop(columns=["group"] * (rated.groups == 1))
    if offenders := [
        (player, count) for (bits, player), count in context.offenders.most_common() if bits == rules.bits
    ]:
        frames["offenders"] = pd.DataFrame(offenders, columns=["player", "illegal_games"])
    if study.review.games:
        frames["review"] = study.review.table()
        if study.review.decided.any():
            figures["decided"] = charts.histogram(
                study.review.decided, "When games were decided", "last ply to change the proved result"
            )
    if split := {key: summary for key, summary in context.split.items() if key[0] == rules}:
        frames["split"] = tables.stacked(dict(list(split.items())[: MOST_ROWS + 1]), _overview, context.by).drop(
            columns="rules"
        )
    # A small collection's map of scores is nearly all hatched, and makes a poor first picture.
    has_scores = scored_first_moves(study.summary).mean() > 0.3
    return {
        "place": place,
        "rules": rules,
        "count": counted(study.summary.games, "game"),
        "undecided": int(study.summary.results[0]),
        "first_figures": ("first-move-score", "first-moves")[:: 1 if has_scores else -1],
        "findings": findings(study, rated, tested),
        "figures": {name: _inline(figure, f"s{place}-{name}") for name, figure in figures.items()},
        "tables": {name: displayed(frame, MOST_ROWS) for name, frame in frames.items()},
        "rated": rated,
        "cross": cross_cells(scored, rated.players.player.head(CROSS_TABLE_PLAYERS).tolist()),
        "review": study.review,
        "games": _games(study),
        "explorer": [] if rules.recursive else _explorer(study, rules),
    }


def _games(study: Study) -> list[dict[str, Any]]:
    shown: dict[tuple[Any, ...], dict[str, Any]] = {}
    for title, (_, batch) in sorted(study.showcase.games.items()):
        record = next(records_of(batch))
        key = (*record.main.squares, *record.tags.values())
        if key not in shown:
            shown[key] = game_data(
                record, title, most_side_moves=200, longest_comment=100 if record.rules.recursive else 400
            )
    return sorted(shown.values(), key=lambda game: game["heading"] != "Most annotated")


def _explorer(study: Study, rules: Rules) -> list[dict[str, Any]]:
    """For each position: its marks, its moves, and for each square the move it counts as and where it leads."""
    nodes = tree.nodes(study.openings, rules, EXPLORER_POSITIONS)
    places = {key: place for place, key in enumerate(nodes)}
    data = []
    for node in nodes.values():
        state, links = node.state, {}
        for square in state.legal():
            if node.merged[square] in node.moves:
                key, symmetry = tree.smallest(state.play(square))
                links[square] = [node.merged[square], places.get(key), symmetry]
        moves = sorted(node.moves.items(), key=lambda item: (-item[1].sum(), item[0]))
        cells = "".join(str(state.owner(10 + square)) for square in range(81))
        rows = _explorer_rows(moves, is_first=not state.decided)
        data.append({"cells": cells, "games": node.games, "side": "XO"[state.turn], "links": links, "moves": rows})
    return data if data and data[0]["games"] else []


def _explorer_rows(moves: list[tuple[int, Array]], is_first: bool) -> list[list[Any]]:
    outcomes = np.array([counts for _, counts in moves], np.int64).reshape(-1, 4)
    scores = np.column_stack(intervals.score(*outcomes[:, 1:].T)).tolist()
    rows = []
    for (square, _), counts, (score, low, high) in zip(moves, outcomes.tolist(), scores, strict=True):
        name = first_move_name(square) if is_first else ""
        rows.append([square, sum(counts), *counts[1:], percent(score, 0), between(low, high), name])
    return rows
