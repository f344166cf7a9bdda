"""Converts a matplotlib figure to SVG that can be placed directly in an HTML page, next to other figures."""

import re

from markupsafe import Markup
from matplotlib.figure import Figure

from .figure_style import BACKGROUND_COLOUR, TEXT_COLOUR, svg_text

# The <style> element would apply to the whole page.
_METADATA_OR_STYLE = re.compile(r"<metadata>.*?</metadata>|<style.*?</style>", re.DOTALL)
# Nothing refers to the ids of groups, such as "axes_1", and every figure has the same ones.
_GROUP_WITH_ID = re.compile(r'<g id="[a-zA-Z0-9_.]+_\d+">')
# Matches what stands before the id of a clip path or a marker, such as "p0123456789", where it is defined or used.
_BEFORE_HASHED_ID = re.compile(r'(<[a-zA-Z]+ id="|"url\(#|: url\(#|xlink:href="#|" id=")(?=[a-z]+[0-9a-f]{10}[")])')
_STYLE_ATTRIBUTE = re.compile(r'style="[^"]*"')
_FONT_FAMILIES = re.compile(r"'DejaVu Sans'[^;\"]*")
# The <svg> tag has three matches: two namespaces, which HTML does not need, and the size, which the page's CSS sets.
_NAMESPACE_OR_SIZE = re.compile(r' xmlns(:xlink)?="[^"]*"| width="[\d.]+pt" height="[\d.]+pt"')


def inline_svg(figure: Figure, id_prefix: str) -> Markup:
    """Return an <svg> element that uses the page's font and colours. Each figure needs its own `id_prefix`."""
    svg = _METADATA_OR_STYLE.sub("", svg_text(figure, embeds_fonts=False))
    svg = _GROUP_WITH_ID.sub("<g>", svg)
    svg = _BEFORE_HASHED_ID.sub(rf"\1{id_prefix}-", svg)
    svg = _STYLE_ATTRIBUTE.sub(lambda match: _use_page_theme(match[0]), svg)
    svg = _NAMESPACE_OR_SIZE.sub("", svg, count=3)
    return Markup(re.sub(r"\s*\n\s*", " ", svg))


def _use_page_theme(style: str) -> str:
    style = _FONT_FAMILIES.sub("inherit", style)
    return style.replace(TEXT_COLOUR, "var(--text)").replace(BACKGROUND_COLOUR, "none")
