"""What a modeling worker does when it is woken."""

from mirwatch.messages import Task
from mirwatch.worker import Duty
from mirwatch_modeling.dating import build_next
from mirwatch_modeling.publishing import inspect, refresh

DUTIES = [
    Duty(Task.REFRESH, refresh, wakes=(Task.RECORD,)),
    Duty(Task.INSPECT, inspect, wakes=(Task.REFRESH,)),
    Duty(Task.DATED, build_next),
]
