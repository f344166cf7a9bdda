"""A bot's own figures for a move, which comments hold as `[%name value]`."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

COMMAND_START = "[%"
# What follows the opening. A value may hold brackets of its own.
METRIC = r"(?P<name>[^\s\[\]]+) +(?P<value>(?:[^\[\]]|\[[^\[\]]*\])*)\]"
WHOLE_NUMBER = r"-?(0|[1-9][0-9]{0,17})"
NUMBER = r"[-+]?(((0|[1-9][0-9]{0,17})(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,3})?|inf|nan)"
BOOLEAN = r"true|false|True|False"

MetricValue = int | float | bool | str


@lru_cache(4096)
def metric_name(field: str) -> str:
    """One word for a heading such as "time (ms)"."""
    name = re.sub(r"\W+", "_", field).strip("_") or "figure"
    return {"eval": "eval", "evals": "eval", "clock": "clk", "clk": "clk"}.get(name.lower(), name)


def metrics_comment(figures: Mapping[str, object]) -> str:
    """Empty values are left out."""
    said = ((metric_name(str(name)), value) for name, value in figures.items() if value is not None)
    return " ".join([f"{COMMAND_START}{name} {text}]" for name, value in said if (text := str(value))])


def parse_metrics(comments: Iterable[str]) -> dict[str, MetricValue]:
    parts = (part for comment in comments for part in comment.split(COMMAND_START)[1:])
    return {match["name"]: _typed(match["value"]) for part in parts if (match := re.match(METRIC, part))}


def _typed(text: str) -> MetricValue:
    if re.fullmatch(WHOLE_NUMBER, text):
        return int(text)
    if re.fullmatch(NUMBER, text):
        return float(text)
    return text.lower() == "true" if re.fullmatch(BOOLEAN, text) else text
