"""Filling the templates, and putting files inside a page."""

import base64
from functools import cache
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from analysis.files import write_whole
from reports import text


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("reports"),
        autoescape=lambda name: not (name or "").endswith(".md"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(md=text.markdown, slug=text.slug, sentence=text.sentence_case, address=quote)
    return environment


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def embedded(content: bytes, media_type: str) -> str:
    """An address that holds the file itself."""
    return f"data:{media_type};base64,{base64.b64encode(content).decode('ascii')}"


def save(path: Path, content: str | bytes) -> Path:
    write_whole(path, content.encode("utf-8", "replace") if isinstance(content, str) else content)
    return path
