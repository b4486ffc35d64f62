import click

from mirwatch_cli import output


@click.command("doctor")
@click.option("--rebuild", is_flag=True, help="First build the model anew from the stored tags.")
@output.format_option()
def command(rebuild: bool, format_: str) -> None:
    """Check the settings, the connections, and the counts against a recount.

    The exit status is 1 if a check fails.
    """
    from mirwatch_cli.doctor import examine

    if rebuild:
        _rebuild()
    findings = []
    for finding in examine():
        findings.append(finding)
        if format_ == "table":
            click.echo("{check:<10} {state:<8} {detail}".format_map(finding))
    if format_ == "json":
        output.print_json(findings)
    if any(finding["state"] == "failed" for finding in findings):
        raise SystemExit(1)


def _rebuild() -> None:
    from mirwatch_cli.recounting import rebuild
    from mirwatch_cli.target import here, local

    here("doctor --rebuild")
    rebuild(local("cli", level="error"))
