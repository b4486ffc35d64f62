"""Reading behind the token, and secrets kept out of logs and errors."""

import re
import socket

import pytest

from tests.support.library import SIGNED, TOKEN, Library, paper
from tests.support.processes import Server, eventually, free_port, run

SECRET = "Zq7-hush"


def test_a_private_server_answers_only_health_checks_and_feeds_without_the_token(tmp_path):
    with Library(tmp_path, private=True) as library:
        web = library.add(paper(1, "miR-21 in glioma.")).web()
        watch = web.post("/api/v1/watches", json={"name": "A", "text": "glioma"}, headers=SIGNED)
        answered = {
            rule.rule
            for rule in web.application.url_map.iter_rules()
            for method in rule.methods
            if web.open(re.sub("<.*?>", "1", rule.rule), method=method).status_code != 401
        }

        assert answered == {
            *("/healthz", "/readyz", "/signin"),
            *("/static/<path:filename>", "/feeds/<secret>.atom"),
        }
        assert web.get(re.sub("^http://[^/]+", "", watch.json["feed"])).status_code == 200
        assert web.get("/metrics", headers=SIGNED).status_code == 200
        web.get(f"/signin?token={TOKEN}")
        assert web.get("/api/v1/search?q=glioma").json["rows"]


@pytest.mark.parametrize(
    "setting",
    [
        {"database_url": f"postgresql://mirwatch:{SECRET}@127.0.0.1:{free_port()}/db"},
        {"database_url": f"postgresql://mirwatch:{SECRET}"},
        {"redis_url": f"redis://:{SECRET}/x@127.0.0.1:{free_port()}/0"},
    ],
    ids=["a database that is away", "half a URL", "a password with a slash"],
)
def test_a_bad_address_is_told_in_one_line_without_its_password(tmp_path, setting):
    result = run(tmp_path, "worker", "tagging", **setting)

    assert result.returncode == 1
    assert len(result.stderr.splitlines()) == 1
    assert SECRET not in result.stdout + result.stderr


def test_a_secret_that_a_library_repeats_is_struck_from_the_log(tmp_path):
    """gunicorn quotes a request line that it cannot parse."""
    settings = {
        "NCBI_API_KEY": f"key-{SECRET}",
        "smtp_password": f"mail-{SECRET}",
        "redis_url": f"redis://:redis%2F{SECRET}@127.0.0.1:{free_port()}",
        "web_workers": 1,
    }
    secrets = [TOKEN, f"key-{SECRET}", f"mail-{SECRET}", f"redis/{SECRET}"]
    with Server(tmp_path, "serve", **settings) as server:
        port = int(server.url.rpartition(":")[2])
        with socket.create_connection(("127.0.0.1", port)) as connection:
            connection.sendall(f"/signin?token={','.join(secrets)}\r\n\r\n".encode())
            eventually(lambda: "Invalid" in server.output)

    assert server.output.count("[secret]") == len(secrets)
    assert SECRET not in server.output
