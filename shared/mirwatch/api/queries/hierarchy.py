from typing import Annotated, Literal

from typing_extensions import TypedDict

from mirwatch.api.base import Params, Text, described, parameters

Relation = Literal["itself", "broader", "narrower"]


class RelativeRow(TypedDict):
    relation: Relation
    mesh_id: str
    disease: str
    papers: int  # counted papers that link it, or a descendant, to a miRNA


@parameters
class Hierarchy(Params[RelativeRow]):
    """List a disease itself, then those just above and just below it in MeSH."""

    disease: Annotated[Text, described("A disease.")]


QUERY = Hierarchy
