"""These tests run every example in the README and the docs, and check that the output shown there is real.

The examples of one page run in order, in an empty folder that links to sample_games/ and examples/.
The language of a code block says what is checked:

- `console`: each line that starts with `$ ` is run, and the lines below it must be its output, with standard output
  and standard error together. A line of just `...` stands for any number of lines.
  Inside a line, `...` stands for any text.
- `sh`: each line is run, and its output is ignored. This suits commands whose output varies.
- `python` with `>>>` prompts: the block is run as a doctest.

A command must exit with 0, unless it ends in a comment such as `# exits 1`. Other blocks are not run.

After you change a message, run this file as a script to rewrite the shown output from a real run:

    python tests/project/test_docs.py                  # every page
    python tests/project/test_docs.py docs/repair.md   # only these pages

The script leaves alone any output that still matches. Where a page shows excerpts between `...` lines, it replaces
each excerpt with the most similar real lines. Read the diff afterwards, because the prose may describe that output.
To add an example, write only its command, run the script, and then shorten the output with `...`.
"""

import doctest
import io
import os
import re
import shlex
import subprocess
import sys
import tempfile
import warnings
from contextlib import redirect_stderr, redirect_stdout
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path

import pytest
from uttt_notation.cli.main import build_app

import uttt_notation as uttt
from uttt_notation.formats import FORMATS
from uttt_notation.notations.moves import NOTATIONS

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "sample_games"
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md")), SAMPLES / "README.md"]
# These pages play or search games, or draw many pictures.
SLOW_PAGES = (
    "bot-author.md", "million-games.md", "teacher.md", "researcher.md", "analysis.md", "board.md", "bots.md",
    "coach.md",
)  # fmt: skip
NO_EXAMPLE_NEEDED = ("Repair", "Solution", "UtttError", "ReadError", "InvalidGame", "ReadWarning")

CODE_BLOCK = re.compile(r"^```(?P<language>\w*)\n(?P<code>.*?)^```$", re.MULTILINE | re.DOTALL)
OMISSION = "..."
# A reworded excerpt may be this many lines longer or shorter than it was.
EXCERPT_SLACK = 2


def code_blocks(page, language):
    return [block["code"] for block in CODE_BLOCK.finditer(page.read_text("utf-8")) if block["language"] == language]


def has_examples(page):
    has_doctest = any(">>>" in code for code in code_blocks(page, "python"))
    return has_doctest or bool(code_blocks(page, "console") or code_blocks(page, "sh"))


