"""The routes for orchestrators and for Prometheus."""

import os

from flask import Blueprint, Response
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, CollectorRegistry, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from mirwatch_query.context import NoModelError
from mirwatch_query.gauges import StoreCollector
from mirwatch_query.web.plumbing import json_response, runtime

blueprint = Blueprint("health", __name__)


@blueprint.get("/healthz")
def alive() -> Response:
    return json_response({"status": "ok"})


@blueprint.get("/readyz")
def ready() -> Response:
    if runtime().archive.current() is None:
        raise NoModelError("No model has been published yet.")
    return json_response({"status": "ok"})


@blueprint.get("/metrics")
def scrape() -> Response:
    registry = CollectorRegistry()
    registry.register(StoreCollector(runtime()))
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)
    else:
        registry.register(REGISTRY)
    return Response(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)
