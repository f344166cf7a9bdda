"""uttt validate"""

import sys
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from .console import say, say_json
from .groups import AsJson, Files, Reading, Scheduler

if TYPE_CHECKING:
    from uttt_notation.verdicts import Census, Problem

    from .session import Session

REPAIR_HINTS = 20
# Enough for nearly all games with one or two slips, and little enough not to hold up a large file.
HINT_EFFORT = 60_000


def validate(
    files: Files,
    reading: Reading,
    as_json: AsJson = False,
    strict: Annotated[bool, typer.Option("--strict", help="Also flag text that is not canonical UPGN.")] = False,
    scheduler: Scheduler = None,
) -> None:
    """Referee every game, and explain each error.

    \b
    uttt validate club.upgn
    uttt validate replays/ --rules most-boards
    uttt validate moves.txt --notation col-row --json
    """
    from uttt_notation.api.verdict_rows import verdict_rows
    from uttt_notation.bulk.part import identity
    from uttt_notation.verdicts import Census

    from .session import session

    with session(files, reading, scheduler=scheduler, quiet=True, strict=strict) as run:
        census, formats, shown = Census(), Counter[str](), 0
        for part in run.collection.heard(identity if as_json else None):
            if (as_json or part.problems) and sys.stdout.isatty():
                run.bar.clear()
            for row in verdict_rows(part) if as_json else ():
                say_json(row)
            for problem in () if as_json else part.problems:
                explain(problem, hint=shown < REPAIR_HINTS)
                census.notations[problem.notation] += 1
                census.rules[problem.rules] += 1
                shown += 1
            census.add(part.census)
            formats[part.format] += part.count
        run.bar.clear()
        if run.games and not as_json:
            say(_summary(run, census, formats), bold=True, fg="red" if run.invalid or run.failed_files else "green")


def explain(problem: "Problem", hint: bool) -> None:
    """A compiler-style error."""
    from unicodedata import combining, east_asian_width

    fault = problem.fault
    say(problem.headline(), bold=True)
    if problem.excerpt and problem.excerpt.text:
        text, caret = problem.excerpt.text.replace("\t", " "), problem.excerpt.caret
        say(f"{fault.line:>5} | {text}")
        if caret is not None:
            before = text[:caret]
            cells = caret + (
                0 if before.isascii() else sum((east_asian_width(c) in "WF") - bool(combining(c)) for c in before)
            )
            say(f"{'':>{len(f'{fault.line:>5}')}} | {' ' * cells}{'^' * min(fault.width, 40)}", fg="red")
    if fault.legal_under:
        say(
            f"   help: the game is valid under {' or '.join(fault.legal_under)}; "
            "name the variant with --rules or a Variant tag",
            fg="cyan",
        )
    if fault.fits_o_first:
        say("   help: if O started, say so with --first O or a First tag", fg="cyan")
    if hint and problem.record and fault.code != "not-canonical":
        from uttt_notation.replay.repair import repairs

        for best in repairs(problem.record(), most=1, effort=HINT_EFFORT):
            if best.changes[0].kind != "first" and not (best.changes[0].kind == "rules" and fault.legal_under):
                then = "the whole game is then legal" if best.sure else "`uttt repair` lists other readings"
                say(f"   help: {'perhaps ' * (not best.sure)}{best.description}; {then}", fg="cyan")


def _few(names: Iterable[str], plural: str) -> str:
    names = list(names)
    return " and ".join(names) if len(names) <= 2 else f"{len(names)} {plural}"


def _summary(run: "Session", census: "Census", formats: Counter[str]) -> str:
    from uttt_notation.game.rules import rules_from_bits
    from uttt_notation.render.words import counted
    from uttt_notation.verdicts import STOPPED, STOPPED_AT_FIRST_BOARD, UNDECIDED

    rules = [f"{rules_from_bits(bits)} rules" for bits in census.rules]
    detected = (
        _few(+formats, "formats"),
        _few(census.notations, "notations") + " notation" * (len(census.notations) <= 2),
        _few(rules, "rule sets"),
    )
    where = (
        counted(len(run.files), "file")
        if len(run.files) > 1
        else run.files[0][0].replace("-", "<stdin>", run.files[0][0] == "-")
    )
    verdict = (
        f"{run.games - run.invalid:,} valid, {run.invalid:,} invalid"
        if run.invalid
        else "all valid"
        if run.games > 1
        else "valid"
    )
    text = f"{where}: {counted(run.games, 'game')}, {verdict} ({', '.join(detected)})"
    if stopped := census.endings[STOPPED] + census.endings[STOPPED_AT_FIRST_BOARD]:
        text += f"; {stopped:,} with a result on an unfinished board"
        if early := census.endings[STOPPED_AT_FIRST_BOARD]:
            text += f", of which {early:,} at the first won board (try --rules first-board)"
    if census.endings[UNDECIDED]:
        text += f"; {census.endings[UNDECIDED]:,} with no result"
    return text + (f"; {counted(run.failed_files, 'file')} not read to the end" if run.failed_files else "")
