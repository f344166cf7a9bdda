"""Tests of how the Date tag is interpreted."""

import pytest

import uttt_notation as uttt


def test_an_ambiguous_date_is_kept_with_a_warning():
    text = '[Date "01/02/2024"] 1. e5 *'
    with pytest.warns(uttt.ReadWarning, match="--dates"):
        assert uttt.loads(text)[0].tags["Date"] == "01/02/2024"
    assert uttt.loads(text, dates="mdy")[0].tags["Date"] == "2024.01.02"


@pytest.mark.parametrize("format", ["upgn", "jsonl", "csv", "parquet"])
def test_dates_mean_the_same_in_every_format(tmp_path, format):
    uttt.write(uttt.Game("e5", tags={"Date": "01/02/2024"}), tmp_path / "games", to=format)
    dates = [next(uttt.read(tmp_path / "games", dates=order)).tags["Date"] for order in ("dmy", "mdy")]
    assert dates == ["2024.02.01", "2024.01.02"]


@pytest.mark.parametrize("date", ["2024-13-45", "2023-02-29", "31.04.2024"])
def test_an_impossible_date_is_kept_as_written_with_a_note(date):
    with pytest.warns(uttt.ReadWarning, match="not a day of the calendar"):
        [game] = uttt.loads(f'[Date "{date}"] 1. e5 *')
    assert game.tags["Date"] == date
    assert list(uttt.select([game], since="2000")) == []
