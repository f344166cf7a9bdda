"""uttt report"""

from pathlib import Path
from typing import Annotated

import typer

from uttt_notation import UtttError

from .console import note
from .groups import By, Choosing, Depth, Files, Reading, Scheduler, flag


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
    from uttt_notation.api.pictures import write_report
    from uttt_notation.formats.output import whole_file
    from uttt_notation.render.canvas import save
    from uttt_notation.render.charts import FIGURES

    from .session import session
    from .stats import say_if_empty

    if figure_format not in ("png", "svg"):
        raise UtttError(f"figures are saved as png or svg, not {figure_format!r}")
    with session(files, reading, choosing, scheduler) as run:
        studies = write_report(run.collection, output, title, by, depth)
        if say_if_empty(run, bool(studies)):
            note(f"wrote {output}")
        if figures and studies:
            Path(figures).mkdir(parents=True, exist_ok=True)
            for rules, study in studies.items():
                prefix = f"{str(rules).replace(' ', '+')}_" if len(studies) > 1 else ""
                for name, draw in FIGURES.items():
                    with whole_file(Path(figures, f"{prefix}{name}.{figure_format}")) as stream:
                        save(draw(study), stream, figure_format)
            note(f"wrote {len(studies) * len(FIGURES)} figures into {figures}")
