import click


@click.command("serve")
@click.option("--port", type=click.IntRange(0, 65535), help="Instead of MIRWATCH_PORT.")
@click.option("--fd", type=int, hidden=True, help="A listening socket, from `mirwatch up`.")
def command(port: int | None, fd: int | None) -> None:
    """Run the web server alone."""
    from mirwatch import logs
    from mirwatch.settings import load_settings
    from mirwatch_cli.listening import announce, listen
    from mirwatch_cli.target import use_one_blas_thread
    from mirwatch_query.web.server import serve

    use_one_blas_thread()
    settings = load_settings()
    logs.configure(settings, "web")
    if fd is None:
        listener = listen(settings, port)
        announce(settings, listener)
        fd = listener.detach()
    serve(settings, f"fd://{fd}")
