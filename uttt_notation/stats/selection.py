"""Choosing games: by what each one is, and by what came before it (duplicates, a sample)."""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from ..game.squares import canonical_image
from ..game.state import RESULTS, SIDES
from ..kernel.library import Array
from ..records.batch import LOSS, OUTCOME, WIN, Batch
from ..referee.dates import parse_date
from .game_filter import GameFilter
from .mirror_images import fingerprints, folded_openings, images, smallest_symmetry
from .player_names import Roster, matches_pattern
from .target_position import TargetPosition, find_target_plies


def filter_games(batch: Batch, wanted: GameFilter, roster: Roster) -> Batch:
    """The games that pass every test of the filter but `unique` and `sample`. The roster knows who is meant."""
    keep = (batch.plies >= wanted.min_plies) & (
        batch.plies <= (wanted.max_plies if wanted.max_plies is not None else 729)
    )
    if wanted.variant is not None:
        keep &= batch["rules"] == wanted.variant.bits
    if wanted.result in RESULTS:
        keep &= batch["result"] == RESULTS.index(wanted.result)
    for place, player in enumerate(wanted.players):
        sides = np.stack([_like(batch.tag(side), player, roster.matches) for side in "XO"])
        if not place and wanted.side:
            side = {"X": 0, "O": 1, "first": batch["first"], "second": 1 - batch["first"]}[wanted.side]
            sides &= np.arange(2)[:, None] == side
        if not place and wanted.result in ("win", "loss"):
            sides &= OUTCOME[:, batch["result"]] == {"win": WIN, "loss": LOSS}[wanted.result]
        keep &= sides.any(axis=0)
    for name, pattern in wanted.where:
        keep &= _like(batch.tag(name, None), pattern, roster.matches if name in SIDES else matches_pattern)
    if wanted.since or wanted.until:
        codes, dates = batch.tag_values("Date")[0].factorize()
        keep &= np.array([_is_within(date, wanted) for date in dates], bool)[codes]
    batch = batch.take(keep)
    return batch.take(_by_moves(batch, wanted)) if wanted.opening or wanted.reached else batch


def _is_within(date: str, wanted: GameFilter) -> bool:
    """A date with unknown parts passes only if every day that it could be does."""
    if not re.fullmatch(r"\d{4}\.[\d?]{2}\.[\d?]{2}", date) or parse_date(date) is None:
        return False
    return date.replace("?", "0") >= (wanted.since or "") and date.replace("?", "9") <= (wanted.until or "a")


def _like(values: Any, pattern: str, test: Callable[[str, str], bool]) -> Array:
    encoded = values.dictionary_encode()
    matches = [test(value, pattern) for value in encoded.dictionary.to_pylist()]
    return np.asarray(np.array([*matches, False])[encoded.indices.fill_null(len(matches)).to_numpy()])


def _by_moves(batch: Batch, wanted: GameFilter) -> Array:
    keep = np.zeros(len(batch), bool)
    for rules, _, group in batch.with_game_numbers(np.arange(len(batch))).group_by():
        passes = np.ones(len(group), bool)
        if wanted.opening:
            levels, squares = wanted.opening
            passes &= group.starts_empty & (levels == rules.levels)
            if levels == rules.levels:
                folded = folded_openings(group, np.arange(len(group)), len(squares), levels)
                passes &= (folded == canonical_image(squares, levels)).all(axis=1)
        if wanted.reached:
            state = TargetPosition(*wanted.reached).to_state(rules)
            passes &= state is not None and find_target_plies(group, state)[0] >= 0
        keep[group["game"]] = passes
    return keep


def add_duplicate_keys(batch: Batch) -> Batch:
    """Add a column `key` of 64 bits, equal for games with the same rules, start and moves up to a mirror image."""
    keys = np.zeros(len(batch), np.uint64)
    for rules, _, group in batch.with_game_numbers(np.arange(len(batch))).group_by():
        symmetry = smallest_symmetry(group, rules.levels).astype(np.uint16) * group.starts_empty
        squares = images(rules.levels).take(
            np.repeat(symmetry * np.uint16(9**rules.levels), group.plies) + group.squares
        )
        salt = (group["first"] + np.uint64(2 * rules.bits)).astype(np.uint64)
        for game in np.flatnonzero(~group.starts_empty).tolist():
            salt[game] += zlib.crc32(group.arrow("start")[game].as_py().encode()) << 16
        keys[group["game"]] = fingerprints(group, squares) + salt
    return Batch(batch.table.append_column("key", [keys]))


def drop_duplicates(keyed: Iterable[Batch]) -> Iterator[Batch]:
    """Drop every game whose key came before."""
    seen: set[int] = set()
    for batch in keyed:
        fresh = []
        for key in batch["key"].tolist():
            fresh.append(key not in seen)
            seen.add(key)
        yield Batch(batch.table.drop_columns("key")).take(np.array(fresh, bool))


def sample_games(batches: Iterable[Batch], size: int, seed: int) -> Iterator[Batch]:
    """A uniform sample in the original order. It depends on the games and the seed, and not on how they are batched."""
    random = np.random.default_rng(seed)
    held: list[tuple[Batch, Array]] = []
    count, bar = 0, 1.0

    def prune() -> None:
        nonlocal held, count, bar
        draws = np.concatenate([draws for _, draws in held] or [np.zeros(0)])
        bar = float(np.partition(draws, size)[size]) if len(draws) > size else bar
        held = [(batch.take(draws < bar), draws[draws < bar]) for batch, draws in held if (draws < bar).any()]
        count = min(len(draws), size)

    for batch in batches:
        draws = random.random(len(batch))
        if (draws < bar).any():
            held.append((batch.take(draws < bar), draws[draws < bar]))
            count += len(held[-1][1])
        if count > 2 * size:
            prune()
    prune()
    return (batch for batch, _ in held)
