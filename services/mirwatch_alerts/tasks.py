"""What an alerts worker does when it is woken."""

from mirwatch.messages import Task
from mirwatch.worker import Duty
from mirwatch_alerts.dispatch import Dispatcher
from mirwatch_alerts.recording import record_events

DUTIES = [
    Duty(Task.RECORD, record_events, wakes=(Task.DELIVER,)),
    Duty(Task.DELIVER, Dispatcher().turn),
]
