"""`uttt engine` runs our engine as a bot, which a match runner talks to over standard input and output."""

import random
import sys
import threading
from collections.abc import Iterator
from itertools import chain
from typing import Annotated

from uttt_notation.basics.errors import UtttError
from uttt_notation.engine.engine import require_searchable
from uttt_notation.game.rules import Rules, parse_rules
from uttt_notation.matches.engine_bot import EngineBot
from uttt_notation.matches.program_adapter import ProgramAdapter
from uttt_notation.matches.protocols import PROTOCOLS, detect_protocol

from ..options import flag


def engine(
    protocol: Annotated[
        str | None,
        flag("--protocol", "NAME", "ugi, codingame, riddles or theaigames. By default the first line read decides."),
    ] = None,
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
    uttt engine
    uttt engine --protocol codingame --move-time 50
    """
    if protocol is not None and protocol not in PROTOCOLS:
        raise UtttError(f"the protocols are {', '.join(PROTOCOLS)}, not {protocol!r}")
    lines = _read_lines()
    if protocol is None:
        require_searchable(parse_rules(rules or "standard"))  # Wrong rules are refused before waiting for a line.
        first_line = next(lines, None)
        if first_line is None:
            return
        adapter = detect_protocol(first_line)
        lines = chain([first_line], lines)
    else:
        adapter = PROTOCOLS[protocol]
    rule_set = _choose_rules(rules, adapter)

    output_lock = threading.Lock()

    def send_line(text: str) -> None:
        # Under UGI, the searching thread and the reading thread both answer.
        with output_lock:
            print(text, flush=True)

    bot = EngineBot(rule_set, move_time, random.Random(seed).getrandbits(32), send_line)
    adapter.serve(bot, lines)


def _choose_rules(words: str | None, adapter: type[ProgramAdapter]) -> Rules:
    """Return the rules to play by. Raises UtttError if the engine or the protocol cannot be used with them."""
    rules = parse_rules(words or adapter.usual_rules)
    require_searchable(rules)
    if feature := adapter.unsupported_feature(rules, None):
        raise UtttError(f"the protocol {adapter.protocol} has no way to tell a bot about {feature}")
    return rules


def _read_lines() -> Iterator[str]:
    """Yield each line of standard input that is not blank, with single spaces between its words."""
    for line in sys.stdin.buffer:
        if words := line.decode(errors="replace").split():
            yield " ".join(words)
