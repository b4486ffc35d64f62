"""Writing a watch's mail, and handing it to the mail server."""

import secrets
import smtplib
import ssl
from collections.abc import Sequence
from contextlib import closing, suppress
from email.header import Header
from email.message import Message
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.utils import formatdate, parseaddr

from jinja2 import Environment, PackageLoader, select_autoescape

from mirwatch.api.watches import Event
from mirwatch.errors import UnavailableError
from mirwatch.links import Links
from mirwatch.settings import Settings
from mirwatch.store.watches import Watch
from mirwatch_alerts import digest
from mirwatch_alerts.failures import cause

TIMEOUT_SECONDS = 30

_templates = Environment(
    loader=PackageLoader(__package__), autoescape=select_autoescape(), trim_blocks=True
)


def compose(settings: Settings, watch: Watch, events: Sequence[Event]) -> Message:
    """With no events, it is a test message."""
    tally = digest.tally(events) or "This is a test: mail from mirwatch reaches you."
    facts = {"watch": watch, "tally": tally, "sections": digest.arrange(events)}
    message = MIMEMultipart("alternative")
    for name, subtype in (("digest.txt", "plain"), ("digest.html", "html")):
        text = _templates.get_template(name).render(facts, links=Links.of(settings))
        message.attach(MIMEText(text, subtype, "utf-8"))
    unique = events[0]["id"] + events[-1]["id"] if events else secrets.token_hex(16)
    domain = parseaddr(settings.mail_from)[1].rpartition("@")[2]
    message["Subject"] = _literal(f"{watch.name}: {tally}")  # type: ignore[assignment]
    message["From"], message["To"] = settings.mail_from, watch.email
    message["Date"], message["Message-ID"] = formatdate(usegmt=True), f"<{unique}@{domain}>"
    message["Auto-Submitted"] = "auto-generated"
    return message


def _literal(text: str) -> Header:
    """A reader would decode a name that looks like an encoded word, so that is encoded too."""
    return Header(text, "us-ascii" if text.isascii() and "=?" not in text else "utf-8")


def send(settings: Settings, watch: Watch, events: Sequence[Event]) -> None:
    if not settings.smtp_host:
        raise UnavailableError("No mail server is set. The operator must set MIRWATCH_SMTP_HOST.")
    message = compose(settings, watch, events)
    try:
        with closing(_connect(settings)) as server:
            if settings.smtp_security == "starttls":
                server.starttls(context=ssl.create_default_context())
            if settings.smtp_password:
                server.login(settings.smtp_user, settings.smtp_password.get_secret_value())
            server.send_message(message, to_addrs=[watch.email])
            with suppress(OSError):  # the mail is accepted, however the server takes its leave
                server.quit()
    except (OSError, UnicodeError) as error:
        raise UnavailableError(f"The mail server {_refusal(error)}.") from None


def _connect(settings: Settings) -> smtplib.SMTP:
    address = (settings.smtp_host, settings.smtp_port)
    if settings.smtp_security == "tls":
        context = ssl.create_default_context()
        return smtplib.SMTP_SSL(*address, timeout=TIMEOUT_SECONDS, context=context)
    return smtplib.SMTP(*address, timeout=TIMEOUT_SECONDS)


def _refusal(error: Exception) -> str:
    """Never in the server's own words, which may repeat a password or an address."""
    match error:
        case smtplib.SMTPAuthenticationError() | UnicodeError():
            return "did not accept MIRWATCH_SMTP_USER and MIRWATCH_SMTP_PASSWORD"
        case smtplib.SMTPNotSupportedError():
            return "does not offer STARTTLS, or signing in; see MIRWATCH_SMTP_SECURITY"
        case smtplib.SMTPRecipientsRefused():
            return "refused this address"
        case smtplib.SMTPSenderRefused():
            return f"refused MIRWATCH_MAIL_FROM as the sender, with code {error.smtp_code}"
        case smtplib.SMTPResponseException():
            return f"refused the mail, with code {error.smtp_code}"
    return cause(error)
