"""The `mirwatch` command. It loads a subcommand only when that one is asked for."""

import atexit
import gc
import io
import pkgutil
import sys
from importlib import import_module
from typing import Any

import click

from mirwatch.errors import MirwatchError
from mirwatch_cli import commands

# A module such as `import_` holds the command whose name is a keyword.
_MODULES = {each.name.rstrip("_"): each.name for each in pkgutil.iter_modules(commands.__path__)}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        from mirwatch.api import catalog

        return sorted({*_MODULES, *catalog.NAMES})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _MODULES:
            command: click.Command = import_module(
                f"{commands.__name__}.{_MODULES[cmd_name]}"
            ).command
            return command
        from mirwatch.api import catalog
        from mirwatch_cli.queries import command_of

        if cmd_name not in catalog.NAMES:
            return None
        # A query loads much and drops little, so looking for garbage took a sixth of its time.
        gc.set_threshold(1_000_000)
        atexit.register(gc.freeze)
        return command_of(catalog.find(cmd_name))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except MirwatchError as error:
            raise click.ClickException(str(error)) from None
        except (BrokenPipeError, click.ClickException, click.Abort, click.exceptions.Exit):
            raise
        except OSError as error:
            raise click.ClickException(str(error)) from None
        except Exception as error:
            from mirwatch.store.database import cause_of
            from mirwatch.store.outages import is_outage

            if is_outage(error):
                raise click.ClickException(f"The database failed: {cause_of(error)}") from None
            raise


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mirwatch")
def cli() -> None:
    """Keep up with the microRNA literature. Start with `mirwatch up`."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # the formats say so, whatever the locale
