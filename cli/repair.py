"""uttt repair"""

from collections import Counter
from contextlib import ExitStack
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from uttt_notation import UtttError

from . import console
from .console import note, say, say_json
from .groups import AsJson, Files, Reading, flag

if TYPE_CHECKING:
    from uttt_notation.record import Record
    from uttt_notation.replay.repair import Mended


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
    from uttt_notation.formats import format_for_name
    from uttt_notation.formats.output import refuse_inputs
    from uttt_notation.replay.repair import repairs

    from .session import session

    if interactive and (not output or "-" in files):
        raise UtttError("--interactive needs -o for the repaired games, and standard input for your answers")
    if output and getattr(format_for_name(output), "name", "upgn") != "upgn":
        raise UtttError("repair writes UPGN, which can also hold the games that stay invalid; name the output .upgn")
    if output == "-" and as_json:
        raise UtttError("--json and -o - would both write to standard output")
    with session(files, reading, quiet=True) as run, ExitStack() as stack:
        refuse_inputs(output or "-", run.collection.files)
        stream, fates = None, Counter[str]()
        for record in run.every_record():
            found = repairs(record)
            if record.fault or as_json:
                run.bar.clear()
            if as_json:
                say_json(
                    {
                        "file": record.file,
                        "game": record.number,
                        "valid": not record.fault,
                        "repairs": list(map(_as_json, found)),
                    }
                )
            if record.fault and (interactive or not as_json):
                _show(record, found, error=as_json or output == "-")
            chosen = _ask(found) if interactive and found else found[0] if found and found[0].sure else None
            fates[_fate(record, chosen, found)] += 1
            if output:
                stream = stream or stack.enter_context(console.output(output))
                stream.write(_text(record, chosen, found).encode())
        run.bar.clear()
        if fates:
            counts = ", ".join(f"{count:,} {fate}" for fate, count in fates.items())
            note(
                f"{counts}; written to {output}"
                if output
                else counts.replace("repaired", "with a sure repair (-o makes it)")
            )


def _fate(record: "Record", chosen: "Mended | None", found: list["Mended"]) -> str:
    if not record.fault:
        return "valid"
    if chosen:
        return "repaired"
    return "in doubt" if found else "with no repair found"


def _as_json(mended: "Mended") -> dict[str, Any]:
    from uttt_notation.game.state import RESULTS, SIDES
    from uttt_notation.notations.moves import default_spellings

    record = mended.record
    return {
        "moves": [default_spellings(record.rules.levels)[square] for square in record.main.squares],
        "edits": [asdict(change) for change in mended.changes],
        "rules": str(record.rules),
        "first": SIDES[record.start.turn],
        "result": RESULTS[record.result],
        "chance": round(mended.chance, 4),
        "sure": mended.sure,
    }


def _show(record: "Record", found: list["Mended"], error: bool) -> None:
    from uttt_notation.verdicts import Problem

    assert record.fault, "only an invalid game is shown"
    say(Problem.of(record, record.fault).headline(), error=error, bold=True)
    for number, mended in enumerate(found, 1):
        chance = f"{mended.chance:.0%}" if mended.chance >= 0.005 else "<1%"
        say(f"  {number}. {chance:>4}  {mended.description}{' (sure)' * mended.sure}", error=error)
    if not found:
        say(
            "  no repair of up to three slips was found" if record.parsed else "  the text must be corrected by hand",
            error=error,
        )


def _ask(found: list["Mended"]) -> "Mended | None":
    while True:
        answer = typer.prompt(f"  Which repair (1-{len(found)}, or 0 for none)", 1 if found[0].sure else 0, err=True)
        if 0 <= answer <= len(found):
            return [None, *found][int(answer)]


def _text(record: "Record", chosen: "Mended | None", found: list["Mended"]) -> str:
    from uttt_notation.formats.export import game_text
    from uttt_notation.formats.unrepaired import unrepaired_text
    from uttt_notation.notations.moves import NOTATIONS
    from uttt_notation.replay.repair import marked

    if record.fault and not chosen:
        if record.fault.code == "too-large" and not record.text:
            note(
                f"{record.file}: game {record.number} is too large to copy, so the output has only a mark in its place"
            )
        guesses = "".join(
            f"; {'or' if place else 'perhaps'} {other.description}" for place, other in enumerate(found[:3])
        )
        return unrepaired_text(record, record.fault.message + guesses)
    record = marked(chosen) if chosen else record
    return game_text(record, record.notation if record.notation in NOTATIONS else None)
