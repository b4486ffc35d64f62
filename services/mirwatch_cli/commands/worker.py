from importlib import import_module

import click

from mirwatch_cli.services import SERVICES


@click.command("worker")
@click.argument("service", type=click.Choice(SERVICES))
def command(service: str) -> None:
    """Run one worker of a service. Start more, on any machine, to scale it."""
    from mirwatch_cli.target import local, use_one_blas_thread

    if service != "modeling":
        use_one_blas_thread()
    from mirwatch.worker import serve

    serve(service, import_module(f"mirwatch_{service}.tasks").DUTIES, local(service))
