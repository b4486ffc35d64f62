import pytest
from click.testing import CliRunner

from mirwatch.runtime import runtime
from mirwatch_cli.main import cli
from tests.support.processes import environment


@pytest.fixture
def mirwatch(monkeypatch):
    """Runs a command in this process, which spares the time that starting one takes."""
    monkeypatch.setattr("mirwatch.logs.configure", lambda *_, **__: None)

    def invoke(home, *arguments, stdin=None, **settings):
        variables = environment(home, **{"poll": 0} | settings)
        try:
            return CliRunner().invoke(
                cli, list(map(str, arguments)), stdin, variables, catch_exceptions=False
            )
        finally:
            if runtime.cache_info().currsize:
                runtime().db.close()
                runtime.cache_clear()

    return invoke
