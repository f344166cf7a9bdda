"""A figure as part of a page."""

import re

from markupsafe import Markup
from matplotlib.figure import Figure

from .figure_style import INK, PAPER, svg_text


def inline_svg(figure: Figure, name: str) -> Markup:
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
