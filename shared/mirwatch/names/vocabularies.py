"""The vocabularies that a user can update, which together decide how a paper is tagged."""

from dataclasses import dataclass
from typing import Self

from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.names.mirnas import MirnaVocabulary


@dataclass(frozen=True)
class Vocabularies:
    mirnas: MirnaVocabulary
    diseases: DiseaseVocabulary

    @classmethod
    def bundled(cls) -> Self:
        return cls(MirnaVocabulary.bundled(), DiseaseVocabulary.bundled())

    @property
    def version(self) -> str:
        """Changes whenever either vocabulary does."""
        return f"{self.mirnas.version}+{self.diseases.version}"
