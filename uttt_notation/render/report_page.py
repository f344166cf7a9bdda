"""The report: one HTML page that needs nothing else, with a part for each rule set."""

from collections.abc import Mapping

import pandas as pd

from .. import __version__
from ..basics.text import format_count, shorten_text
from ..game.rules import Rules
from ..stats import advice, standings, summary_tables
from ..stats.accumulators import GroupKey
from ..stats.report_data import FEW_GAMES, ReportData
from .html_page import MAX_PAGE_BYTES, render_page
from .report_section import ReportContext, ReportSection
from .text_tables import page_table, score_headings

# What keeps the page under MOST_BYTES whatever the input. Rule sets are dropped from the end until it fits.
MOST_FULL_PARTS = 4
MOST_PARTS = 12


def render_report_page(studies: Mapping[Rules, ReportData], context: ReportContext) -> str:
    """`studies` come most games first."""
    large = [rules for rules, study in studies.items() if study.summary.games >= FEW_GAMES]
    shown = [rules for rules in studies if rules not in large[MOST_FULL_PARTS:]][:MOST_PARTS]
    parts = [ReportSection(place, rules, studies, context) for place, rules in enumerate(shown)]
    overview = _overview(studies) if len(studies) > 1 else None
    while True:
        text = render_page(
            "report.html",
            title=shorten_text(context.title, 100),
            sources=_sources(context.sources),
            games=format_count(sum(study.summary.games for study in studies.values()), "game"),
            context=context,
            overview=None if overview is None else page_table(overview, None, score_headings("starter")),
            parts=parts,
            caveat=advice.CAVEAT,
            tie_breaks=standings.TIE_BREAKS_NOTE,
            version=__version__,
        )
        if len(text.encode()) <= MAX_PAGE_BYTES or len(parts) == 1:
            return text
        parts.pop()


def _sources(names: list[str]) -> str:
    more = f" and {format_count(len(names) - 3, 'more file')}" if len(names) > 3 else ""
    return ", ".join(shorten_text(name, 60) for name in names[:3]) + more


def _overview(studies: Mapping[Rules, ReportData]) -> pd.DataFrame:
    rows: dict[GroupKey, pd.DataFrame] = {}
    for rules, study in studies.items():
        is_large = study.summary.games >= FEW_GAMES
        table = study.first_player.plain_table if is_large else summary_tables.first_player(study.summary)
        rows[rules, ()] = table.assign(mean_plies=summary_tables.lengths(study.summary).mean_plies)
    return summary_tables.stack_groups(rows)
