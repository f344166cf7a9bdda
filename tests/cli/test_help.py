"""Tests of the `--help` text of every command."""

import re

import pytest
from typer.testing import CliRunner
from uttt_notation.cli.main import COMMAND_NAMES, build_app


@pytest.mark.parametrize("name", COMMAND_NAMES)
def test_help_has_an_example(cli, name):
    assert name == "formats" or cli(name, "--help").stdout.count(f"uttt {name} ") >= 2


@pytest.mark.parametrize("name", [None, *COMMAND_NAMES])
def test_help_shows_no_python_types(name):
    shown = CliRunner().invoke(build_app(), [name, "--help"] if name else ["--help"]).stdout
    assert "--help" in shown
    assert re.findall(r"<[\w\[\], |]+>|\{files\}", shown) == []