def enter_checkout(folder, monkeypatch):
    """Make `folder` the working directory, with the files and the `uttt` command that a reader's clone has."""
    (folder / "sample_games").symlink_to(SAMPLES)
    (folder / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def run_in_process(arguments):
    """Run `uttt` without the cost of a new process. Return its exit code and everything that it printed."""
    output = io.BytesIO()
    stream = io.TextIOWrapper(output, encoding="utf-8", write_through=True)
    with redirect_stdout(stream), redirect_stderr(stream), pytest.raises(SystemExit) as ending:
        build_app()(arguments, prog_name="uttt")
    return ending.value.code, output.getvalue()


def run_command(command):
    """Run one line of shell, check its exit code, and return the lines that it printed."""
    words = shlex.split(command, comments=True)
    if words[0] == "uttt" and {"|", ">", ">>"}.isdisjoint(words):
        exit_code, output = run_in_process(words[1:])
    else:
        process = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
        exit_code, output = process.returncode, process.stdout
    text = output.decode()
    stated_exit = re.search(r"# exits (\d+)$", command)
    assert exit_code == (int(stated_exit[1]) if stated_exit else 0), f"{command}\n{text}"
    return [line.rstrip() for line in text.rstrip().splitlines()]


def output_matches(shown, real):
    """Return whether the lines `shown` are the lines `real`, allowing for omissions."""
    pattern = ""
    for line in shown:
        if line == OMISSION:
            pattern += r"(?:.*\n)*?"
        else:
            pattern += ".*".join(map(re.escape, line.split(OMISSION))) + r"\n"
    return re.fullmatch(pattern, "".join(f"{line}\n" for line in real)) is not None


def locate_excerpt(excerpt, real, earliest, at_start, at_end):
    """Return the start and stop of the lines of `real`, from `earliest` on, that are most like `excerpt`."""
    spans = [
        (start, stop)
        for start in range(earliest, len(real))
        for stop in range(start + 1, len(real) + 1)
        if abs(stop - start - len(excerpt)) <= EXCERPT_SLACK
        if start == 0 or not at_start
        if stop == len(real) or not at_end
    ]

    def similarity(span):
        start, stop = span
        matcher = SequenceMatcher(None, " ".join(excerpt).split(), " ".join(real[start:stop]).split(), autojunk=False)
        return matcher.ratio(), -abs(stop - start - len(excerpt))

    return max(spans, key=similarity, default=(earliest, len(real)))


def updated_output(shown, real):
    """Return the lines that a page should show for `real`, omitting about what `shown` omits."""
    if output_matches(shown, real):
        return shown
    if OMISSION not in shown:
        return real
    excerpts = [list(lines) for is_omission, lines in groupby(shown, OMISSION.__eq__) if not is_omission]
    updated = []
    previous_stop = 0
    for excerpt in excerpts:
        at_start = excerpt is excerpts[0] and shown[0] != OMISSION
        at_end = excerpt is excerpts[-1] and shown[-1] != OMISSION
        start, stop = locate_excerpt(excerpt, real, previous_stop, at_start, at_end)
        if start > previous_stop:
            updated.append(OMISSION)
        updated += real[start:stop]
        previous_stop = stop
    if previous_stop < len(real):
        updated.append(OMISSION)
    return updated


def run_console_block(code):
    """Run the commands of a `console` block, and return the block with their real output."""
    before_first_prompt, *examples = re.split(r"^\$ ", code, flags=re.MULTILINE)
    assert not before_first_prompt, f"a console block must start with a command:\n{code}"
    lines = []
    for example in examples:
        command, *shown = example.splitlines()
        lines += [f"$ {command}", *updated_output(shown, run_command(command))]
    return "".join(f"{line}\n" for line in lines)


class RecordingRunner(doctest.DocTestRunner):
    """This doctest runner collects the real output of each example that differs, and lets exceptions through."""

    def __init__(self):
        super().__init__(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE)
        self.differences = []

    def report_failure(self, out, test, example, got):
        self.differences.append((example, got))

    def report_unexpected_exception(self, out, test, example, exc_info):
        raise exc_info[1]


def run_python_block(code, variables):
    """Run a doctest block, and return it with its real output. `variables` carries names on to the next block."""
    test = doctest.DocTestParser().get_doctest(code, variables, "example", None, 0)
    runner = RecordingRunner()
    runner.run(test, clear_globs=False)
    variables.update(test.globs)
    lines = code.splitlines(keepends=True)
    for example, real_output in reversed(runner.differences):
        start = example.lineno + example.source.count("\n")
        lines[start : start + example.want.count("\n")] = [re.sub(r" +\n", "\n", real_output)]
    return "".join(lines)


def run_page(page):
    """Run a page's examples in the working directory, and return its text with their real output."""
    variables = {}

    def run_block(block):
        language, code = block["language"], block["code"]
        if language == "console":
            code = run_console_block(code)
        elif language == "python" and ">>>" in code:
            code = run_python_block(code, variables)
        elif language == "sh":
            for command in code.splitlines():
                run_command(command)
        return f"```{language}\n{code}```"

    return CODE_BLOCK.sub(run_block, page.read_text("utf-8"))


def heading_anchors(page):
    """Return the anchors that GitHub gives to a page's headings."""
    prose = CODE_BLOCK.sub("", page.read_text("utf-8"))
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def link_targets(page):
    """Return the targets of a page's links and pictures, other than web addresses."""
    prose = CODE_BLOCK.sub("", page.read_text("utf-8"))
    return [target for target in re.findall(r'(?:\]\(|src=")([^)"]+)', prose) if "://" not in target]


def page_parameter(page):
    marks = [pytest.mark.slow] if page.name in SLOW_PAGES else []
    return pytest.param(page, id=page.relative_to(ROOT).as_posix(), marks=marks)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    enter_checkout(tmp_path, monkeypatch)


@pytest.mark.parametrize("page", [page_parameter(page) for page in PAGES if has_examples(page)])
def test_examples_run_and_their_output_is_real(checkout, page):
    assert page.read_text("utf-8") == run_page(page), f"to update it: python tests/project/test_docs.py {page}"


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("a b|...|g h", "a b|...|g h"),
        ("a ...|...", "a ...|..."),
        ("", "a b|c d|e f|g h"),
        ("a b|c d", "a b|c d|e f|g h"),
        ("a old|...", "a b|..."),
        ("...|e old|...", "...|e f|..."),
        ("a b|...|old h", "a b|...|g h"),
        ("c d|...", "a b|c d|..."),
    ],
)
def test_shown_output_is_kept_only_if_it_is_real(shown, expected):
    assert updated_output(shown.split("|"), ["a b", "c d", "e f", "g h"]) == expected.split("|")


