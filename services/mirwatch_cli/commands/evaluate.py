from pathlib import Path

import click

from mirwatch_cli import output


@click.command("evaluate")
@click.argument("gold", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--as-of", metavar="YEAR", help="Evaluate the model of the papers up to this year.")
@click.option("--last-pmid", metavar="PMID", help="Pairs from later papers are the future.")
@click.option("--seed", default=0, show_default=True, help="The seed of the random draws.")
@click.option(
    "--output",
    "report",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    default="evaluation.html",
    show_default=True,
    help="Where to write the report.",
)
@output.format_option(*output.FORMATS)
def command(gold: Path, report: Path, format_: str, **options: object) -> None:
    """Measure the rankings against a table of miRNA-disease pairs, and write a report.

    GOLD is HMDD's or miR2Disease's download, or any table with the columns mirna and disease.
    """
    from mirwatch.api import catalog
    from mirwatch.table_files import MAX_BYTES
    from mirwatch_cli import evaluation_report
    from mirwatch_cli.queries import ask
    from mirwatch_query.evaluation import gold_files

    if report.exists() and report.samefile(gold):
        raise click.BadParameter("the report would overwrite GOLD.", param_hint="--output")
    if not report.parent.is_dir():
        raise click.BadParameter(f"there is no folder {report.parent}.", param_hint="--output")
    with gold.open("rb") as file:
        entries = gold_files.read(file.read(MAX_BYTES + 1))
    columns = dict(zip(gold_files.Entry._fields, zip(*entries, strict=True), strict=True))
    answer = ask(catalog.find("evaluate").parse(columns | options))
    report.write_text(evaluation_report.render(answer, gold.name), encoding="utf-8")
    output.show(answer, format_)
    click.echo(f"The report is in {report}.", err=True)
