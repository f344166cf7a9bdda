"""uttt replay and uttt position"""

import re
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from uttt_notation import UtttError

from .console import note, say, say_board, say_json
from .groups import AsJson, Reading, RulesFlag, flag

if TYPE_CHECKING:
    from uttt_notation.record import Record

    from .session import Session

# Arrow keys as terminals and Windows send them, and letters for where there are none.
_KEYS = {
    1: ("\x1b[C", "\x1bOC", "\xe0M", " ", "l"),
    -1: ("\x1b[D", "\x1bOD", "\xe0K", "\x7f", "h"),
    -1000: ("\x1b[A", "\x1bOA", "\xe0H", "\x1b[H", "\x1b[1~", "g"),
    1000: ("\x1b[B", "\x1bOB", "\xe0P", "\x1b[F", "\x1b[4~", "G"),
}


def replay(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A file of games; - is standard input.", show_default=False)
    ],
    reading: Reading,
    game: Annotated[int, typer.Option(min=1, metavar="N", help="Which game of the file.")] = 1,
    ply: Annotated[
        int | None, flag(None, "--ply", "N", "Show the position after this many marks (default: the last).", min=0)
    ] = None,
    output: Annotated[
        str | None,
        flag(None, "-o --output", "FILE", "The viewer (.html), an animation (.gif) or a picture (.svg, .png)."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show a game's board. On a terminal, step through it with the arrow keys.

    \b
    uttt replay club.upgn --game 3
    uttt replay club.upgn --ply 20 -o position.png
    uttt replay club.upgn -o game.html
    """
    from uttt_notation.api.game import Game
    from uttt_notation.formats.output import refuse_inputs

    from .session import session

    with session([file], reading, quiet=True) as run:
        if (record := _find(run, game)) is None:
            return
        position = Game._of(record).position(ply)
        if output:
            refuse_inputs(output, run.collection.files)
            Game._of(record).save(output, ply)
            note(f"wrote {output}")
        if as_json:
            x, o = position._state.score()
            row = {"position": position.text(), "turn": position.turn, "legal": position.legal_moves}
            say_json(row | {"result": position.result, "score": {"x": x, "o": o}})
        elif not output and ply is None and file != "-" and sys.stdin.isatty() and sys.stdout.isatty():
            _step_through(record)
        elif not output:
            _show(record, record.plies if ply is None else ply)


def _find(run: "Session", number: int) -> "Record | None":
    """The game, if it is valid or --on-illegal keeps it. Other games' faults are of no concern."""
    from uttt_notation.api.collection import as_records
    from uttt_notation.bulk.part import identity

    if len(run.files) > 1:
        raise UtttError("replay takes one file, and this folder has several")
    for part in run.collection.heard(identity):
        if run.games >= number:
            run.bar.clear()
            problem = next((problem for problem in part.problems if problem.game == number), None)
            run.invalid = bool(problem)
            if problem:
                say(problem.headline(), error=True)
                note(
                    "shown up to the illegal move"
                    if problem.kept
                    else "--on-illegal truncate shows a game up to an illegal move"
                )
            games = [] if part.value is None else part.value
            games = games if isinstance(games, list) else games.take(games["game"] == number)
            return next((record for record in as_records(games) if record.number == number), None)
    if run.games and not run.failed_files:
        raise UtttError(f"{run.files[0][0]}: there is no game {number}; the last is game {run.games}")
    return None


def _show(record: "Record", ply: int) -> None:
    from uttt_notation.api.game import Game
    from uttt_notation.render.board_text import LEGEND
    from uttt_notation.render.words import game_title, label

    game = Game._of(record)
    position = game.position(ply)
    say(f"{game_title(record)}  {game.result}  (game {record.number}, {game.rules} rules)", bold=True)
    played = f": {game.position(ply - 1).turn} played {game.moves[ply - 1]}" if ply else ""
    say(f"Ply {ply} of {record.plies}{played}")
    say_board(position._state, position._last)
    for comment in game.comments.get(ply, [])[:5]:
        say(f"{{{label(comment, 400)}}}")
    say(LEGEND, dim=True)


def _step_through(record: "Record") -> None:
    ply = record.plies
    sys.stdout.write("\x1b[?1049h")  # the alternate screen
    try:
        while True:
            sys.stdout.write("\x1b[H\x1b[J")
            _show(record, ply)
            say("left/right: step   up/down: start/end   q: quit", dim=True)
            sys.stdout.flush()
            # Keys that are held down arrive several at a time.
            for key in re.findall(r"\x1b[\[O][0-9]*[A-Z~]|\xe0.|[\s\S]", typer.getchar()) or ["q"]:
                if key in ("q", "Q", "\x1b"):
                    return
                ply = max(0, min(record.plies, ply + sum(step for step, keys in _KEYS.items() if key in keys)))
    except EOFError:
        return
    finally:
        sys.stdout.write("\x1b[?1049l")


def position(
    text: Annotated[
        str,
        typer.Argument(
            metavar="TEXT",
            help="A position in any notation; - reads one a line from standard input.",
            show_default=False,
        ),
    ],
    to: Annotated[
        str | None, flag(None, "--to", "NAME", "Print it as ufen, utn, board-fen, ultimattt or utttai.")
    ] = None,
    rules: RulesFlag = "standard",
) -> None:
    """Draw a position, or convert it to another position notation.

    \b
    uttt position "9/9/9/3O5/4X4/9/9/9/9 X 7"
    uttt position "9/9/9/9/o3x4/9/9/9/9 x 0" --to ufen
    """
    from uttt_notation.game.rules import parse_rules
    from uttt_notation.notations.positions import read_position, write_position

    for number, line in enumerate(sys.stdin if text == "-" else [text], 1):
        if line.strip() or text != "-":
            try:
                state = read_position(line.lstrip("\ufeff"), parse_rules(rules))
            except UtttError as error:
                raise UtttError(f"<stdin>:{number}: {error}" if text == "-" else str(error)) from None
            if to:
                say(write_position(state, to))
            else:
                say_board(state)
                say(write_position(state))
