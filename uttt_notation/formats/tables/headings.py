"""What a row of headings says of a table's layout. It is a hint, which the moves below may overrule."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from ...basics.text import folded_name
from ...referee.tag_names import likely_tag_for_field, tag_for_field, valid_tag_name
from ..fields import GAME_NAMES, MOVE_NAMES, coordinate_fields
from ..prose import words
from ..roles import is_counting
from ..trial import holds_moves
from .layouts import Layout
from .rows import ANNOTATED, ID_NAMES, PAIR_NUMBER_NAMES, Row, Shape, side_of

# The heading that --columns gives a second column of moves.
CONTINUED = "moves continued"


def _folded(cells: Sequence[str]) -> list[str]:
    return [folded_name(cell) if len(cell) < 40 and not cell.startswith("tag:") else "?" for cell in cells]


def is_header(cells: Sequence[str]) -> bool:
    names = _folded(cells)
    if any(name in (*GAME_NAMES, *MOVE_NAMES, "move1") for name in names) or coordinate_fields(names):
        return not any(cell.endswith(":") for cell in cells) or len([cell for cell in cells if cell]) > 2
    if any(name in PAIR_NUMBER_NAMES for name in names if name) and {"X", "O"} <= set(map(side_of, names)):
        return True
    return {"x", "o"} <= set(names) <= {"x", "o", "", "comment", *ID_NAMES} or _heads_results(cells)


def _heads_results(cells: Sequence[str]) -> bool:
    """Two players and a result or position, side by side. Labels would have their values between them."""
    tags = [likely_tag_for_field(cell) or tag_for_field(cell) for cell in cells if cell]
    has_players = any({one, other} == {"X", "O"} for one, other in pairwise(tags))
    is_between = any(tags[place : place + 3] == ["X", "Result", "O"] for place in range(len(tags)))
    return (has_players or is_between) and bool({"Result", "FEN"} & set(tags)) and tags.count("X") == 1


def is_ours(names: Sequence[str]) -> bool:
    """Whether we may have written this table, so that its other columns are tags whatever they are called."""
    tags = names[: -2 if names[-1] == ANNOTATED else -1]
    return "Result" in tags and names[len(tags)] == "moves" and all(valid_tag_name(name) == name for name in tags)


def names_moves(columns: Mapping[str, str]) -> bool:
    return not columns.keys().isdisjoint(("moves", "move", "row", "board"))


def renamed(cells: Sequence[str], columns: Mapping[str, str]) -> list[str] | None:
    """Headings with the names that --columns gives them. None if it names one that is not there."""
    meant = {*map(tag_for_field, columns), *(GAME_NAMES if names_moves(columns) else ())}
    is_taken = [not meant.isdisjoint((tag_for_field(cell), folded_name(cell))) for cell in cells]
    names = [
        f"tag:Other_{valid_tag_name(cell)}" if taken else cell for cell, taken in zip(cells, is_taken, strict=True)
    ]
    for name, given in columns.items():
        places = [_place_of(heading, cells) for heading in ([given] if given in cells else given.split("+"))]
        for number, place in enumerate(places):
            if place is None:
                return None
            names[place] = CONTINUED if number else name
    return names


def _place_of(heading: str, cells: Sequence[str]) -> int | None:
    """Failing an exact match, case and punctuation do not matter."""
    alike = (place for place, cell in enumerate(cells) if folded_name(cell) == folded_name(heading) != "")
    return cells.index(heading) if heading in cells else next(alike, None)


def id_column(names: Sequence[str], moves: Sequence[int], sample: Sequence[Row]) -> int | None:
    """The column that names each row's game. One that is headed "id" may as well number the rows."""
    own = [folded_name(name) if place not in moves else "" for place, name in enumerate(names)]
    for name in filter(own.__contains__, ID_NAMES):
        if name != "id" or not is_counting([row.cell(own.index(name)) for row in sample]):
            return own.index(name)
    return None


def numbered_run(names: Sequence[str]) -> tuple[int, ...]:
    """The columns that are headed like 1, 2, 3 or "Move 1", "Move 2"."""
    matches = (re.fullmatch("([a-z]*)([0-9]+)", name) for name in _folded(names))
    numbers = {place: match for place, match in enumerate(matches) if match}
    last_word = numbers[max(numbers)][1] if numbers else ""
    run = tuple(place for place, match in numbers.items() if match[1] == last_word)
    return run if is_counting([numbers[place][2] for place in run[:3]]) else ()


def layout_of(headings: Sequence[str], below: Sequence[Row]) -> tuple[Layout, tuple[str, ...]]:
    """And the only notations that it allows, if any.

    Headings can mean two things (Move may be a number, X a player or a move), so the rows below decide.
    """
    names = _folded(headings)

    def filled(place: int) -> list[str]:
        return [cell for row in below[:20] if (cell := row.cell(place)) and cell != headings[place]]

    def word_count(place: int) -> int:
        return max((len(words(cell.replace(",", " "))) for cell in filled(place)), default=0)

    if lists := [place for place, name in enumerate(names) if name in GAME_NAMES]:
        return Layout(Shape.GAME_A_ROW, (max(lists, key=word_count),)), ()
    if "move1" in names:
        return Layout(Shape.GAME_A_ROW, tuple(p for p, name in enumerate(names) if re.fullmatch(r"move\d+", name))), ()
    single = next((place for place, name in enumerate(names) if name in MOVE_NAMES), None)
    counts = single is None or all(re.fullmatch(r"\d+[.)]?", cell) for cell in filled(single))
    if counts and (found := coordinate_fields(cell for cell in headings if not cell.startswith("tag:"))):
        return Layout(Shape.MOVE_A_ROW, tuple(map(headings.index, found[0]))), found[1]
    sides = tuple(place for place, name in enumerate(names) if side_of(name))
    sides_hold_moves = any(holds_moves(cell) for place in sides for cell in filled(place))
    if single is None and _heads_results(headings) and not sides_hold_moves:
        return Layout(Shape.GAME_A_ROW, ()), ()
    if single is None or (counts and sides and len(set(filled(sides[0]))) >= len(filled(sides[0])) > 0):
        return Layout(Shape.PAPER if sides else Shape.GAME_A_ROW, sides), ()
    return Layout(Shape.GAME_A_ROW if word_count(single) > 3 else Shape.MOVE_A_ROW, (single,)), ()
