"""uttt repair"""

from collections import Counter
from contextlib import ExitStack
from typing import Annotated

import typer

from uttt_notation import api

from . import saving
from .console import note, say, say_json
from .groups import AsJson, Files, Reading, flag
from .session import session


def repair(
    files: Files,
    reading: Reading,
    output: Annotated[
        str | None, flag(None, "-o --output", "FILE", "Write all games as UPGN, with the sure repairs made.")
    ] = None,
    interactive: Annotated[bool, typer.Option("--interactive", help="Ask which repair to make; needs -o.")] = False,
    as_json: AsJson = False,
) -> None:
    """Find what an invalid game most likely was: up to three slips, or other rules, starter or result.

    A repair is made unasked only if it is at least 20 times likelier than the next. The input is never changed.

    \b
    uttt repair class.xlsx
    uttt repair class.xlsx -o class.upgn --interactive
    """
    _check_flags(files, output, interactive, as_json)
    with session(files, reading, quiet=True) as run, ExitStack() as stack:
        api.refuse_inputs(output or "-", run.collection.files)
        stream, fates = None, Counter[str]()
        for game in api.examine(run.collection):
            if game.problem or as_json:
                run.bar.clear()
            if as_json:
                say_json(game.as_json())
            if interactive or not as_json:
                _show(game, error=as_json or output == "-")
            chosen = _ask(game.found) if interactive and game.found else game.sure_repair
            fates[_fate(game, chosen)] += 1
            if output:
                stream = stream or stack.enter_context(saving.opened(output))
                stream.write(_text(game, chosen).encode())
        run.bar.clear()
        _sum_up(fates, output)


def _check_flags(files: list[str], output: str | None, interactive: bool, as_json: bool) -> None:
    if interactive and (not output or "-" in files):
        raise api.UtttError("--interactive needs -o for the repaired games, and standard input for your answers")
    if output == "-" and as_json:
        raise api.UtttError("--json and -o - would both write to standard output")
    if output:
        api.check_repair_output(output)


def _show(game: "api.Examined", error: bool) -> None:
    if game.problem is None:
        return
    say(game.problem.headline(), error=error, bold=True)
    for number, mended in enumerate(game.found, 1):
        chance = f"{mended.chance:.0%}" if mended.chance >= 0.005 else "<1%"
        say(f"  {number}. {chance:>4}  {mended.description}{' (sure)' if mended.sure else ''}", error=error)
    if not game.found:
        cause = "no repair of up to three slips was found" if game.is_readable else "the text must be corrected by hand"
        say(f"  {cause}", error=error)


def _ask(found: list["api.Mended"]) -> "api.Mended | None":
    while True:
        answer = typer.prompt(f"  Which repair (1-{len(found)}, or 0 for none)", 1 if found[0].sure else 0, err=True)
        if 0 <= answer <= len(found):
            return [None, *found][int(answer)]


def _fate(game: "api.Examined", chosen: "api.Mended | None") -> str:
    if not game.problem:
        return "valid"
    if chosen:
        return "repaired"
    return "in doubt" if game.found else "with no repair found"


def _text(game: "api.Examined", chosen: "api.Mended | None") -> str:
    if not game.can_be_copied:
        note(f"{game.file}: game {game.game} is too large to copy, so the output has only a mark in its place")
    return game.upgn(chosen)


def _sum_up(fates: Counter[str], output: str | None) -> None:
    counts = ", ".join(f"{count:,} {fate}" for fate, count in fates.items())
    if fates and output:
        note(f"{counts}; written to {output}")
    elif fates:
        note(counts.replace("repaired", "with a sure repair (-o makes it)"))
