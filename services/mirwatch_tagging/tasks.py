"""What a tagging worker does when it is woken."""

from mirwatch.messages import Task
from mirwatch.worker import Duty
from mirwatch_tagging.backlog import tag_batch

DUTIES = [Duty(Task.TAG, tag_batch, wakes=(Task.TAG, Task.REFRESH))]
