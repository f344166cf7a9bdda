"""Plans the games of `uttt tune`, and makes the versions of a bot that play them.

A tuning is a match in two parts. In the first, the players *plus* and *minus* play the pairs of games that spsa.py
learns from. In the second, the *confirmation*, the player *tuned* plays *start*, with openings of its own.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..basics.errors import UtttError, check_count
from ..basics.notes import Notes
from .players import Player, split_protocol
from .schedule import MatchPlan, ScheduledGame
from .settings import MatchSettings, PlayerSpec, plan_match
from .spsa import Parameter, Values
from .ugi import UgiAdapter

PLUS, MINUS, TUNED, START = "plus", "minus", "tuned", "start"
DEFAULT_GAMES = 4000
_MIN_GAMES = 4
# One pair of games in this many is for the confirmation.
_PAIRS_PER_CONFIRMATION_PAIR = 5

_PLACEHOLDER = re.compile(r"(?<!\$)\{([A-Za-z_]\w*)\}")


@dataclass(frozen=True, kw_only=True)
class TuningPlan(MatchPlan):
    """The plan of a tuning. Its players have the command with its placeholders, and `with_values` fills those."""

    spec: PlayerSpec
    parameters: tuple[Parameter, ...]

    @property
    def total_games(self) -> int:
        return self.games_per_pairing

    @property
    def confirmation_pairs(self) -> int:
        return max(self.total_games // 2 // _PAIRS_PER_CONFIRMATION_PAIR, 1)

    @property
    def tuning_pairs(self) -> int:
        return self.total_games // 2 - self.confirmation_pairs

    def scheduled_games(self) -> Iterator[ScheduledGame]:
        """Yield the games in order. Each fifth opening is kept for the confirmation, so both parts get a like mix."""
        plus, minus, tuned, start = self.players
        tags = {"Tuning": f"{' '.join(map(str, self.parameters))}, {self.total_games} games, seed {self.seed}"}
        cycles = range(self.total_games // 2)
        confirmation_cycles = cycles[::_PAIRS_PER_CONFIRMATION_PAIR][: self.confirmation_pairs]
        pairs = [(cycle, plus, minus) for cycle in cycles if cycle not in confirmation_cycles]
        pairs += [(cycle, tuned, start) for cycle in confirmation_cycles]
        for pair, (cycle, first, second) in enumerate(pairs, 1):
            yield ScheduledGame(2 * pair - 1, pair, cycle, (first, second), is_second_of_pair=False, extra_tags=tags)
            yield ScheduledGame(2 * pair, pair, cycle, (second, first), is_second_of_pair=True, extra_tags=tags)

    def with_values(self, player: Player, values: Values) -> Player:
        """Return one of the plan's players, ready to play with these values."""
        if not isinstance(self.spec, str):
            return replace(player, function=partial(self.spec, **values))
        filled = Player.from_text(player.name, fill_placeholders(self.spec, values))
        options = {name: format_value(value) for name, value in option_values(self.spec, values).items()}
        return replace(player, command=filled.command, builtin=filled.builtin, tuned_options=options)


def plan_tuning(spec: PlayerSpec, parameters: Sequence[Parameter], settings: MatchSettings, notes: Notes) -> TuningPlan:
    """Return the plan of a tuning. Raises UtttError if the bot, a parameter or a setting is wrong."""
    games = DEFAULT_GAMES if settings.games is None else settings.games
    check_count("games", games, minimum=_MIN_GAMES)
    if games % 2:
        raise UtttError(f"a tuning plays its games in pairs, so their number must be even, and {games} is not")
    _check_parameters(spec, parameters)

    start_spec = fill_placeholders(spec, start_values(parameters)) if isinstance(spec, str) else spec
    plan = plan_match([("the bot", start_spec)], replace(settings, games=games), notes)
    [bot] = plan.players
    if isinstance(spec, str):
        _, command = split_protocol(spec)
        bot = replace(bot, text=command)
    return TuningPlan(
        tuple(replace(bot, name=name) for name in (PLUS, MINUS, TUNED, START)),
        plan.rules,
        plan.time_control,
        games,
        seed=plan.seed,
        opening_for_cycle=plan.opening_for_cycle,
        spec=spec,
        parameters=tuple(parameters),
    )


def _check_parameters(spec: PlayerSpec, parameters: Sequence[Parameter]) -> None:
    """Raise UtttError unless each parameter has a way to reach the bot, and each placeholder has a parameter."""
    names = [parameter.name for parameter in parameters]
    if not names:
        raise UtttError("there is nothing to tune; name a parameter, as in --param c=1.4:0..3")
    for name in names:
        if names.count(name) > 1:
            raise UtttError(f"the parameter {name} is given twice")
    if not isinstance(spec, str):
        return
    for name in _PLACEHOLDER.findall(spec):
        if name not in names:
            raise UtttError(f"the command has {{{name}}}, so it needs --param {name}=START:LOW..HIGH")
    protocol, _ = split_protocol(spec)
    for name in option_values(spec, start_values(parameters)):
        if protocol != UgiAdapter.protocol:
            raise UtttError(
                f"the command has no {{{name}}} to put that parameter in; "
                "only a UGI bot, written as ugi:COMMAND, can be sent one as an option"
            )


def start_values(parameters: Sequence[Parameter]) -> Values:
    return {parameter.name: parameter.start for parameter in parameters}


def fill_placeholders(command: str, values: Values) -> str:
    """Return the command with each {NAME} replaced by that parameter's value."""
    for name, value in values.items():
        command = command.replace(f"{{{name}}}", format_value(value))
    return command


def option_values(command: str, values: Values) -> Values:
    """Return the values that the command has no placeholder for. They are sent as UGI options."""
    return {name: value for name, value in values.items() if f"{{{name}}}" not in command}


def format_value(value: float) -> str:
    """Write a number without an exponent, which some bots cannot read."""
    return str(value) if isinstance(value, int) else np.format_float_positional(value, trim="0")


def format_values(values: Values) -> str:
    """Return text such as "depth=3, c=1.25"."""
    return ", ".join(f"{name}={format_value(value)}" for name, value in values.items())
