from dataclasses import KW_ONLY
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from mirwatch.api.base import LinkSource, Many, Params, Text, parameters
from mirwatch.api.queries.bipartite import ChosenPanel, PaperLevel

Seed = Annotated[int, Field(ge=0, lt=2**32, description="The seed of the random draws.")]


class ValidationRow(TypedDict):
    restart: float
    auc: float
    popularity_auc: float  # of the miRNA's number of papers, less those on the disease


@parameters
class Validation(Params[ValidationRow]):
    """Validate the random walk: hold out each link in turn and rank its miRNA among random others.
    A row per restart value; `details` has the ROC curves and the permutation test."""

    heavy = True

    disease: Annotated[
        Many[Text],
        Field(max_length=50, description="Whose links to hold out; by default the 20 cancers'."),
    ] = ()
    _: KW_ONLY
    restart: Annotated[
        float,
        Field(ge=0.01, le=0.99, description="The restart of the curve and the permutations."),
    ] = 0.9
    negatives: Annotated[
        int, Field(ge=1, le=100, description="How many unlinked miRNAs each link is set against.")
    ] = 20
    permutations: Annotated[
        int, Field(ge=0, le=1000, description="How many runs to make with random seeds.")
    ] = 300
    seed: Seed = 0
    level: PaperLevel = "mirna"
    panel: ChosenPanel = None
    source: LinkSource = "any"


QUERY = Validation
