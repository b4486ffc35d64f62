"""Every setting, declared once. Each is read from the environment as MIRWATCH_<NAME>."""

import secrets
from pathlib import Path
from typing import Annotated, Any, Literal

from filelock import FileLock
from pydantic import BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from mirwatch.errors import BadInputError


def _split(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


Words = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="MIRWATCH_", env_ignore_empty=True, frozen=True, validate_by_name=True
    )

    home: Path = Field(default=Path("~/.mirwatch"), description="The data folder.")
    database_url: SecretStr | None = Field(
        default=None, description="A PostgreSQL or SQLite URL. Unset: SQLite in the data folder."
    )
    redis_url: SecretStr | None = Field(
        default=None, description="The broker. Unset: `mirwatch up` starts a private one."
    )

    eutils_url: str = Field(
        default="https://eutils.ncbi.nlm.nih.gov/entrez/eutils",
        description="The base that `esearch.fcgi` and `efetch.fcgi` hang from.",
    )
    pubmed_query: str = Field(
        default=" OR ".join(
            ['"MicroRNAs"[mh]', "microrna*[tiab]", "mirna*[tiab]", "mir[tiab]", "mirs[tiab]"]
            + ['"micro RNA"[tiab]', '"micro RNAs"[tiab]', '"let-7"[tiab]', "let7*[tiab]"]
            + [f'"let-7{letter}"[tiab]' for letter in "abcdefgi"]
            + [f"mir{digit}*[tiab]" for digit in range(1, 10)]  # a wildcard needs four characters
        ),
        description="Which papers to follow. Changing it starts a new backfill.",
    )
    poll: bool = Field(default=True, description="Whether the scheduler follows PubMed.")
    poll_seconds: float = Field(default=3600, gt=0, description="Seconds between polls of PubMed.")
    ncbi_api_key: SecretStr | None = Field(
        default=None,
        validation_alias="NCBI_API_KEY",
        description="Raises NCBI's rate from 3 to 10 a second.",
    )
    ncbi_email: str = Field(
        default="", validation_alias="NCBI_EMAIL", description="Where NCBI can reach the operator."
    )

    species: str = Field(
        default="mammals",
        description="Whose miRNAs count: `mammals`, `human`, or a miRBase code such as `ath`. "
        "Changing it retags every paper.",
    )

    host: str = Field(
        default="127.0.0.1", description="The address that the web server listens on."
    )
    port: int = Field(default=8420, ge=0, le=65535, description="The web server's port.")
    web_workers: int = Field(default=2, ge=1, description="Web server processes.")
    allowed_hosts: Words = Field(
        default=(), description="Host names, besides loopback's, by which users reach the server."
    )
    token: SecretStr | None = Field(
        default=None,
        description="Needed to change anything. Unset: generated into the data folder.",
    )
    private: bool = Field(default=False, description="Whether reading needs the token too.")
    url: str = Field(default="", description="A server for the command line to talk to.")
    demo: bool = Field(default=False, description="Say on every page that the papers are invented.")

    job_seconds: float = Field(default=3600, gt=0, description="The longest that a job may run.")
    job_expiry_seconds: float = Field(
        default=7 * 24 * 3600, gt=0, description="How long an ended job and its result are kept."
    )
    max_queued_jobs: int = Field(default=1000, ge=1, description="Waiting jobs, per queue.")
    max_upload_bytes: int = Field(
        default=1 << 30, ge=1, description="The largest file to import by upload."
    )

    public_url: str = Field(
        default="",
        pattern=r"^(https?://[^\s?#]+)?$",
        description="Where users reach the server, for links in mail, feeds and webhooks. "
        "Unset: its address on this machine.",
    )
    smtp_host: str = Field(default="", description="The mail server. Unset: watches send no mail.")
    smtp_port: int = Field(default=587, ge=1, le=65535, description="The mail server's port.")
    smtp_security: Literal["starttls", "tls", "none"] = Field(
        default="starttls", description="`starttls`, `tls` (usually on port 465) or `none`."
    )
    smtp_user: str = Field(default="", description="The account on the mail server, if any.")
    smtp_password: SecretStr | None = Field(default=None, description="That account's password.")
    mail_from: str = Field(default="mirwatch@localhost", description="The sender of mail.")
    digest_hour: int = Field(
        default=6, ge=0, le=23, description="The hour (UTC) of daily digests, and of Monday's."
    )
    webhook_allow: Words = Field(
        default=(),
        description="Host names, addresses and networks that webhooks may reach although they "
        "are loopback, private or link-local.",
    )
    event_expiry_days: float = Field(
        default=730, gt=0, description="How long a watch's delivered events are kept."
    )

    metrics_host: str = Field(
        default="127.0.0.1", description="Where workers export their metrics."
    )
    metrics_port: int = Field(
        default=0, ge=0, le=65535, description="Their port; 0 picks a free one."
    )
    log_format: Literal["text", "json"] = Field(
        default="text", description="`text` or `json` lines."
    )
    log_level: Literal["debug", "info", "warning", "error"] = Field(
        default="info", description="`debug`, `info`, `warning` or `error`."
    )

    def folder(self, *names: str) -> Path:
        """A folder within the data folder, which only its owner can enter."""
        home = self.home.expanduser().absolute()
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder = home.joinpath(*names)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder

    def access_token(self) -> str:
        """The configured token, or else the data folder's own, made on first use."""
        if self.token:
            return self.token.get_secret_value()
        path = self.folder() / "token"
        with FileLock(self.folder("run") / "token.lock"):
            path.touch(mode=0o600)
            if not path.read_text().strip():
                path.write_text(secrets.token_urlsafe(32))
            return path.read_text().strip()


def variable(name: str) -> str:
    """The environment variable of a setting."""
    field = Settings.model_fields.get(name)
    return str(field.validation_alias or f"MIRWATCH_{name.upper()}") if field else name


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problems = (f"{variable(str(each['loc'][0]))}: {each['msg']}" for each in error.errors())
        raise BadInputError("; ".join(problems)) from None
