"""Words the coach's findings for a pupil. The page, the homework and the terminal all use these sentences."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from ..basics.text import format_count, join_names, shorten_text
from ..coaching.game_study import Exercise, GameStudy
from ..coaching.profile import PlayerProfile, SkillRecord, Weakness
from ..game.rules import STANDARD
from ..game.state import DRAW, SIDES, win_for
from ..records.game_tree import GameTree
from ..stats.player_names import is_named
from ..stats.standings import parse_round
from .text_format import describe_turn

NO_STRENGTHS = "These games do not show a clear strength yet. Record a few more."
NO_WEAKNESSES = "No kind of error came up twice in these games."
NO_EXERCISES = "The review found no clear error in these games, so there is nothing to practise."
ACCURACY_NOTE = "Each bar is your accuracy in a game, which is 100% if none of your moves gave anything away."
CHANCES_NOTE = "A chance is a turn on which you could have made that error, and could also have avoided it."

_MIN_GAMES_FOR_A_TREND = 4
# With fewer games than this, a change in accuracy is often chance.
_MIN_GAMES_TO_TRUST = 10
# A smaller change in accuracy than this counts as none.
_MIN_CHANGE = 5


class TrendPoint(NamedTuple):
    label: str
    accuracy: int


def describe_results(profile: PlayerProfile) -> str:
    """Return a sentence such as "This is based on 4 games with recorded moves. You won 2 and drew 1." """
    wins = sum(study.game.result == win_for(study.side) for study in profile.studies)
    draws = sum(study.game.result == DRAW for study in profile.studies)
    losses = sum(study.game.result == win_for(1 - study.side) for study in profile.studies)
    counts = {"won": wins, "drew": draws, "lost": losses}
    results = join_names([f"{verb} {count:,}" for verb, count in counts.items() if count])
    basis = f"This is based on {format_count(len(profile.studies), 'game')} with recorded moves."
    return f"{basis} You {results}." if results else basis


def describe_strength(record: SkillRecord) -> str:
    return f"You got this right in {record.chances - record.errors:,} of {record.chances:,} chances."


def describe_weakness(profile: PlayerProfile, record: SkillRecord) -> str:
    """Return how often the player made an error and, if there are enough games, how that has changed."""
    text = f"You made this error in {record.errors:,} of {record.chances:,} chances."
    earlier, later = (SkillRecord.from_studies(record.skill, half) for half in _halves(profile.studies))
    if len(profile.studies) >= _MIN_GAMES_FOR_A_TREND and earlier.chances and later.chances:
        text += (
            f" That was {earlier.errors:,} of {earlier.chances:,} in your earlier games,"
            f" and {later.errors:,} of {later.chances:,} in your later ones."
        )
    return text


def describe_example(weakness: Weakness) -> str:
    example = weakness.example
    names = example.game.move_notation.square_names
    return weakness.record.skill.example.format(played=names[example.played], better=names[example.better])


def trend_points(profile: PlayerProfile) -> list[TrendPoint]:
    """Return the player's accuracy in each game that has one, the oldest first."""
    return [
        TrendPoint(describe_game(study.game, study.side), study.accuracy)
        for study in profile.studies
        if study.accuracy is not None
    ]


def describe_trend(profile: PlayerProfile) -> str:
    """Compare the accuracy of the player's earlier games with that of their later ones."""
    studies = [study for study in profile.studies if study.accuracy is not None]
    if len(studies) < _MIN_GAMES_FOR_A_TREND:
        return f"It takes {_MIN_GAMES_FOR_A_TREND} games to show a trend, and you have {len(studies)} so far."
    earlier, later = (round(fmean(study.accuracy or 0 for study in half)) for half in _halves(studies))
    verb = "stayed about the same" if abs(later - earlier) < _MIN_CHANGE else "rose" if later > earlier else "fell"
    text = f"Your accuracy {verb}: it was {earlier}% in your earlier games, and {later}% in your later ones."
    return text if len(studies) >= _MIN_GAMES_TO_TRUST else f"{text} With so few games, that may be chance."


def describe_game(game: GameTree, side: int) -> str:
    """Return a label such as "Round 3, against Ben". No tag is used but the round, the date and the opponent."""
    round_name = parse_round(game.tags.get("Round", ""))
    date = game.tags.get("Date", "?")
    when = f"Round {round_name}" if round_name else f"Game {game.number}" if "?" in date else date
    opponent = game.tags.get(SIDES[1 - side], "")
    label = shorten_text(when, 20)
    return f"{label}, against {shorten_text(opponent, 30)}" if is_named(opponent) else label


def describe_source(exercise: Exercise) -> str:
    """Return where an exercise comes from, with its rules if they are unusual."""
    source = f"{describe_game(exercise.game, exercise.state.turn)}, move {exercise.move_number}"
    return source if exercise.state.rules == STANDARD else f"{source} ({exercise.state.rules} rules)"


def describe_task(exercise: Exercise) -> str:
    if exercise.best_value == 1:
        goal = "Find a move that wins"
    else:
        goal = (
            "Defend: find a move that keeps you in the game"
            if exercise.is_defensive
            else "Find a move that keeps you ahead"
        )
    return f"{describe_turn(exercise.state)}. {goal}."


def describe_answer(exercise: Exercise) -> str:
    """Return the sentences that name every good move, and the move of the game."""
    names = exercise.game.move_notation.square_names
    *others, last = (names[square] for square in exercise.good)
    answer = f"The good moves are {', '.join(others)} and {last}." if others else f"The only good move is {last}."
    return f"{answer} In the game you played {names[exercise.played]}."


def _halves(studies: Sequence[GameStudy]) -> tuple[Sequence[GameStudy], Sequence[GameStudy]]:
    middle = len(studies) // 2
    return studies[:middle], studies[middle:]
