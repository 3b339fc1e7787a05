"""Templates escape every value, so users' names stay text."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from wyb._arena.standings import rating_text
from wyb._base.elo import estimate_text


def render(template: str, **values: object) -> Markup:
    return Markup(_environment().get_template(template).render(values))


def _figure(value: float | None, style: str = ".4g") -> str:
    return "\N{EN DASH}" if value is None else format(value, style)


def _setting(value: object) -> object:
    if isinstance(value, bool):
        return "on" if value else "off"
    return ", ".join(map(str, value)) if isinstance(value, list) else value


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("wyb._web.display"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        estimate=estimate_text, figure=_figure, rating=rating_text, setting=_setting
    )
    return environment
