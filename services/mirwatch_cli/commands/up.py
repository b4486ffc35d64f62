from pathlib import Path

import click


@click.command("up")
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--port", type=click.IntRange(0, 65535), help="Instead of MIRWATCH_PORT.")
@click.option("--no-poll", is_flag=True, help="Do not follow PubMed.")
def command(files: tuple[Path, ...], port: int | None, no_poll: bool) -> None:
    """Run everything on this machine, import FILES and follow PubMed, until Ctrl-C."""
    from mirwatch_cli.launcher import up
    from mirwatch_cli.target import local

    up(local("launcher"), files, port=port, poll=not no_poll)
