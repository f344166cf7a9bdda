"""uttt report"""

from typing import Annotated

import typer

from uttt_notation import api

from .console import note
from .groups import By, Choosing, Depth, Files, Reading, Scheduler, flag
from .session import session


def report(
    files: Files,
    reading: Reading,
    choosing: Choosing,
    output: Annotated[str, typer.Option("-o", "--output", metavar="FILE", help="The page to write.")] = "report.html",
    title: Annotated[
        str | None, flag(None, "--title", "TEXT", "The page's title; by default from the file's name.")
    ] = None,
    depth: Depth = 1,
    by: By = None,
    figures: Annotated[str | None, flag(None, "--figures", "FOLDER", "Also save each figure into this folder.")] = None,
    figure_format: Annotated[str, typer.Option(metavar="png|svg", help="The kind of those files.")] = "png",
    scheduler: Scheduler = None,
) -> None:
    """Write one self-contained HTML page: findings, heatmaps, an opening explorer, ratings and games.

    \b
    uttt report league.upgn -o league.html
    uttt report club/ --player Ada --title "Ada's season" --figures figures/
    """
    if figure_format not in ("png", "svg"):
        raise api.UtttError(f"figures are saved as png or svg, not {figure_format!r}")
    with session(files, reading, choosing, scheduler) as run:
        studies = api.write_report(run.collection, output, title, by, depth)
        if run.has_results(bool(studies)):
            note(f"wrote {output}")
        if figures and studies:
            note(f"wrote {api.save_figures(studies, figures, figure_format)} figures into {figures}")
