"""Classifies a JSON value as a game of a known shape, a wrapper around several games, or something else."""

from typing import Any

from ...basics.text import folded_name
from ...referee.read_settings import ReadSettings
from ...referee.tag_names import tag_for_label
from ..boards.signs import parse_board_cells
from ..cell_text import plain_text
from ..field_names import GAME_ID_NAMES, MOVE_LIST_NAMES
from ..field_tags import is_counting_up
from ..move_conversion import candidate_conversions
from ..source import Source
from .as_table import parse_json_board
from .game_keys import find_moves_key
from .move_arrays import classify_move_keys
from .riddles_result import is_riddles_result


def is_independent_item(value: Any) -> bool:
    """Return whether an item of an array is a whole game or a row of a table, and not just one part of a game."""
    if isinstance(value, dict):
        has_game_id = any(folded_name(key) in GAME_ID_NAMES and key != "id" for key in value)
        return bool(find_moves_key(value)) or has_game_id or not classify_move_keys(tuple(value)).square
    if not isinstance(value, list):
        return False
    is_move = len(value) in (2, 3) and all(part in range(10) for part in value)
    is_four_numbers = len(value) == 4 and all(part in range(4) for part in value)
    is_board_row = len(value) == 9 and parse_board_cells([plain_text(cell).strip() for cell in value] * 9) is not None
    return not (is_move or is_four_numbers or is_board_row)


def has_known_shape(value: Any) -> bool:
    """Return whether a value is one game whose moves can be read without detecting a layout."""
    moves_key = find_moves_key(value)
    moves = value[moves_key] if moves_key else value
    if not isinstance(moves, list):
        if moves_key is not None and len(candidate_conversions([moves], ReadSettings(), may_have_dates=False)) == 1:
            return True  # the moves are a string that needs no conversion
        return is_riddles_result(value)
    if moves and isinstance(moves[0], dict):
        return _objects_name_squares(moves)
    is_board_or_boards = any(map(parse_json_board, [moves, *moves[:1]]))
    return not is_board_or_boards


def _objects_name_squares(moves: list[Any]) -> bool:
    square_keys = classify_move_keys(tuple(moves[0])).square
    if len(square_keys) != 1:
        return bool(square_keys)
    # A single key such as "move" might instead have the move's number, or another object.
    first_values = [move.get(square_keys[0]) for move in moves[:4] if isinstance(move, dict)]
    return not isinstance(first_values[0], dict) and not is_counting_up(list(map(plain_text, first_values)))


def unwrap_games(value: Any, source: Source) -> list[Any] | None:
    """Return the games inside a value, or None if it is not a wrapper.

    A wrapper is an array of games, an object like {"games": [...]}, an object whose values are all games, or a
    pandas data frame.
    """
    if isinstance(value, list):
        return value if value and is_independent_item(value[0]) and not parse_json_board(value) else None
    if not isinstance(value, dict) or find_moves_key(value):
        return None
    if rows := _data_frame_rows(value):
        return rows
    for key, games in value.items():
        if isinstance(games, list) and games and (folded_name(key) == "games" or find_moves_key(games[0])):
            wrapper_fields = {name: field for name, field in value.items() if name != key}
            return _add_wrapper_fields(games, wrapper_fields, source)
    return list(value.values()) if value and all(map(find_moves_key, value.values())) else None


def _add_wrapper_fields(games: list[Any], fields: dict[str, Any], source: Source) -> list[Any]:
    """A wrapper may name the players and the starter of all its games. Its other fields are not read."""
    shared = {key: field for key, field in fields.items() if tag_for_label(key) in ("X", "O", "First")}
    for key in fields.keys() - shared.keys():
        source.note_unread_field(key)
    return [shared | game if isinstance(game, dict) else game for game in games] if shared else games


def _data_frame_rows(value: dict[str, Any]) -> list[Any] | None:
    """Return the rows of a frame that pandas saved with orient="split" or with its default, orient="columns"."""
    names, rows = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(rows, list):
        is_rectangular = all(isinstance(row, list) and len(row) == len(names) for row in rows)
        return [dict(zip(map(str, names), row, strict=True)) for row in rows] if is_rectangular else None
    moves = next((column for name, column in value.items() if folded_name(name) in MOVE_LIST_NAMES), None)
    if not (moves and isinstance(moves, dict)):
        return None
    if all(isinstance(column, dict) and column.keys() == moves.keys() for column in value.values()):
        return [{name: column[index] for name, column in value.items()} for index in moves]
    return None
