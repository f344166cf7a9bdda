"""Tests of the layout that docs/architecture.md describes. import-linter checks the order of the packages."""

import ast
import pkgutil
import tomllib
from collections import Counter
from functools import cache

from support import ROOT

import uttt_notation as uttt


@cache
def source_trees():
    paths = [*ROOT.glob("uttt_notation/**/*.py"), *ROOT.glob("cli/**/*.py")]
    return {path: ast.parse(path.read_text("utf-8")) for path in paths}


def test_the_package_has_no_loose_modules():
    assert [path.name for path in (ROOT / "uttt_notation").glob("*.py")] == ["__init__.py"]


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    packages = {".".join(path.parent.relative_to(ROOT).parts) for path in ROOT.glob("uttt_notation/**/__init__.py")}
    assert packages | {"uttt_notation.cli", "uttt_notation.cli.commands"} <= set(listed)


def test_no_package_hides_a_public_name():
    """Importing a subpackage would replace the lazily loaded function of the same name."""
    assert set(uttt.__all__) & {module.name for module in pkgutil.iter_modules(uttt.__path__)} == set()


def test_no_class_name_means_two_things():
    names = Counter(
        node.name for tree in source_trees().values() for node in ast.walk(tree) if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_every_module_says_what_it_is_for():
    assert [path for path, tree in source_trees().items() if not ast.get_docstring(tree)] == []
