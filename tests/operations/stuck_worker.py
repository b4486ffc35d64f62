"""`mirwatch worker SERVICE`, with work that never ends and little patience for it."""

import sys
import threading

from mirwatch import jobs
from mirwatch_cli.main import cli
from mirwatch_query import tasks
from mirwatch_tagging import backlog, tagger

jobs.GRACE_SECONDS = backlog.BATCH_SECONDS = 1
tasks.answer = tagger.tag_papers = lambda *_: threading.Event().wait()
cli(["worker", sys.argv[1]])
