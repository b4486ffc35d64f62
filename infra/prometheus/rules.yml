# docs/operations.md says what to do for each alert.
# Every web server reports the database's gauges, so the rules take `max` over them.
groups:
  - name: mirwatch
    rules:
      # A poll that has never succeeded is infinitely old. With polling off, the interval is 0.
      - alert: StalePoll
        expr: max(mirwatch_poll_age_seconds) > 3 * max(mirwatch_poll_interval_seconds > 0) + 600
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Polls of PubMed are not succeeding.

      - alert: StuckBacklog
        expr: |
          max by (stage) (mirwatch_backlog_age_seconds{stage=~"tagging|alerts|quick_jobs"}) > 1800
          or
          max by (stage) (mirwatch_backlog_age_seconds{stage=~"imports|heavy_jobs|dated_models"}) > 7200
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Work has waited too long for {{ $labels.stage }}."

      # An old model is fine while nothing changes.
      - alert: StaleModel
        expr: |
          max(mirwatch_model_age_seconds) > 600 and max(mirwatch_backlog{stage="modeling"}) > 0
          or
          max(mirwatch_model_usable) == 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: The model is missing, damaged or behind the tagged papers.

      - alert: FailingDeliveries
        expr: max(mirwatch_failing_receivers) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Mail or webhook receivers that keep failing: {{ $value }}."

      - alert: FailingTask
        expr: sum by (task) (increase(mirwatch_task_failures_total[5m])) > 3
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The task {{ $labels.task }} keeps failing."

      - alert: FailingRequests
        expr: sum(increase(mirwatch_http_seconds_count{status="500"}[10m])) > 3
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Requests end in internal errors.

      - alert: PapersSetAside
        expr: max(mirwatch_set_aside) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Papers that could not be tagged: {{ $value }}."

      - alert: DatabaseDown
        expr: max(mirwatch_database_up) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The database is not answering.

      # A stopped container leaves the DNS, and its `up` is then absent, not 0.
      - alert: ServiceDown
        expr: |
          (
            absent(up{job="mirwatch", service="web"}) or absent(up{job="mirwatch", service="scheduler"})
            or absent(up{job="mirwatch", service="ingest"}) or absent(up{job="mirwatch", service="tagging"})
            or absent(up{job="mirwatch", service="modeling"}) or absent(up{job="mirwatch", service="query"})
            or absent(up{job="mirwatch", service="alerts"})
          )
          or max by (job, service) (up{job="mirwatch"}) == 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "No process of {{ $labels.service }} is running."

      # The scheduler wakes every task every two seconds, unless the broker is away.
      - alert: WorkersNotWoken
        expr: sum by (service) (rate(mirwatch_wakings_total[2m])) == 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "No message reaches {{ $labels.service }}."
