"""Joins script modules into one expression, since a page in one file cannot import.

A module imports names in braces from its neighbours, with no cycles, and exports by declaration.
"""

import re
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

SCRIPTS = Path(__file__).parent / "scripts"
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./(\w+)\.js";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async function|function\*?|class|const) (\w+))", re.MULTILINE)


@cache
def bundle(*entries: str) -> str:
    """Runs these modules and all that they import. Its value has what they export."""
    sources, waiting = {}, list(entries)
    while waiting:
        name = waiting.pop()
        sources[name] = (SCRIPTS / f"{name}.js").read_text("utf-8")
        waiting += [needed for needed in _imports(sources[name]) if needed not in sources]
    order = TopologicalSorter({name: _imports(source) for name, source in sources.items()}).static_order()
    modules = "".join(_as_statement(name, sources[name]) for name in order)
    exports = ", ".join(f"...{entry}Module" for entry in entries)
    return f'(() => {{\n"use strict";\n{modules}return {{ {exports} }};\n}})()'


def _imports(source: str) -> list[str]:
    return [name for _, name in _IMPORT.findall(source)]


def _as_statement(name: str, source: str) -> str:
    body = _EXPORT.sub("", _IMPORT.sub(r"const \1 = \2Module;", source))
    return f"const {name}Module = (() => {{\n{body}return {{ {', '.join(_EXPORT.findall(source))} }};\n}})();\n"
