"""What holds for every command: no flag vanishes unseen, and `--json` prints nothing else."""

import copy
import logging
from typing import Any

import typer
from typer.core import TyperCommand, TyperOption

from wyb._base.errors import warn_unused
from wyb._cli.output import reserved_output


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """The last of a repeated flag counts, so that a script's defaults can be overridden."""
        rest = super().parse_args(ctx, list(args))
        for option, values in self._given(ctx, args):
            flag = option.opts[0]
            if "" in values:  # as from a shell variable that is not set
                logging.getLogger("wyb").warning("Warning: %s was given an empty value", flag)
            if option.multiple or len(set(values)) < 2:
                continue
            if flag == "--features":
                from wyb._eval.inputs import joined_features

                ctx.params[option.name] = joined_features(values)
                continue
            *earlier, last = (_written(option, value) for value in values)
            for overridden in dict.fromkeys(each for each in earlier if each != last):
                warn_unused(overridden, f"{last} comes after it")
        return rest

    def _given(self, ctx: Any, args: list[str]) -> list[tuple[TyperOption, list[Any]]]:
        """Each option with all its values, from parsing again as though any may be repeated."""
        options = {each.name: each for each in self.params if isinstance(each, TyperOption)}
        repeatable: list[Any] = [copy.copy(each) for each in options.values()]
        for each in repeatable:
            each.multiple = True
        parser = TyperCommand(self.name, params=repeatable).make_parser(ctx)
        values, _, _ = parser.parse_args(list(args))
        return [(options[name], each) for name, each in values.items()]

    def invoke(self, ctx: Any) -> Any:
        if not ctx.params.get("as_json"):
            return super().invoke(ctx)
        with reserved_output():
            return super().invoke(ctx)


def _written(option: TyperOption, value: Any) -> str:
    if option.is_flag:
        return option.opts[0] if value else option.secondary_opts[0]
    return " ".join([option.opts[0], *(value if option.nargs > 1 else [value])])


def adopt(app: typer.Typer) -> typer.Typer:
    """Make a `Command` of each of the app's, at any depth."""
    for command in app.registered_commands:
        command.cls = Command
    for group in app.registered_groups:
        if group.typer_instance:
            adopt(group.typer_instance)
    return app
