"""The shapes of watches and their events."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, ClassVar, Generic, Literal, TypeVar

from pydantic import ConfigDict, Field
from typing_extensions import TypedDict

from mirwatch.api.base import MAX_TEXT, Limit, Many, Text, described
from mirwatch.api.queries.evidence import Highlight
from mirwatch.tags import Level

R = TypeVar("R")

Kind = Literal["retraction", "new_link", "contradiction", "significant", "paper"]
Channel = Literal["email", "webhook"]
Schedule = Literal["at_once", "daily", "weekly"]

# The weightiest first.
KIND_LABELS: dict[Kind, str] = {
    "retraction": "Retraction",
    "new_link": "First link",
    "contradiction": "Contradiction",
    "significant": "Significant pair",
    "paper": "New paper",
}

Name = Annotated[Text, Field(max_length=200, description="What the watch is called.")]
Mirnas = Annotated[Many[Text], described("Any of these arms, miRNAs, families or clusters.")]
Diseases = Annotated[Many[Text], described("Any of these diseases, with their descendants.")]
Words = Annotated[str | None, Field(max_length=MAX_TEXT, description="Read as `evidence` does.")]
Email = Annotated[str | None, Field(max_length=254, description="An address to send mail to.")]
Webhook = Annotated[str | None, Field(max_length=2000, description="A URL to post events to.")]
Number = Annotated[int, Field(ge=0, lt=2**63)]


class TopicFields(TypedDict, total=False):
    __pydantic_config__ = ConfigDict(extra="forbid")  # type: ignore[misc]

    mirna: Mirnas
    disease: Diseases
    text: Words


class WatchFields(TopicFields, total=False):
    """In an edit, a field that is left out stays as it is, and an empty one is cleared."""

    email: Email
    schedule: Annotated[Schedule, described("When mail is sent. At first: daily.")]
    webhook: Webhook
    paused: bool


class NewWatch(WatchFields):
    name: Name


class WatchEdit(WatchFields, total=False):
    name: Name


class Delivery(TypedDict):
    channel: Channel
    waiting: int  # events
    testing: bool  # a test message has yet to be tried
    sent_at: str | None
    error: str | None  # of the last try, if it failed
    retry_at: str | None


class WatchReport(TypedDict):
    id: str
    name: str
    mirna: list[str]
    disease: list[str]
    mesh_id: list[str]  # of each disease
    text: str
    paused: bool
    created_at: str
    unread: int
    feed: str | None  # its address, unless revoked
    email: str
    schedule: Schedule
    webhook: str
    webhook_secret: str
    deliveries: list[Delivery]


class Support(TypedDict):
    """The papers on a miRNA, or on a pair."""

    mirna: str
    level: Level
    mesh_id: str | None
    disease: str | None
    papers: int
    up: int
    down: int
    retracted: int


class Finding(TypedDict):
    """What an event says. It is stored as it is, so fields may be added but never changed."""

    kind: Kind
    summary: str
    pmid: int
    year: int | None
    title: str
    mirna: str | None  # the one that it is most about
    mirnas: list[str]  # all of the paper's that the watch matches
    mesh_id: str | None
    disease: str | None
    sentence: str
    highlights: list[Highlight]
    direction: Literal["up", "down"] | None
    concern: bool
    retracted: bool
    support: list[Support]  # before a contradiction; otherwise with the event taken in


def label(finding: Finding) -> str:
    is_concern = finding["kind"] == "retraction" and not finding["retracted"]
    return "Concern" if is_concern else KIND_LABELS[finding["kind"]]


class Event(Finding):
    id: str  # the same wherever, and however often, it is delivered
    number: int  # later events have higher ones
    watch_id: str
    created_at: str
    unread: bool


@dataclass(frozen=True)
class EventFilter:
    __pydantic_config__: ClassVar = ConfigDict(extra="forbid")

    _: KW_ONLY
    kind: Kind | None = None
    after: Annotated[Number | None, described("Only events with a higher number.")] = None
    before: Annotated[Number | None, described("Only events with a lower number.")] = None
    unread: Annotated[bool, described("Only unread events.")] = False
    limit: Limit = 1000


class Seen(TypedDict):
    __pydantic_config__ = ConfigDict(extra="forbid")  # type: ignore[misc]

    number: Annotated[Number, described("Events up to this number become read.")]


class Listing(TypedDict, Generic[R]):
    rows: list[R]
    total: int  # before the limit


class Preview(Listing[Finding]):
    since: int | None  # the first year looked at
    notes: list[str]
