"""Computes the statistics for the HTML report of a collection, and writes the report and its figures."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from ..basics.errors import UtttError
from ..files.input_file import file_extension
from ..files.output_file import atomic_write, check_not_a_document_name, check_not_an_input
from ..formats import format_for_file_name
from ..game.rules import Rules
from ..pipeline.folder_settings import club_settings
from ..render.charts import FIGURES
from ..render.figure_style import save_figure
from ..render.page_tags import PageTags
from ..render.report_headlines import FocusPlayer
from ..render.report_page import render_report_page
from ..render.report_section import ReportContext
from ..stats.losses import describe_failures
from ..stats.move_scores import MoveScores
from ..stats.repeated_games import describe_repeats
from ..stats.report_data import ReportData
from .club import load_club
from .collection import Collection, Statistic
from .players import note_similar_names
from .summaries import SplitBy, parse_split_tags, validate_depth
from .tournament import read_tournament

# If a smaller share of the games are repeats, a note says so, but the top of the report does not.
_REPEAT_SHARE_TO_SHOW = 0.01
_SOURCES_WITHOUT_A_NAME = ("", "standard input", "a data frame", "Python")


def write_report(
    collection: Collection, path: str, title: str | None, by: SplitBy, depth: int, page_tags: PageTags
) -> Mapping[Rules, ReportData]:
    """Write the report, and return the statistics that it shows. If there are no games, nothing is written.

    Raises UtttError if `path` is one of the inputs, or is named like another kind of file.
    """
    check_not_an_input(path, collection.files)
    _check_report_name(path)
    tags = parse_split_tags(by)
    statistics = [Statistic(partial(ReportData.from_batch, depth=validate_depth(depth)))]
    if tags:
        statistics.append(Statistic(MoveScores.from_batch, tuple(tags.values())))
    club = load_club(collection.paths)
    tournament = read_tournament(collection, statistics, club.roster, club.system)
    groups, *scores_by_tag = tournament.statistics
    data_by_rules = {rules: data for (rules, _), data in groups.items()}
    for key, standings in tournament.standings().items():
        if key in groups:
            groups[key].standings = standings
    if not data_by_rules:
        return data_by_rules

    source_names = ["standard input" if name == "-" else Path(name).name or name for name in collection.source_names]
    player = collection.chosen_player
    context = ReportContext(
        title or _club_title(collection) or _default_title(source_names),
        source_names,
        collection.left_out.total(),
        collection.truncated_count,
        {rules: collection.illegal_moves_by_player(rules) for rules in data_by_rules},
        _collect_caveats(collection, data_by_rules),
        FocusPlayer(player, collection.is_chosen_player) if player else None,
        list(tags),
        scores_by_tag[0] if scores_by_tag else {},
        notation=collection.notation,
        page_tags=page_tags,
    )
    page = render_report_page(data_by_rules, context)
    with atomic_write(path) as stream:
        stream.write(page.encode())
    page_tags.add_notes(collection.notes)
    return data_by_rules


def _check_report_name(path: str) -> None:
    if file_extension(path) in (".html", ".htm"):
        return
    description = "an HTML page (name it .html, and print it from a browser for a PDF)"
    check_not_a_document_name(path, description)
    if format_for_file_name(path):
        raise UtttError(f"{path}: the report is {description}")


def _collect_caveats(
    collection: Collection, data_by_rules: Mapping[Rules, ReportData]
) -> dict[Rules | None, list[str]]:
    """Return the warnings to show about each rule set, and under None those about all. Each also becomes a note."""
    caveats: dict[Rules | None, list[str]] = {}
    for rules, data in data_by_rules.items():
        caveats[rules] = []
        if repeat_count := data.repeats.count():
            message = describe_repeats(repeat_count, data.summary.games)
            collection.add_rules_note(rules, message)
            if repeat_count >= _REPEAT_SHARE_TO_SHOW * data.summary.games:
                caveats[rules].append(message)
        rating_caveats = data.rating_fit.caveats() if data.supports_ratings else []
        for message in rating_caveats + describe_failures(data.bots.losses.table()) + data.bots.programs.caveats():
            collection.add_rules_note(rules, message)
            caveats[rules].append(message)
    caveats[None] = note_similar_names(collection, [data.advice_evidence.pairings for data in data_by_rules.values()])
    return caveats


def _club_title(collection: Collection) -> str | None:
    return club_settings(collection.files).title if collection.files else None


def _default_title(source_names: list[str]) -> str:
    """Return a title made from the only file's name, such as "Spring league" for spring_league.upgn."""
    stem = source_names[0].partition(".")[0] if len(source_names) == 1 else ""
    words = stem.replace("_", " ").replace("-", " ")
    if words in _SOURCES_WITHOUT_A_NAME:
        return "A collection of games"
    return words[0].upper() + words[1:]


def save_figures(data_by_rules: Mapping[Rules, ReportData], folder: str, image_format: str, notation: str) -> int:
    """Save each figure of the report into a folder, as png or svg. Returns the number of files."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    for rules, data in data_by_rules.items():
        prefix = f"{str(rules).replace(' ', '+')}_" if len(data_by_rules) > 1 else ""
        for name, draw in FIGURES.items():
            with atomic_write(Path(folder, f"{prefix}{name}.{image_format}")) as stream:
                save_figure(draw(data, notation), stream, image_format)
    return len(data_by_rules) * len(FIGURES)
