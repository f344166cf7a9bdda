"""The report's part for one rule set. Each table and figure is made only if the games can support it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd
from matplotlib.figure import Figure

from ..basics.text import format_count, shorten_text
from ..game.rules import Rules
from ..records.batch import Batch, concatenate_batches
from ..stats import advice, game_flow, summary_tables
from ..stats.accumulators import GroupKey
from ..stats.move_scores import FEWEST_GAMES, MoveScores, ScoreTable, adjusted_tables, player_columns
from ..stats.pairings import against_others, outcomes_by
from ..stats.report_data import FEW_GAMES, ReportData
from ..stats.standings import ROUND_COLUMN_PREFIX, reorder_for_display
from . import charts
from .board_page import BoardGames, fit_sample, list_all_games
from .habits import habits_in_words
from .inline import inline_svg
from .page_data import packed_games
from .report_headlines import FocusPlayer, headlines
from .report_rounds import Round, by_round
from .text_tables import TextTable, cross_table_cells, page_table, score_headings

MOST_ROWS = 100
MOST_ROUND_COLUMNS = 9
CROSS_TABLE_PLAYERS = 12
_BYTES_OF_GAMES = 2_000_000
_SCORE_FIGURES = ("first-move-score", "openings")


@dataclass
class ReportContext:
    """What the page says about where its games came from. `cautions` are about all of them, or one rule set."""

    title: str
    sources: list[str]
    left_out: int = 0
    cut_short: int = 0
    offenders: Mapping[Rules, Mapping[str, int]] = field(default_factory=dict)
    cautions: Mapping[Rules | None, list[str]] = field(default_factory=dict)
    focus: FocusPlayer | None = None
    by: list[str] = field(default_factory=list)
    split: Mapping[GroupKey, MoveScores] = field(default_factory=dict)


class ReportSection:
    """A hand-out if the games are few, and otherwise their statistics. `lacking` is what more games would add."""

    def __init__(self, place: int, rules: Rules, studies: Mapping[Rules, ReportData], context: ReportContext) -> None:
        self.place, self.rules, self.study, self._context = place, rules, studies[rules], context
        self.count = format_count(self.study.summary.games, "game")
        self.is_handout = self.study.summary.games < FEW_GAMES
        self.cautions = context.cautions.get(rules, [])
        self.tables: dict[str, TextTable] = {}
        self.figures: dict[str, str] = {}
        self.lacking: list[str] = []
        self.rounds: list[Round] = []
        self.exhibit: BoardGames | None = None
        self.tips: pd.DataFrame | None = None

        self._add_players()
        self._add_review()
        self._add_split()
        if self.is_handout:
            self.rounds, headings = by_round(self.study)
            self.lacking.append(
                f"opening scores, heatmaps and tests of the rule books' advice (from {FEW_GAMES} games)"
            )
        else:
            self._add_board()
            self._add_scores()
            self._add_advice(studies)
            headings = []
        if self.study.summary.lengths[1:].any():
            self.exhibit = self._exhibit(headings, _BYTES_OF_GAMES // min(len(studies), 4))
        self.findings = headlines(self.study, self.tips, context.focus)

    def _exhibit(self, headings: list[str], size: int) -> BoardGames:
        """A hand-out lists every game, and otherwise the board starts empty, to explore."""
        sample = self.study.sample
        if self.is_handout:
            return list_all_games(_within(size, sample.games()), headings)
        listed, titles = _showcase(self.study)
        exhibit = fit_sample(size, sample, _within(size // 2, listed), titles)
        return exhibit._replace(open=0) if self.rules.recursive else exhibit

    def _add_table(self, name: str, frame: pd.DataFrame, whose: str | None = "starter") -> None:
        focus = self._context.focus
        headings = score_headings(whose, focus and focus.name) if whose else None
        self.tables[name] = page_table(frame, 2 * FEW_GAMES if name == "standings" else MOST_ROWS, headings)

    def _add_figure(self, name: str, figure: Figure) -> None:
        self.figures[name] = inline_svg(figure, f"s{self.place}-{name}")

    def _with_own_score(self, table: pd.DataFrame, scored: ScoreTable) -> pd.DataFrame:
        focus = self._context.focus
        return table.join(player_columns(scored, focus.is_meant)) if focus else table

    def _add_players(self) -> None:
        study, focus = self.study, self._context.focus
        if focus:  # the others' points would be only those against this player
            outcomes = outcomes_by(against_others(study.evidence.pairings.rows, focus.is_meant), ["opponent"])
            opponents = pd.DataFrame(summary_tables.tallies(outcomes.to_numpy()), outcomes.index).reset_index()
            if len(opponents):
                self._add_table(
                    "opponents", opponents.sort_values("games", ascending=False), shorten_text(focus.name, 20)
                )
        elif self._needs_standings:
            rounds = [ROUND_COLUMN_PREFIX + name for name in study.rounds.names()]
            too_many = rounds if len(rounds) > MOST_ROUND_COLUMNS else []
            self._add_table("standings", reorder_for_display(study.standings.drop(columns=too_many)), None)
        if study.supports_ratings:
            players = study.rating_fit.players
            self._add_table("ratings", players.drop(columns=["group"] * (study.rating_fit.groups == 1)), None)
            if not self.is_handout:
                self._add_figure("ratings", charts.rating_chart(players))
                self.cross = cross_table_cells(
                    study.evidence.pairings.rated_rows(), players.player[:CROSS_TABLE_PLAYERS].tolist()
                )
        elif len(study.rating_fit.players) > 1:
            self.lacking.append(f"ratings (from {FEWEST_GAMES} games a player)")
        if offenders := self._context.offenders.get(self.rules):
            self._add_table("offenders", pd.DataFrame(offenders.items(), columns=["player", "illegal_games"]), None)

    @property
    def _needs_standings(self) -> bool:
        """In a long run with no rounds, the ratings say it all."""
        study = self.study
        is_tournament = self.is_handout or bool(study.rounds.names()) or not study.supports_ratings
        has_points = len(study.standings) > 1 and bool(study.standings.points.any())
        return is_tournament and has_points and study.summary.games > 1

    def _add_review(self) -> None:
        self.advice_to_players = habits_in_words(self.study.habit_table.iloc[:MOST_ROWS])
        if self.advice_to_players:
            shown = ["player", "games", "accuracy", "inaccuracies", "mistakes", "blunders"]
            self._add_table("accuracy", self.study.habit_table[shown], None)
        review = self.study.review
        if not review.games:
            return
        table = review.table()
        table.loc[table.had_a_win < FEWEST_GAMES, ["share", "low", "high"]] = float("nan")
        self._add_table("review", table, None)
        if review.decided.sum() >= FEWEST_GAMES and not self.is_handout:
            unit = "last ply to change the proved result"
            self._add_figure("decided", charts.histogram(review.decided, "When games were decided", unit))

    def _add_split(self) -> None:
        groups = [(key, scores) for key, scores in self._context.split.items() if key[0] == self.rules][: MOST_ROWS + 1]
        if not groups:
            return
        scored = [scores.score_table("first-player") for _, scores in groups]
        frames = [each.table for each in scored] if self.is_handout else adjusted_tables(scored)[0]
        rows = {
            key: self._with_own_score(frame, each).assign(mean_plies=summary_tables.lengths(scores.summary).mean_plies)
            for (key, scores), frame, each in zip(groups, frames, scored, strict=True)
        }
        self._add_table("split", summary_tables.stack_groups(rows, self._context.by).drop(columns="rules"))

    def _add_board(self) -> None:
        study = self.study
        self._add_table("results", summary_tables.results(study.summary))
        if study.summary.lengths[1:].sum() < FEWEST_GAMES:  # only results were recorded
            return
        self._add_table("lengths", summary_tables.lengths(study.summary).drop(columns="games"))
        for name in ("squares", "boards"):
            self._add_table(name, summary_tables.TABLES[name](study.summary))
        for name, table in game_flow.TABLES.items():
            if name != "phases":
                self._add_table(name, table(study.tempo))
        for name, draw in charts.FIGURES.items():
            if name not in _SCORE_FIGURES and charts.has_data(name, study):
                self._add_figure(name, draw(study))

    def _add_scores(self) -> None:
        study = self.study
        self._add_table("first-player", self._with_own_score(study.first_player.plain_table, study.first_player.scored))
        if not len(study.first_moves.table):
            return
        self._add_table("openings", self._with_own_score(study.openings.plain_table, study.openings.scored))
        unfolded = study.scores.score_table("first-moves")
        [table], _ = adjusted_tables([unfolded])
        self._add_table("first-moves", self._with_own_score(table, unfolded))
        for name, appraisal in zip(_SCORE_FIGURES, (study.first_moves, study.openings), strict=True):
            if len(appraisal.judged) > 1:
                self._add_figure(name, charts.FIGURES[name](study))
        if len(study.openings.judged) < 2 <= len(study.openings.table):
            self.lacking.append(f"a chart of the openings' scores (from {FEWEST_GAMES} results each)")

    def _add_advice(self, studies: Mapping[Rules, ReportData]) -> None:
        self.tips = advice.advice_table(self.rules, {rules: study.evidence for rules, study in studies.items()})
        tested = self.tips[self.tips.effect.notna()]
        if len(tested):
            self._add_table("advice", tested.drop(columns="id"))
        if untested := int((self.tips.effect.isna() & (self.tips.id != "start")).sum()):
            self.lacking.append(f"tests of {format_count(untested, 'more rule-book tip')}")

    @property
    def lead_figure(self) -> str:
        """A map of scores that is all grey makes a poor first picture."""
        is_telling = "first-move-score" in self.figures and self.study.first_moves.table.is_clear.any()
        return "first-move-score" if is_telling else "first-moves"


def _showcase(study: ReportData) -> tuple[Batch, list[str]]:
    """Some games and their titles. A game that has several comes once."""
    shown: dict[tuple[str, int], tuple[str, Batch]] = {}
    for title, (_, game) in sorted(study.notable_games.best.items(), key=lambda item: item[0] != "Most annotated"):
        shown.setdefault((game.files.text(0), int(game["game"][0])), (title, game))
    return concatenate_batches([game for _, game in shown.values()]), [title for title, _ in shown.values()]


def _within(size: int, games: Batch) -> Batch:
    return games if len(packed_games(games)) <= size else games.without_annotations()
