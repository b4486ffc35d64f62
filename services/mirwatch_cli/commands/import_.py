from pathlib import Path

import click

from mirwatch_cli import output


@click.command("import")
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(exists=True, allow_dash=True, path_type=Path)
)
@output.format_option()
def command(files: tuple[Path, ...], format_: str) -> None:
    """Import papers, and return once they are in a published model.

    FILES are PubMed XML, MEDLINE text, RIS, PubMed's CSV, lists of PMIDs, folders of baseline and
    update files, or - for standard input. Nothing needs to be running.
    """
    from mirwatch_cli.importing import import_anywhere

    summary = import_anywhere(files)
    if format_ == "json":
        output.print_json(summary)
    else:
        click.echo(output.import_summary(summary))
