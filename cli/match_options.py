"""Declares and reads the arguments and flags of the commands that run bots: `match`, `test` and `tune`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

from uttt_notation.basics.errors import UtttError
from uttt_notation.basics.notes import Notes
from uttt_notation.collection.collection import Collection
from uttt_notation.collection.reporters import RaisingReporter
from uttt_notation.game.rules import Rules
from uttt_notation.matches.settings import OpeningReader, PlayerSpec, PlaySettings
from uttt_notation.records.batch import Batch
from uttt_notation.referee.read_settings import ReadSettings

from .options import argument, flag

_CLOCKS = "Clocks and limits"

Players = Annotated[
    list[str],
    argument(
        "NAME=[PROTOCOL:]COMMAND...",
        "The players. PROTOCOL is codingame (the default), riddles, theaigames or ugi. "
        "In place of a command, name a built-in player: random, engine, engine-N, search or search-N.",
    ),
]
MatchRules = Annotated[
    str | None,
    flag("--rules", "WORDS", "The rule variants. The default is most-boards with a codingame bot, else standard."),
]
SavedGames = Annotated[str | None, flag("-o --output", "FILE", "Save the games in this file, each as soon as it ends.")]
Resume = Annotated[bool, flag("--resume", None, "Continue from the games in the file that -o names.")]


@dataclass
class PlayFlags:
    """The flags that say how bots are run."""

    move_time: Annotated[
        int | None,
        flag(
            "--move-time",
            "MS",
            "The milliseconds for each move (default: 100, or 500 with theaigames).",
            _CLOCKS,
            min=1,
        ),
    ] = None
    clock: Annotated[
        str | None,
        flag("--clock", "MS+MS", "The time for the whole game, and the time added per move, as in 10000+100.", _CLOCKS),
    ] = None
    margin: Annotated[
        int | None, flag("--margin", "MS", "How late an answer may be without losing (default: 50).", _CLOCKS, min=0)
    ] = None
    nodes: Annotated[
        int | None, flag("--nodes", "N", "Have UGI bots search this many nodes for each move.", _CLOCKS, min=1)
    ] = None
    depth: Annotated[
        int | None, flag("--depth", "N", "Have UGI bots search to this depth for each move.", _CLOCKS, min=1)
    ] = None
    option: Annotated[
        list[str] | None,
        flag("--option", "[NAME.]OPTION=VALUE", "Set an option of every UGI bot, or of the one named. Repeatable."),
    ] = None
    concurrency: Annotated[
        int | None,
        flag("--concurrency -j", "N", "How many games to play at once (default: one fewer than the cores).", min=1),
    ] = None
    seed: Annotated[
        int, flag("--seed", "S", "The seed for built-in players and all other random choices (default: 0).", min=0)
    ] = 0

    def to_settings(self) -> PlaySettings:
        """Return the flags as settings. Raises UtttError for an --option that has no value."""
        options = {}
        for text in self.option or []:
            name, equals_sign, value = text.partition("=")
            if not name or not equals_sign:
                raise UtttError(f"--option takes OPTION=VALUE, such as Hash=64 or new.Hash=64, not {text!r}")
            options[name] = value
        return PlaySettings(
            move_time=self.move_time,
            clock=self.clock,
            margin=self.margin,
            nodes=self.nodes,
            depth=self.depth,
            options=options,
            concurrency=self.concurrency,
            seed=self.seed,
        )


def parse_player(text: str) -> tuple[str, PlayerSpec]:
    """Split NAME=COMMAND. A player given without a name is named after its whole text, such as "random"."""
    name, equals_sign, spec = text.partition("=")
    is_in_a_flag = name.rpartition(" ")[2].startswith("--")  # as in "./bot --depth=3"
    return (name, spec) if equals_sign and not is_in_a_flag else (text, text)


def parse_openings(openings: str | None, notes: Notes) -> Literal["balanced"] | OpeningReader | None:
    if openings is None:
        return None
    if openings == "balanced":
        return "balanced"
    return partial(_read_openings, openings, notes)


def _read_openings(path: str, notes: Notes, rules: Rules) -> Iterator[Batch]:
    return Collection.from_files([path], ReadSettings(rules=rules), RaisingReporter(notes)).batches()
