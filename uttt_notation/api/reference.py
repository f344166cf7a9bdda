"""What `uttt formats` lists."""

from ..formats import FORMATS
from ..game.rules import VARIANTS
from ..notations.moves import NOTATIONS
from ..notations.positions import POSITION_NOTATIONS
from .position import Position

_EXAMPLE_SQUARE = 38


def format_rows() -> list[list[str]]:
    rows = []
    for name, format in sorted(FORMATS.items()):
        abilities = [ability for ability, function in (("read", format.read), ("write", format.write)) if function]
        rows += [[name, ", ".join(abilities), format.summary], ["", "", f"  {format.example}"]]
    return rows


def notation_rows() -> list[list[str]]:
    return [[name, notation.spellings[_EXAMPLE_SQUARE], notation.meaning] for name, notation in NOTATIONS.items()]


def position_examples() -> dict[str, str]:
    position = Position().play("e5").play("d6")
    return {name: position.text(name) for name in POSITION_NOTATIONS}


def variant_meanings() -> dict[str, str]:
    return dict(VARIANTS)
