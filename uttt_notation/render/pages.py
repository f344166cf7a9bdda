"""Fills the HTML templates. Everything is escaped, and a page may load nothing from anywhere."""

import base64
import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ..basics.text import printable

TEMPLATES = Path(__file__).parent / "templates"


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


def page(template: str, scripts: tuple[str, ...], **values: Any) -> str:
    script = "\n".join((TEMPLATES / name).read_text("utf-8") for name in scripts)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-{digest}'"
    style = Markup((TEMPLATES / "page.css").read_text("utf-8"))
    return printable(
        _environment().get_template(template).render(values, script=Markup(script), style=style, policy=policy)
    )
