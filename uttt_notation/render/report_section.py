"""Prepares the report's section for one rule set. Each table and figure is made only if the games can support it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd
from matplotlib.figure import Figure

from ..basics.text import format_count, shorten_text
from ..game.rules import Rules
from ..records.batch import Batch, concatenate_batches
from ..stats import advice, game_flow, summary_tables
from ..stats.accumulators import GroupKey
from ..stats.advice_effects import NOT_TESTED
from ..stats.move_scores import MIN_GAMES_TO_SHOW, MoveScores, ScoreTable, adjusted_tables, player_columns
from ..stats.pairings import against_others, outcomes_by
from ..stats.report_data import MIN_GAMES_FOR_STATISTICS, ReportData
from ..stats.standings import ROUND_COLUMN_PREFIX, reorder_for_display
from ..stats.theory_tables import add_opening_theory, departures_table
from ..stats.versions import find_versions
from ..theory.opening_theory import TOLERANCE, load_theory
from ..theory.rule_sets import describe_known_results
from . import charts, heatmaps
from .board_page import BoardGames, fit_sample, list_all_games
from .inline_svg import inline_svg
from .move_names import table_in_notation
from .page_data import packed_games
from .page_tags import PageTags
from .report_bots import BotReport
from .report_headlines import FocusPlayer, describe_missing_adjustment, write_headlines
from .report_player_errors import describe_player_errors
from .report_rounds import RoundResults, group_by_round
from .report_tips import TipText, describe_tips
from .text_format import describe_best_line
from .text_tables import CrossTableCell, TextTable, cross_table_cells, report_table, score_headings

_MAX_ROWS = 100
# This is enough for every player in a report on fewer than FEW_GAMES games, even if nobody played twice.
_MAX_STANDINGS_ROWS = 2 * MIN_GAMES_FOR_STATISTICS
_MAX_ROUND_COLUMNS = 9
_MAX_CROSS_TABLE_PLAYERS = 12
# Each section embeds an interactive board. Their games share this many bytes, but none gets less than a quarter.
_BYTES_FOR_GAMES = 1_250_000
_MAX_BYTE_SHARES = 4
# These figures need enough results per move, so they are added with the openings and not with the other figures.
_SCORE_FIGURES = ("first-move-score", "openings")
_ACCURACY_COLUMNS = ["player", "games", "accuracy", "inaccuracies", "mistakes", "blunders"]
_Z_95 = 1.96


@dataclass
class ReportContext:
    """What the report needs to know besides the statistics: where its games came from, and what the user asked for."""

    title: str
    # The names of the input files.
    sources: list[str]
    # How many games were left out as invalid, and how many were kept only up to an illegal move.
    invalid_count: int = 0
    truncated_count: int = 0
    # For each rule set, the number of games in which each player made an illegal move.
    illegal_games_by_player: Mapping[Rules, Mapping[str, int]] = field(default_factory=dict)
    # Warnings to the reader about one rule set or, under the key None, about all the games.
    caveats: Mapping[Rules | None, list[str]] = field(default_factory=dict)
    focus: FocusPlayer | None = None
    # The tags given to --by, and the scores of each group of games that they form.
    split_tags: list[str] = field(default_factory=list)
    scores_by_group: Mapping[GroupKey, MoveScores] = field(default_factory=dict)
    # The notation that moves are shown in, and which tags the embedded games may have.
    notation: str = "grid"
    page_tags: PageTags = field(default_factory=PageTags)


class ReportSection:
    """Everything that the templates show for one rule set, as text, formatted tables and SVG.

    With fewer than FEW_GAMES games, the section is a hand-out, which lists the standings and every game. With more, it
    has the full statistics. The templates read only the public attributes, and leave out whatever is missing.
    """

    def __init__(
        self, index: int, rules: Rules, data_by_rules: Mapping[Rules, ReportData], context: ReportContext
    ) -> None:
        self._rules = rules
        self._data = data = data_by_rules[rules]
        self._context = context

        self.index = index
        # Every HTML id in the section starts with this.
        self.id_prefix = f"s{index}-"
        self.rules_name = str(rules)
        self.rules_description = " ".join(rules.describe() + describe_known_results(rules))
        self.has_lost_turns = rules.lose_turn
        self.game_count = data.summary.games
        self.game_count_text = format_count(self.game_count, "game")
        self.is_handout = self.game_count < MIN_GAMES_FOR_STATISTICS
        self.caveats = context.caveats.get(rules, [])

        self.tables: dict[str, TextTable] = {}
        self.figures: dict[str, str] = {}
        # Sentences that go with the table of the same name.
        self.notes: dict[str, str] = {}
        self.cross_table: list[tuple[str, list[CrossTableCell]]] = []
        self.player_errors: list[tuple[str, str]] = []
        self.tips: list[TipText] = []
        self.rounds: list[RoundResults] = []
        # Phrases for what the section would also show if there were more games.
        self.needs_more_games: list[str] = []

        self._add_players()
        self._add_accuracy()
        self._add_thrown_wins()
        self._add_split_table()
        self._add_theory()

        tips = None
        round_headings: list[str] = []
        if self.is_handout:
            self.rounds, round_headings = group_by_round(data)
            self.needs_more_games.append(
                f"opening scores, more heatmaps and tests of common tips (these need {MIN_GAMES_FOR_STATISTICS} games)"
            )
        else:
            self._add_game_statistics()
            self._add_opening_scores()
            tips = self._add_tips(data_by_rules)

        has_moves = data.summary.lengths[1:].any()
        max_bytes = _BYTES_FOR_GAMES // min(len(data_by_rules), _MAX_BYTE_SHARES)
        board_games = self._choose_board_games(round_headings, max_bytes) if has_moves else None
        self.board_games = board_games._replace(notation=context.notation) if board_games else None
        self.bots = BotReport(data, board_games, context.notation)
        self.headlines = write_headlines(data, tips, context.focus, context.notation)

    @property
    def top_figure(self) -> str:
        """The name of the figure beside the headlines. That is the map of scores and theory, if it shows either."""
        has_scores_or_theory = not self._rules.recursive or self._data.first_moves.table.is_clear.any()
        return "first-move-score" if "first-move-score" in self.figures and has_scores_or_theory else "first-moves"

    def _add_table(self, name: str, frame: pd.DataFrame, scorer: str = "starter", max_rows: int = _MAX_ROWS) -> None:
        """Add a table. `scorer` is whose score its column "score" is, or "" if the heading should not say."""
        focus = self._context.focus
        headings = score_headings(scorer, focus.name if focus else None) if scorer else None
        self.tables[name] = report_table(table_in_notation(frame, self._context.notation), max_rows, headings)

    def _add_figure(self, name: str, figure: Figure) -> None:
        self.figures[name] = inline_svg(figure, self.id_prefix + name)

    def _with_focus_score(self, frame: pd.DataFrame, scores: ScoreTable) -> pd.DataFrame:
        """Return the frame with extra columns for the score of the --player, if there is one."""
        focus = self._context.focus
        return frame.join(player_columns(scores, focus.matches)) if focus else frame

    def _add_players(self) -> None:
        # Standings would mislead with --player, because the others have only their games against that player.
        if focus := self._context.focus:
            self._add_opponents(focus)
        elif self._needs_standings():
            self._add_standings()

        if self._data.supports_ratings:
            self._add_ratings()
        elif len(self._data.rating_fit.players) > 1:
            self.needs_more_games.append(f"ratings (these need {MIN_GAMES_TO_SHOW} games per player)")

        if illegal_games := self._context.illegal_games_by_player.get(self._rules):
            frame = pd.DataFrame(illegal_games.items(), columns=["player", "illegal_games"])
            self._add_table("illegal-games", frame, scorer="")

    def _add_opponents(self, focus: FocusPlayer) -> None:
        outcomes = outcomes_by(against_others(self._data.advice_evidence.pairings.rows, focus.matches), ["opponent"])
        opponents = pd.DataFrame(summary_tables.tally_columns(outcomes.to_numpy()), outcomes.index).reset_index()
        if len(opponents):
            most_games_first = opponents.sort_values("games", ascending=False)
            self._add_table("opponents", most_games_first, scorer=shorten_text(focus.name, 20))

    def _needs_standings(self) -> bool:
        """Standings suit a tournament. In a long run of games with no rounds, the ratings say more."""
        data = self._data
        is_tournament = self.is_handout or bool(data.rounds.names()) or not data.supports_ratings
        has_points = len(data.standings) > 1 and bool(data.standings.points.any())
        return is_tournament and has_points and self.game_count > 1

    def _add_standings(self) -> None:
        standings = self._data.standings
        round_columns = [name for name in standings.columns if name.startswith(ROUND_COLUMN_PREFIX)]
        if len(round_columns) > _MAX_ROUND_COLUMNS:
            standings = standings.drop(columns=round_columns)
        self._add_table("standings", reorder_for_display(standings), scorer="", max_rows=_MAX_STANDINGS_ROWS)

    def _add_ratings(self) -> None:
        fit = self._data.rating_fit
        players = fit.players
        if fit.group_count == 1:
            players = players.drop(columns="group").assign(leader_superiority=self._data.leader_superiority)
        self._add_table("ratings", players, scorer="")
        self.notes["ratings"] = _describe_starting_advantage(self._data)
        if versions := find_versions(players.player[fit.players["group"] == 1].tolist()):
            self._add_figure("versions", charts.version_chart(players.set_index("player").loc[versions]))
        if not self.is_handout:
            self._add_figure("ratings", charts.rating_chart(players))
            strongest = players.player[:_MAX_CROSS_TABLE_PLAYERS].tolist()
            self.cross_table = cross_table_cells(self._data.advice_evidence.pairings.rated_rows(), strongest)

    def _add_accuracy(self) -> None:
        accuracy = self._data.accuracy_table
        self.player_errors = describe_player_errors(accuracy.iloc[:_MAX_ROWS])
        if self.player_errors:
            self._add_table("accuracy", accuracy[_ACCURACY_COLUMNS], scorer="")

    def _add_thrown_wins(self) -> None:
        thrown_wins = self._data.thrown_wins
        if not thrown_wins.games:
            return
        frame = thrown_wins.table()
        frame.loc[frame.had_a_win < MIN_GAMES_TO_SHOW, ["share", "low", "high"]] = float("nan")
        self._add_table("thrown-wins", frame, scorer="")

        note = f"This uses only the proved values in {format_count(thrown_wins.games, 'analysed game')}, not estimates."
        if thrown_wins.decided_earlier:
            note += (
                f" In {format_count(thrown_wins.decided_earlier, 'game')}, the result with best play never changed"
                " after the first position that was proved."
            )
        self.notes["thrown-wins"] = note

        if thrown_wins.decided.sum() >= MIN_GAMES_TO_SHOW and not self.is_handout:
            x_label = "marks placed when the proved result last changed"
            self._add_figure("decided", charts.histogram(thrown_wins.decided, "When games were decided", x_label))

    def _add_split_table(self) -> None:
        """Add the starter's results in each group of games that --by forms."""
        groups = [(key, scores) for key, scores in self._context.scores_by_group.items() if key[0] == self._rules]
        # One more group than is shown makes the table say that it was cut short.
        groups = groups[: _MAX_ROWS + 1]
        if not groups:
            return
        score_tables = [scores.score_table("first-player") for _, scores in groups]
        frames = [table.table for table in score_tables] if self.is_handout else adjusted_tables(score_tables)[0]
        rows = {}
        for (key, scores), frame, score_table in zip(groups, frames, score_tables, strict=True):
            mean_plies = summary_tables.lengths(scores.summary).mean_plies
            rows[key] = self._with_focus_score(frame, score_table).assign(mean_plies=mean_plies)
        self._add_table("split", summary_tables.stack_groups(rows, self._context.split_tags).drop(columns="rules"))

    def _add_theory(self) -> None:
        """Add the best line, and where the games leave it. A hand-out also gets a map of the first moves in theory."""
        theory = load_theory(self._rules)
        if theory is None or not self._data.summary.first_moves.any():
            return
        self.notes["theory"] = describe_best_line(theory.lines[()], "the starter", self._context.notation)
        self.notes["departures"] = (
            f"Where these games leave the best line, by giving up more than {100 * TOLERANCE:.0f} percentage points. "
            "The values are the starter's."
        )
        if self._data.early_moves.counts.any():
            self._add_table("departures", departures_table(self._data.early_moves, theory), scorer="")
        if self.is_handout:
            self._add_figure("first-move-score", heatmaps.theory_heatmap(self._rules, notation=self._context.notation))

    def _add_game_statistics(self) -> None:
        """Add the results and, if enough games have moves, the tables and figures about lengths, squares and boards."""
        data = self._data
        self._add_table("results", summary_tables.results(data.summary))
        games_with_moves = data.summary.lengths[1:].sum()
        if games_with_moves < MIN_GAMES_TO_SHOW:
            return
        self._add_table("lengths", summary_tables.lengths(data.summary).drop(columns="games"))
        for name in ("squares", "boards"):
            self._add_table(name, summary_tables.TABLES[name](data.summary))
        for name, make_table in game_flow.TABLES.items():
            # The phases appear only as heatmaps.
            if name != "phases":
                self._add_table(name, make_table(data.game_flow))
        for name, draw_figure in charts.FIGURES.items():
            if name not in _SCORE_FIGURES and charts.has_enough_data(name, data):
                self._add_figure(name, draw_figure(data, self._context.notation))

    def _add_opening_scores(self) -> None:
        data = self._data
        starter, openings = data.first_player, data.openings
        self._add_table("first-player", self._with_focus_score(starter.plain_table, starter.score_table))
        if not len(data.first_moves.table):
            return
        frame = self._with_focus_score(openings.plain_table, openings.score_table)
        self._add_table("openings", add_opening_theory(frame, self._rules))
        self.notes["openings"] = describe_missing_adjustment(openings)

        # Unlike the openings, this table keeps mirror images apart.
        first_moves = data.scores.score_table("first-moves")
        [frame], _ = adjusted_tables([first_moves])
        self._add_table("first-moves", add_opening_theory(self._with_focus_score(frame, first_moves), self._rules))

        has_theory = "theory" in self.notes
        if has_theory or len(data.first_moves.ranking) > 1:
            self._add_figure("first-move-score", charts.FIGURES["first-move-score"](data, self._context.notation))
        if len(openings.ranking) > 1:
            self._add_figure("openings", charts.FIGURES["openings"](data, self._context.notation))
        if "openings" not in self.figures and len(openings.table) > 1:
            self.needs_more_games.append(
                f"a chart of the openings' scores (each opening needs {MIN_GAMES_TO_SHOW} results)"
            )

    def _add_tips(self, data_by_rules: Mapping[Rules, ReportData]) -> pd.DataFrame:
        """Add the list of the tips that have a figure, and return its rows."""
        tips = advice.advice_table(self._rules, {rules: data.advice_evidence for rules, data in data_by_rules.items()})
        is_tested = tips.effect.notna()
        self.tips = describe_tips(tips[is_tested])
        # More games of the same kind would not help a tip that was not tested at all.
        if untested_count := int((~is_tested & (tips.verdict != NOT_TESTED)).sum()):
            self.needs_more_games.append(f"tests of {format_count(untested_count, 'more rule-book tip')}")
        return tips[is_tested]

    def _choose_board_games(self, round_headings: list[str], max_bytes: int) -> BoardGames:
        """A hand-out's board lists every game. Any other lists the notable games, and has a sample to explore."""
        sample = self._data.sample
        tags = self._context.page_tags
        if self.is_handout:
            return list_all_games(_drop_annotations_if_larger(sample.games(), max_bytes), round_headings, tags)
        notable_games, titles = _notable_games(self._data)
        games = fit_sample(max_bytes, sample, _drop_annotations_if_larger(notable_games, max_bytes // 2), titles, tags)
        # Recursive games cannot be explored, so their board opens on the first game and not empty.
        return games._replace(initial_game_index=0) if self._rules.recursive else games


def _describe_starting_advantage(data: ReportData) -> str:
    fit = data.rating_fit
    if caveat := data.advice_evidence.pairings.imposed_openings_caveat:
        return f"These games cannot show what starting is worth: {caveat}."
    if fit.advantage is None:
        return "These games cannot separate the advantage of starting from the players' strength, so it is taken as 0."
    return f"Starting is worth {fit.advantage:+.0f} ± {_Z_95 * fit.advantage_error:.0f} Elo."


def _notable_games(data: ReportData) -> tuple[Batch, list[str]]:
    """Return the notable games and their titles, the most annotated first. A game with several titles comes once."""
    ranked_games = sorted(data.notable_games.best.items(), key=lambda item: item[0] != "Most annotated")
    seen_games = set()
    games, titles = [], []
    for title, (_, game) in ranked_games:
        file_and_number = game.files.text(0), int(game["game"][0])
        if file_and_number not in seen_games:
            seen_games.add(file_and_number)
            games.append(game)
            titles.append(title)
    return concatenate_batches(games), titles


def _drop_annotations_if_larger(games: Batch, max_bytes: int) -> Batch:
    return games if len(packed_games(games)) <= max_bytes else games.without_annotations()
