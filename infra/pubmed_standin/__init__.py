"""A stand-in for PubMed's E-utilities on loopback, with the real service's limits and faults."""

from infra.pubmed_standin.faults import Fault
from infra.pubmed_standin.server import PubMed

__all__ = ["Fault", "PubMed"]
