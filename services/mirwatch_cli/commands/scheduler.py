import click


@click.command("scheduler")
@click.option("--no-poll", is_flag=True, help="Do not follow PubMed.")
def command(no_poll: bool) -> None:
    """Run the scheduler alone. It wakes every service at intervals; a second one does no harm."""
    from mirwatch_cli.scheduler import run
    from mirwatch_cli.target import local

    runtime = local("scheduler")
    run(runtime, poll=runtime.settings.poll and not no_poll)
