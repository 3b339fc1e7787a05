"""What holds for every command: `--features` adds up, and `--json` prints nothing else."""

import copy
from typing import Any

import typer
from typer.core import TyperCommand

from wyb._base.errors import SettingError
from wyb._cli.flag_groups import grouped
from wyb._cli.output import reserved_output


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Of any other repeated flag the last counts, so a script's defaults can be overridden."""
        rest = super().parse_args(ctx, list(args))
        params = {each.name: copy.copy(each) for each in self.params}
        if "features" in params:
            params["features"].multiple = True
        given, _, _ = TyperCommand("", params=[*params.values()]).make_parser(ctx).parse_args(args)
        for name, value in given.items():
            if "" in (value if isinstance(value, tuple | list) else [value]):
                raise SettingError(f"{params[name].opts[0]} was given an empty value")
        if len(given.get("features", ())) > 1:
            from wyb._eval.inputs import joined_features

            ctx.params["features"] = joined_features(given["features"])
        return rest

    def invoke(self, ctx: Any) -> Any:
        if not ctx.params.get("as_json"):
            return super().invoke(ctx)
        with reserved_output():
            return super().invoke(ctx)


def adopt(app: typer.Typer) -> typer.Typer:
    """Make a `Command` of each of the app's, at any depth, with its groups of flags spread out."""
    for command in app.registered_commands:
        assert command.callback
        if command.cls is not Command:  # a module's app outlives each run of `main`
            command.cls, command.callback = Command, grouped(command.callback)
    for group in app.registered_groups:
        if group.typer_instance:
            adopt(group.typer_instance)
    return app
