"""`mirwatch watch`: the same requests, to a remote server or to this machine's data."""

import time
from typing import Any

import msgspec

from mirwatch.api.watches import WatchReport
from mirwatch.client_watches import WatchMethods
from mirwatch.errors import BadInputError, MirwatchError, NotFoundError
from mirwatch_cli.target import local, remote

TEST_SECONDS = 45


class Local(WatchMethods):
    """Asks the routes of watches within this process, so nothing needs to be running."""

    def __init__(self) -> None:
        from mirwatch_query.web.app import bare_app
        from mirwatch_query.web.routes.watches import blueprint

        self.runtime = local("cli")
        if self.runtime.archive.current() is None:
            from mirwatch_cli.catching_up import catch_up

            catch_up(self.runtime)  # names are looked up in a model, even if it is empty
        app = bare_app(self.runtime)
        app.register_blueprint(blueprint)
        self._web = app.test_client()

    def request(self, method: str, path: str, body: object = None) -> Any:
        settings = self.runtime.settings
        response = self._web.open(
            f"/api/v1/{path}",
            base_url=f"http://127.0.0.1:{settings.port}",
            method=method,
            data=msgspec.json.encode(body or {}),
            headers={"Authorization": f"Bearer {settings.access_token()}"},
        )
        value = msgspec.json.decode(response.data)
        if response.status_code >= 400:
            raise MirwatchError(value["error"]["message"])
        return value

    def test_watch(self, watch_id: str) -> WatchReport:
        from mirwatch_alerts.delivery import serve

        for each in super().test_watch(watch_id)["deliveries"]:
            serve(self.runtime, watch_id, each["channel"])
        return self.watch(watch_id)


def keeper() -> WatchMethods:
    return remote() or Local()


def id_of(keeper: WatchMethods, given: str) -> str:
    found = [each["id"] for each in keeper.watches() if given in (each["id"], each["name"])]
    if not found:
        raise NotFoundError(f'No watch is called "{given}". `mirwatch watch list` shows them.')
    if len(found) > 1:
        raise BadInputError(f"Several watches have this name. Give an id: {', '.join(found)}.")
    return found[0]


def tested(keeper: WatchMethods, watch_id: str) -> WatchReport:
    """The watch, once its test messages have been tried or no worker has come for them."""
    report, end = keeper.test_watch(watch_id), time.monotonic() + TEST_SECONDS
    while any(each["testing"] for each in report["deliveries"]) and time.monotonic() < end:
        time.sleep(0.2)
        report = keeper.watch(watch_id)
    return report
