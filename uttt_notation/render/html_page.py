"""Renders a Jinja template as one self-contained HTML page, with its script, styles and data embedded.

Every value is escaped, and the page's content security policy forbids it to load anything from anywhere.
"""

import base64
import hashlib
import re
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ..basics.text import printable_text
from .page_data import pack_bytes, packed_constants, packed_kernel, packed_network
from .script_bundler import bundle

# A page of this size can still be sent by any mail or messaging service.
MAX_PAGE_BYTES = 4_900_000

_TEMPLATE_FOLDER = Path(__file__).parent / "templates"
_STYLESHEETS = ("colours.css", "base.css", "page.css", "board.css")
_CSS_COMMENT = re.compile(r"/\*.*?\*/\s*", re.DOTALL)
_CSS_SPACING = re.compile(r"(?<=[{};:,])\s+|\s+(?=[{}])")


def render_page(template: str, has_engine: bool = True, **variables: Any) -> str:
    """Return the HTML of a template that extends base.html. With `has_engine`, the page includes the neural network."""
    script = bundle("main")
    packed_data = {"kernel": packed_kernel(), "constants": packed_constants()}
    if has_engine:
        packed_data["network"] = packed_network()
        packed_data["worker"] = pack_bytes(bundle("engine-worker").encode())
    html = (
        _environment()
        .get_template(template)
        .render(
            variables,
            script=Markup(script),
            stylesheet=Markup(_stylesheet()),
            security_policy=_security_policy(script),
            packed_data={name: Markup(text) for name, text in packed_data.items()},
            has_engine=has_engine,
        )
    )
    return printable_text(html)


def render_template(template: str, **variables: Any) -> str:
    """Return the HTML of a template that stands alone, and has no script."""
    return _environment().get_template(template).render(variables)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATE_FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment


def _stylesheet() -> str:
    css = "".join((_TEMPLATE_FOLDER / name).read_text("utf-8") for name in _STYLESHEETS)
    return _CSS_SPACING.sub("", _CSS_COMMENT.sub("", css))


def _security_policy(script: str) -> str:
    """Return a policy that allows this one script, WebAssembly, and a worker made from the page's own data."""
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return (
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:; worker-src blob:; form-action 'none'; "
        f"script-src 'sha256-{digest}' 'wasm-unsafe-eval'"
    )
