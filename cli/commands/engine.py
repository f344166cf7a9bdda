"""`uttt engine` runs our engine as a bot, which a match runner talks to over standard input and output."""

import random
import sys
import threading
from collections.abc import Iterator
from typing import Annotated

import typer

from uttt_notation.basics.errors import UtttError
from uttt_notation.engine.engine import require_searchable
from uttt_notation.game.rules import parse_rules
from uttt_notation.matches.codingame import CodinGameAdapter
from uttt_notation.matches.engine_bot import EngineBot
from uttt_notation.matches.protocols import PROTOCOLS

from ..options import flag


def engine(
    protocol: Annotated[str, typer.Option(metavar="NAME", help="The protocol: ugi, codingame or riddles.")] = "ugi",
    move_time: Annotated[
        int | None,
        flag("--move-time", "MS", "Think for at most this many milliseconds, whatever the runner offers.", min=1),
    ] = None,
    rules: Annotated[
        str | None,
        flag(
            "--rules",
            "WORDS",
            "The rule variants. The default is most-boards for codingame, and otherwise standard.",
            envvar="UTTT_RULES",
        ),
    ] = None,
    seed: Annotated[int | None, flag("--seed", "S", "The random seed. By default it differs each time.", min=0)] = None,
) -> None:
    """Run our engine as a bot for any match runner. It reads standard input and answers on standard output.

    \b
    uttt engine --protocol ugi
    uttt engine --protocol codingame --move-time 50
    """
    if protocol not in PROTOCOLS:
        raise UtttError(f"the protocols are {', '.join(PROTOCOLS)}, not {protocol!r}")
    adapter = PROTOCOLS[protocol]
    rule_set = parse_rules(rules or ("most-boards" if adapter is CodinGameAdapter else "standard"))
    require_searchable(rule_set)
    if feature := adapter.unsupported_feature(rule_set, None):
        raise UtttError(f"the protocol {protocol} has no way to tell a bot about {feature}")

    output_lock = threading.Lock()

    def send_line(text: str) -> None:
        # Under UGI, the searching thread and the reading thread both answer.
        with output_lock:
            print(text, flush=True)

    bot = EngineBot(rule_set, move_time, random.Random(seed).getrandbits(32), send_line)
    adapter.serve(bot, _read_lines())


def _read_lines() -> Iterator[str]:
    """Yield each line of standard input that is not blank, with single spaces between its words."""
    for line in sys.stdin.buffer:
        if words := line.decode(errors="replace").split():
            yield " ".join(words)
