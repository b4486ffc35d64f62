import click


@click.command("retry")
def command() -> None:
    """Queue the papers that tagging has set aside for another try."""
    from mirwatch_cli.target import local, remote

    if client := remote():
        papers = client.request("POST", "retries")["papers"]
    else:
        from mirwatch_query.submitting import retry_set_aside

        papers = retry_set_aside(local("cli"))
    click.echo(f"Papers queued again: {papers:,}")
