"""Fills the HTML templates. Everything is escaped, and a page may load nothing from anywhere."""

import base64
import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ..basics.text import printable_text
from .page_data import packed, packed_facts, packed_kernel, packed_network
from .script_bundler import bundle

TEMPLATES = Path(__file__).parent / "templates"
# Small enough for any mail or message.
MAX_PAGE_BYTES = 4_900_000


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment


def render_page(template: str, has_engine: bool = True, **values: Any) -> str:
    script = bundle("page")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:; worker-src blob:; form-action 'none'; "
        f"script-src 'sha256-{digest}' 'wasm-unsafe-eval'"
    )
    carried = {"kernel": packed_kernel(), "facts": packed_facts()}
    if has_engine:
        carried |= {"network": packed_network(), "worker": packed(bundle("worker").encode())}
    style = "".join((TEMPLATES / name).read_text("utf-8") for name in ("page.css", "board.css"))
    shared = {"script": Markup(script), "style": Markup(style), "policy": policy, "carried": carried}
    return printable_text(_environment().get_template(template).render(values | shared, has_engine=has_engine))
