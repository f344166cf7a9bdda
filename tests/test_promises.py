"""The two promises of DEVELOPERS.md: programs keep working, and stored games keep opening.

To add to the public surface, run this file; it adds the new lines to public_surface.txt and never removes one.
"""

import inspect
import json
import tempfile
from pathlib import Path

import pytest
from support import LEAGUE, SAMPLES
from typer.main import get_command
from typer.testing import CliRunner
from uttt_notation.cli.main import build

import uttt_notation as uttt
from uttt_notation.api.inputs import ReadOptions
from uttt_notation.api.tables import TABLE_NAMES
from uttt_notation.formats import FORMATS
from uttt_notation.notations.moves import NOTATIONS
from uttt_notation.render.charts import FIGURES

SURFACE = Path(__file__).with_name("public_surface.txt")
STORED = Path(__file__).with_name("stored")
# These keys hold a mapping whose own keys are data.
MAPPINGS = ("results", "squares", "boards", "first_moves", "openings", "moves", "tags", "by")


def signature(name, function):
    yield name
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        where = place if parameter.kind == parameter.POSITIONAL_OR_KEYWORD else "keyword"
        default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
        if parameter.name != "self":
            yield f"{name}({where}: {parameter.name}{default})"


def library():
    for name in uttt.__all__:
        thing = getattr(uttt, name)
        is_error = isinstance(thing, type) and issubclass(thing, Exception)
        yield from [f"{name}({thing.__base__.__name__})"] if is_error else signature(name, thing)
        for member, value in vars(thing).items() if isinstance(thing, type) else ():
            if not member.startswith("_"):
                yield from signature(f"{name}.{member}", value) if callable(value) else [f"{name}.{member}"]
    yield from (f"InvalidGame.{name}" for name in vars(uttt.InvalidGame("")))
    for kind, names in {
        "option": ReadOptions.__annotations__,
        "format": FORMATS,
        "notation": NOTATIONS,
        "figure": FIGURES,
    }.items():
        yield from (f"{kind} {name}" for name in names)
    games = list(uttt.select(LEAGUE, player=["random", "search-30"]))
    frames = {
        name: getattr(uttt, name)(games)
        for name in ("games", "plies", "validate", "explore", "ratings", "cross_table", "compare")
    }
    for name, frame in (frames | {name: uttt.table(games, name) for name in TABLE_NAMES}).items():
        yield f"columns of {name}: " + " ".join(frame.columns)


def keys(prefix, value, is_mapping=False):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        path = f"{prefix}.{'*' if is_mapping or isinstance(key, int) else key}"
        yield from [] if path.endswith("*") else [path]
        yield from keys(path, inner, key in MAPPINGS and not is_mapping)


def command():
    for name, each in get_command(build()).commands.items():
        yield f"uttt {name} " + " ".join(flag for parameter in each.params for flag in parameter.opts if flag[0] == "-")
    slips, game = SAMPLES / "faulty/slips.upgn", SAMPLES / "annotated.upgn"
    with tempfile.TemporaryDirectory() as folder:
        (ending := Path(folder, "ending")).write_text(next(uttt.read(game)).position().text())
        runs = [
            ["validate", slips, "--json"],
            ["repair", slips, "--json"],
            ["stats", game, "--by", "X", "--json"],
            ["analyse", game, "--nodes", 100, "--simulations", 10, "--json"],
            ["solve", ending, "--json"],
            ["convert", STORED / "1/games.upgn", "--to", "jsonl"],
            *([name, game, "--json"] for name in ("replay", "explore", "ratings", "compare")),
        ]
        for words in runs:
            for line in CliRunner().invoke(build(words[0]), list(map(str, words))).stdout.splitlines():
                yield from keys(f"json {words[0]}", json.loads(line))


def surface():
    """A line for each thing that a program can rely on."""
    lines = set()
    for line in [*library(), *command()]:
        listed = line.startswith(("uttt ", "columns of "))
        words = line.split()
        head = 2 if words[0] == "uttt" else 3
        lines |= {" ".join([*words[:head], word]).strip() for word in ["", *words[head:]]} if listed else {line}
    return lines


def test_the_public_surface_only_grows_and_only_on_purpose():
    promised, found = set(SURFACE.read_text().splitlines()), surface()
    assert sorted(promised - found) == [], "these were promised, and are gone or changed"
    assert sorted(found - promised) == [], "these are new: if they are to be kept for good, run this file"


@pytest.mark.parametrize("path", sorted(STORED.glob("*/games.*")), ids=lambda path: f"{path.parent.name}/{path.name}")
def test_stored_games_open_whole(path):
    """Beside each stored file is the UPGN of what it held. Neither is ever edited."""
    expected = path.with_name(f"expected.{path.suffix[1:]}.upgn")
    expected = expected if expected.exists() else path.with_name("games.upgn")
    assert "".join(f"{game}\n" for game in uttt.read(path)) == expected.read_text("utf-8")


def test_every_format_that_is_written_and_read_has_a_stored_file():
    both_ways = {name for name, format in FORMATS.items() if format.read and format.write}
    assert both_ways <= {path.suffix[1:] for path in STORED.glob("*/games.*")}


if __name__ == "__main__":
    SURFACE.write_text("".join(f"{line}\n" for line in sorted(surface() | set(SURFACE.read_text().splitlines()))))