@pytest.mark.parametrize("name", [name for name in uttt.__all__ if name not in NO_EXAMPLE_NEEDED])
def test_every_public_function_has_an_example_that_runs(checkout, name):
    examples = doctest.DocTestFinder().find(getattr(uttt, name), name, globs={"uttt": uttt})
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    failed, tried = zip(*map(runner.run, examples), strict=True)
    assert sum(failed) == 0 < sum(tried)


def test_the_upgn_example_is_canonical():
    [text] = code_blocks(ROOT / "docs/upgn.md", "upgn")
    assert str(uttt.loads(text)[0]) == text


def test_the_example_format_works(monkeypatch, tmp_path):
    exec(code_blocks(ROOT / "CONTRIBUTING.md", "python")[0], module := {})
    monkeypatch.setitem(FORMATS, "tilde", module["FORMAT"])
    games = [uttt.Game("e5 d6 b8", tags={"X": "Ada", "O": "Ben"})]
    uttt.write(games, tmp_path / "games", to="tilde")
    assert list(uttt.read(tmp_path / "games", format="tilde")) == games


def test_every_format_notation_and_public_name_is_documented():
    for page, names in (("formats.md", [*FORMATS, *NOTATIONS]), ("library.md", uttt.__all__)):
        text = (ROOT / "docs" / page).read_text("utf-8")
        assert [name for name in names if f"`{name}" not in text] == []


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in PAGES:
        for link in link_targets(page):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in heading_anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []


@pytest.mark.slow
def test_the_samples_are_what_their_script_makes(tmp_path):
    def sample_files(folder):
        paths = [*folder.rglob("*.upgn"), *folder.rglob("*.txt"), *folder.rglob("*.csv")]
        return {path.relative_to(folder): path.read_bytes() for path in paths}

    subprocess.run([sys.executable, SAMPLES / "build.py", tmp_path], check=True)
    assert sample_files(tmp_path) == sample_files(SAMPLES)


def rewrite_pages(pages):
    """Replace the output that these pages show with that of a real run."""
    warnings.simplefilter("ignore", uttt.ReadWarning)
    for page in pages:
        with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as monkeypatch:
            enter_checkout(Path(folder), monkeypatch)
            text = run_page(page)
        if text != page.read_text("utf-8"):
            page.write_bytes(text.encode())
            print(f"rewrote {page}")


if __name__ == "__main__":
    rewrite_pages([Path(name).resolve() for name in sys.argv[1:]] or PAGES)
