"""Reads and writes *metrics*: named values about a move, such as a bot's search depth, in a comment like `[%depth 9]`.

The public API calls them `figures`.
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

COMMAND_START = "[%"
# The text after COMMAND_START. A value may contain one level of brackets of its own.
METRIC = r"(?P<name>[^\s\[\]]+) +(?P<value>(?:[^\[\]]|\[[^\[\]]*\])*)\]"
# The values that are converted from text. A number with a leading zero or very many digits stays text.
WHOLE_NUMBER = r"-?(0|[1-9][0-9]{0,17})"
NUMBER = r"[-+]?(((0|[1-9][0-9]{0,17})(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,3})?|inf|nan)"
BOOLEAN = r"true|false|True|False"
# PGN has standard names for these.
_STANDARD_NAMES = {"eval": "eval", "evals": "eval", "clock": "clk", "clk": "clk"}

MetricValue = int | float | bool | str


@lru_cache(4096)
def metric_name(field: str) -> str:
    """Return the one-word name for a column heading or JSON key: "time (ms)" gives "time_ms"."""
    name = re.sub(r"\W+", "_", field).strip("_") or "figure"
    return _STANDARD_NAMES.get(name.lower(), name)


def metrics_comment(metrics: Mapping[str, object]) -> str:
    """Return a comment such as "[%depth 9] [%nodes 1000]". A metric whose value is None or empty is left out."""
    commands = []
    for name, value in metrics.items():
        if value is not None and (text := str(value)):
            commands.append(f"{COMMAND_START}{metric_name(str(name))} {text}]")
    return " ".join(commands)


def parse_metrics(comments: Iterable[str]) -> dict[str, MetricValue]:
    """Return the metrics in some comments by name, with numbers and booleans converted from text."""
    metrics = {}
    for comment in comments:
        for command in comment.split(COMMAND_START)[1:]:
            if match := re.match(METRIC, command):
                metrics[match["name"]] = _convert_value(match["value"])
    return metrics


def _convert_value(text: str) -> MetricValue:
    if re.fullmatch(WHOLE_NUMBER, text):
        return int(text)
    if re.fullmatch(NUMBER, text):
        return float(text)
    if re.fullmatch(BOOLEAN, text):
        return text.lower() == "true"
    return text
