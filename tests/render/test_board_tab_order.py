"""Tests that the Tab key leads through each job's controls in the order in which they stand on the screen."""

from itertools import pairwise

import pytest
from support import SAMPLES

import uttt_notation as uttt

pytestmark = pytest.mark.slow

# The controls that each job must have in this order on any screen, by their data-part or else their text.
JOB_CONTROLS = {
    "Record": ["new", "open", "download", "player-X", "squares", "back", "take-back", "details", "edit-position"],
    "Play": ["new", "squares", "back", "take-back", "user-side", "level", "play-engine"],
    "Review": ["open", "link", "squares", "back", "forward", "next-error"],
    "Practise": ["open", "squares", "Answer"],
    "Explore": ["open", "squares", "back", "explorer-moves", "engine-switch", "player-filter", "explorer-games"],
}
# Returns the control that has the focus, or null. Its place does not depend on how far its panel has scrolled.
DESCRIBE_FOCUS = """() => {
    const element = document.activeElement;
    if (element === document.body) return null;
    const panel = element.closest(".side-column");
    const isInActivity = element.closest(".activity-card") || element.role === "tab";
    const box = (element.closest(".squares, .moves") ?? element).getBoundingClientRect();
    const scrolled = panel?.scrollTop ?? 0;
    return {
        name: isInActivity ? element.textContent : element.closest("[data-part]").dataset.part,
        isInPanel: Boolean(panel),
        isVisible: box.width > 0 && box.height > 0,
        left: box.left, top: box.top + scrolled, bottom: box.bottom + scrolled,
    };
}"""


def tab_stops(page):
    """Press Tab until the focus leaves the page, and return each control that had it."""
    stops = []
    while stop := page.evaluate(DESCRIBE_FOCUS):
        stops.append(stop)
        assert len(stops) < 500, "the focus is trapped"
        page.keyboard.press("Tab")
    return stops


def is_in_reading_order(one, next_one):
    """The next control is in the same row and not to the left, or further down, or starts the panel."""
    is_in_same_row = next_one["top"] < one["bottom"] and one["top"] < next_one["bottom"]
    starts_panel = next_one["isInPanel"] and not one["isInPanel"]
    return next_one["left"] >= one["left"] if is_in_same_row else next_one["top"] > one["top"] or starts_panel


@pytest.mark.parametrize("width", [360, 1200])
@pytest.mark.parametrize("job", JOB_CONTROLS)
def test_tab_reaches_the_controls_of_a_job_in_reading_order(visit, tmp_path, job, width):
    uttt.board(SAMPLES / "annotated.upgn", tmp_path / "board.html")
    page = visit(tmp_path / "board.html")
    page.set_viewport_size({"width": width, "height": 640})
    tab = page.get_by_role("tab", name=job)
    tab.click()
    tab.focus()
    stops = tab_stops(page)
    names = [stop["name"] for stop in stops]
    assert names[:2] == [job, "games"]
    assert list(dict.fromkeys(name for name in names if name in JOB_CONTROLS[job])) == JOB_CONTROLS[job]
    assert names.count("squares") == 1
    assert all(stop["isVisible"] for stop in stops)
    assert [(one["name"], other["name"]) for one, other in pairwise(stops) if not is_in_reading_order(one, other)] == []
