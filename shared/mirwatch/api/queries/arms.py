from typing import Annotated

from typing_extensions import TypedDict

from mirwatch.api.base import Params, Text, described, parameters


class ArmRow(TypedDict):
    arm: str  # the miRNA's own name, for the papers that give no arm
    papers: int
    up: int
    down: int
    retracted: int  # further papers, which are not counted


@parameters
class Arms(Params[ArmRow]):
    """Count a miRNA's papers by the arm that they name. `details` has the `mirna`, its `family`
    and its own `papers` and `retracted`: one paper can name both arms."""

    mirna: Annotated[Text, described("A miRNA.")]


QUERY = Arms
