"""Tests of the layout that docs/architecture.md describes. import-linter checks the order of the packages."""

import ast
import pkgutil
import tomllib

from support import ROOT

import uttt_notation as uttt
from uttt_notation import api


def test_the_package_has_no_loose_modules():
    assert [path.name for path in (ROOT / "uttt_notation").glob("*.py")] == ["__init__.py"]


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    packages = {".".join(path.parent.relative_to(ROOT).parts) for path in ROOT.glob("uttt_notation/**/__init__.py")}
    assert packages <= set(listed)


def test_the_command_imports_only_the_api():
    nodes = [node for path in (ROOT / "cli").glob("*.py") for node in ast.walk(ast.parse(path.read_text("utf-8")))]
    imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    names = {
        f"{'.' * getattr(node, 'level', 0)}{getattr(node, 'module', '')}.{name.name}"
        for node in imports
        for name in node.names
    }
    ours = {name for name in names if "uttt_notation" in name or name.startswith("..")}
    assert ours == {"uttt_notation.api", "uttt_notation.__version__"}


def test_no_module_hides_a_name_that_is_loaded_lazily():
    for package in (uttt, api):
        assert set(package.__all__) & {module.name for module in pkgutil.iter_modules(package.__path__)} == set()
