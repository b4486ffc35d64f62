from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

import click

from mirwatch_cli import output

if TYPE_CHECKING:
    from mirwatch.api.watches import WatchReport
    from mirwatch.client_watches import WatchMethods

F = TypeVar("F", bound=Callable[..., Any])

KINDS = ("retraction", "new_link", "contradiction", "significant", "paper")
_TOPIC = (
    click.option("--mirna", multiple=True, help="An arm, miRNA, family or cluster. Repeatable."),
    click.option("--disease", multiple=True, help="A disease, with descendants. Repeatable."),
    click.option("--text", help="Words that a paper must have."),
)
_RECEIVERS = (
    click.option("--email", help="An address to send mail to."),
    click.option("--schedule", type=click.Choice(["at_once", "daily", "weekly"]), help="Of mail."),
    click.option("--webhook", help="A URL to post each event to."),
)
_which = click.argument("watch")
_any_format = output.format_option(*output.FORMATS)


def _options(*options: Callable[[F], F]) -> Callable[[F], F]:
    def apply(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return apply


@click.group("watch")
def command() -> None:
    """Hear of new papers, first links, contradictions and retractions.

    WATCH is a watch's id or name.
    """


@command.command()
@click.argument("name")
@_options(*_TOPIC, *_RECEIVERS, output.format_option())
def add(name: str, format_: str, **options: Any) -> None:
    """Start a watch. A paper must match any miRNA, any disease, and the text."""
    _show(_keeper().create_watch(name, **_given(options)), format_)


@command.command()
@_options(*_TOPIC, _any_format)
def preview(format_: str, **options: Any) -> None:
    """List the recent papers that such a watch would have caught."""
    found = _keeper().preview_watch(**_given(options))
    count = f"{found['total']:,} in all" + (f" since {found['since']}." if found["since"] else ".")
    _list(found, format_, ("pmid", "year", "mirna", "direction", "title"), *found["notes"], count)


@command.command("list")
@output.format_option()
def list_(format_: str) -> None:
    """List the watches."""
    rows = _keeper().watches()
    _list({"rows": rows, "total": len(rows)}, format_, ("id", "name", "unread", "paused"))


@command.command()
@_options(_which, output.format_option())
def show(watch: str, format_: str) -> None:
    """Show a watch, its feed and how its deliveries are going."""
    keeper, watch_id = _find(watch)
    _show(keeper.watch(watch_id), format_)


@command.command()
@click.option("--name", help="A new name.")
@_options(_which, *_TOPIC, *_RECEIVERS, output.format_option())
def edit(watch: str, format_: str, **options: Any) -> None:
    """Replace the parts given. An empty value, as in --disease "", clears one."""
    keeper, watch_id = _find(watch)
    _show(keeper.edit_watch(watch_id, **_given(options)), format_)


@command.command()
@_which
def pause(watch: str) -> None:
    """Report nothing that comes until the watch is resumed."""
    keeper, watch_id = _find(watch)
    _show(keeper.edit_watch(watch_id, paused=True))


@command.command()
@_which
def resume(watch: str) -> None:
    """Report what comes from now on."""
    keeper, watch_id = _find(watch)
    _show(keeper.edit_watch(watch_id, paused=False))


@command.command()
@_which
def delete(watch: str) -> None:
    """Delete a watch and its events."""
    keeper, watch_id = _find(watch)
    keeper.delete_watch(watch_id)


@command.command()
@_which
@click.option("--revoke", is_flag=True, help="Leave the watch with no feed.")
def feed(watch: str, revoke: bool) -> None:
    """Give the feed a new address, which revokes the old one."""
    keeper, watch_id = _find(watch)
    _show(keeper.revoke_feed(watch_id) if revoke else keeper.renew_feed(watch_id))


@command.command()
@_which
def test(watch: str) -> None:
    """Send a test message to the watch's receivers, and say how it went."""
    from mirwatch_cli.watching import tested

    report = tested(*_find(watch))
    _show(report)
    if any(each["error"] or each["testing"] for each in report["deliveries"]):
        raise click.ClickException("The test was not delivered.")


@command.command()
@click.argument("watch", required=False)
@click.option("--kind", type=click.Choice(KINDS), help="Only this kind.")
@click.option("--unread", is_flag=True, help="Only unread events, which then become read.")
@click.option("--limit", type=click.IntRange(0), help="0 for all.  [default: 50, or all unread]")
@_any_format
def events(watch: str | None, kind: Any, unread: bool, limit: int | None, format_: str) -> None:
    """List the events of a watch, or of all, newest first."""
    keeper, watch_id = _find(watch) if watch else (_keeper(), None)
    limit = (0 if unread else 50) if limit is None else limit
    found = keeper.events(watch_id, kind=kind, unread=unread, limit=limit)
    rows, total = found["rows"], found["total"]
    rest = [f"The newest {len(rows)} of {total:,}; --limit 0 gives all."] * (len(rows) < total)
    _list(found, format_, ("created_at", "kind", "pmid", "summary", "title"), *rest)
    if unread and rows and not (kind or rest):  # marking is by number, so none may be left unseen
        keeper.mark_read(rows[0]["number"], watch_id)


def _keeper() -> "WatchMethods":
    from mirwatch_cli.watching import keeper

    return keeper()


def _find(watch: str) -> tuple["WatchMethods", str]:
    from mirwatch_cli.watching import id_of

    keeper = _keeper()
    return keeper, id_of(keeper, watch)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in options.items() if value not in (None, ())}
    return {k: list(filter(None, v)) if isinstance(v, tuple) else v for k, v in given.items()}


def _list(found: Any, format_: str, columns: tuple[str, ...], *notes: str) -> None:
    if format_ == "json":
        output.print_json(found)
    else:
        nested = ("highlights", "support")
        rows = [{k: v for k, v in row.items() if k not in nested} for row in found["rows"]]
        answer: Any = {"model": None, "rows": rows, "total": len(rows), "notes": notes}
        output.show(answer, format_, columns)


def _show(watch: "WatchReport", format_: str = "table") -> None:
    if format_ == "json":
        output.print_json(watch)
    else:
        click.echo("\n".join(f"{label:9}{value}" for label, value in _facts(watch) if value))
    if watch["email"] and _lacks_mail_server():
        click.echo("Mail waits until MIRWATCH_SMTP_HOST names a mail server.", err=True)


def _lacks_mail_server() -> bool:
    """Of a remote server's settings nothing is known here."""
    from mirwatch.settings import load_settings

    settings = load_settings()
    return not (settings.url or settings.smtp_host)


def _facts(watch: "WatchReport") -> Iterator[tuple[str, str | None]]:
    yield "Watch", f"{watch['id']}  {watch['name']}" + " (paused)" * watch["paused"]
    yield "miRNAs", ", ".join(watch["mirna"])
    yield "Diseases", "; ".join(watch["disease"])
    yield "Text", watch["text"]
    yield "Unread", f"{watch['unread']:,}"
    yield "Feed", watch["feed"]
    for each in watch["deliveries"]:
        if each["channel"] == "email":
            yield "E-mail", f"{watch['email']}, {watch['schedule'].replace('_', ' ')}"
        else:
            yield "Webhook", f"{watch['webhook']}, signed with {watch['webhook_secret']}"
        state = each["error"] or f"Last delivery: {each['sent_at'] or 'none'}."
        yield "", f"{state} Events waiting: {each['waiting']:,}."
