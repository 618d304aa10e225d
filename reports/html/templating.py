"""Templates to one page that loads nothing, and in which users' text stays text."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

from ...core import wording
from ...core.serializing import to_json
from ...core.wording import printable

_TEMPLATES = files("beamgauge.reports") / "templates"


class Assets(NamedTuple):
    """The names of the files that a page has inside it, in order."""

    styles: str
    scripts: str


REPORT = Assets(
    "page.css findings.css features.css audit.css trends.css",
    "elements.js commands.js charts.js trends.js features.js drift.js page.js",
)
HISTORY = Assets(
    "page.css findings.css trends.css history.css", "elements.js commands.js trends.js history.js"
)


def _finalized(value: Any) -> Any:
    return value if isinstance(value, Markup) else printable(str(value))


def _embedded(data: Any) -> Markup:
    """JSON that cannot end the script element that holds it."""
    return Markup(to_json(data).replace(b"<", rb"\u003c").decode())


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_source),
        autoescape=True,
        finalize=_finalized,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        capitalized=wording.capitalized,
        embedded=_embedded,
        counted=wording.count,
        percent=wording.percent,
        number="{:,}".format,
    )
    return environment


def _source(name: str) -> str:
    return (_TEMPLATES / name).read_text("utf-8")


@cache
def _inlined(names: str) -> tuple[Markup, str]:
    """These files as one text, and the hash by which the page's security policy allows it."""
    text = "\n".join(map(_source, names.split()))
    return Markup(text), f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}"


def render(template: str, assets: Assets = REPORT, **context: Any) -> str:
    (style, style_hash), (script, script_hash) = _inlined(assets.styles), _inlined(assets.scripts)
    policy = (
        f"default-src 'none'; style-src '{style_hash}'; script-src '{script_hash}'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    page = _environment().get_template(template)
    return page.render(context, style=style, script=script, policy=Markup(policy))
