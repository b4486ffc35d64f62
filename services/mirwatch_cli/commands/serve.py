import click


@click.command("serve")
@click.option("--port", type=click.IntRange(0, 65535), help="Instead of MIRWATCH_PORT.")
@click.option("--fd", type=int, hidden=True, help="A listening socket, from `mirwatch up`.")
def command(port: int | None, fd: int | None) -> None:
    """Run the web server alone."""
    from mirwatch_cli.target import use_one_blas_thread

    use_one_blas_thread()
    from mirwatch import logs
    from mirwatch.runtime import Runtime
    from mirwatch.settings import load_settings
    from mirwatch_cli.listening import announce, listen
    from mirwatch_query.web.server import serve

    settings = load_settings()
    logs.configure(settings, "web")
    if fd is None:
        Runtime(settings).db.close()  # which settles the token, and tells of a missing database
        listener = listen(settings, port)
        announce(settings, listener)
        fd = listener.detach()
    serve(settings, f"fd://{fd}")
