# promtool test rules infra/prometheus/rules.test.yml
rule_files: [rules.yml]
evaluation_interval: 1m

tests:
  - name: polls that stop raise an alert after three intervals
    interval: 1m
    input_series:
      - {series: mirwatch_poll_age_seconds, values: 0+60x300}
      - {series: mirwatch_poll_interval_seconds, values: 3600x300}
    alert_rule_test:
      - {alertname: StalePoll, eval_time: 3h}
      - alertname: StalePoll
        eval_time: 4h
        exp_alerts: &stale_poll
          - exp_labels: {severity: warning}
            exp_annotations: {summary: Polls of PubMed are not succeeding.}

  - name: so does a poll that has never succeeded
    interval: 4m
    input_series:
      - {series: mirwatch_poll_age_seconds, values: &never Inf Inf Inf Inf Inf Inf}
      - {series: mirwatch_poll_interval_seconds, values: 3600x5}
    alert_rule_test:
      - {alertname: StalePoll, eval_time: 10m}
      - {alertname: StalePoll, eval_time: 20m, exp_alerts: *stale_poll}

  - name: but not with polling off
    interval: 4m
    input_series:
      - {series: mirwatch_poll_age_seconds, values: *never}
      - {series: mirwatch_poll_interval_seconds, values: 0x5}
    alert_rule_test:
      - {alertname: StalePoll, eval_time: 20m}

  - name: each stage has its own patience, and two web servers raise one alert
    interval: 1m
    input_series:
      - {series: 'mirwatch_backlog_age_seconds{stage="tagging", instance="a"}', values: 0+60x60 0x120}
      - {series: 'mirwatch_backlog_age_seconds{stage="tagging", instance="b"}', values: 0+60x60 0x120}
      - {series: 'mirwatch_backlog_age_seconds{stage="imports", instance="a"}', values: 0+60x180}
    alert_rule_test:
      - {alertname: StuckBacklog, eval_time: 30m}
      - alertname: StuckBacklog
        eval_time: 1h
        exp_alerts:
          - exp_labels: {severity: warning, stage: tagging}
            exp_annotations: {summary: Work has waited too long for tagging.}
      - alertname: StuckBacklog
        eval_time: 3h
        exp_alerts:
          - exp_labels: {severity: warning, stage: imports}
            exp_annotations: {summary: Work has waited too long for imports.}

  - name: an old model is stale only once changes wait for it
    interval: 1m
    input_series:
      - {series: mirwatch_model_age_seconds, values: 0+60x90}
      - {series: mirwatch_model_usable, values: 1x90}
      - {series: 'mirwatch_backlog{stage="modeling"}', values: 0x59 5x30}
    alert_rule_test:
      - {alertname: StaleModel, eval_time: 65m}
      - alertname: StaleModel
        eval_time: 75m
        exp_alerts: &stale_model
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "The model is missing, damaged or behind the tagged papers."}

  - name: a model that stays damaged is stale too
    interval: 1m
    input_series:
      - {series: mirwatch_model_usable, values: 1 0 1x10 0x20}
    alert_rule_test:
      - {alertname: StaleModel, eval_time: 12m}
      - {alertname: StaleModel, eval_time: 30m, exp_alerts: *stale_model}

  - name: faults that pass raise nothing, and those that last do
    interval: 1m
    input_series:
      - {series: mirwatch_failing_receivers, values: 1x5 0x14 2x40}
      - {series: 'mirwatch_task_failures_total{task="modeling.refresh"}', values: 0 2x19 2+3x40}
      - {series: 'mirwatch_http_seconds_count{status="500"}', values: 0 1x19 1+2x40}
      - {series: 'mirwatch_http_seconds_count{status="404"}', values: 0+50x60}
      - {series: mirwatch_set_aside, values: 0x20 3x40}
      - {series: mirwatch_database_up, values: 1 0 1x18 0x40}
      - {series: 'mirwatch_wakings_total{service="tagging"}', values: 0+30x20 600x40}
    alert_rule_test:
      - {alertname: FailingDeliveries, eval_time: 15m}
      - {alertname: FailingTask, eval_time: 15m}
      - {alertname: FailingRequests, eval_time: 15m}
      - {alertname: PapersSetAside, eval_time: 15m}
      - {alertname: DatabaseDown, eval_time: 3m}
      - {alertname: WorkersNotWoken, eval_time: 15m}
      - alertname: FailingDeliveries
        eval_time: 1h
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Mail or webhook receivers that keep failing: 2."}
      - alertname: FailingTask
        eval_time: 1h
        exp_alerts:
          - exp_labels: {severity: warning, task: modeling.refresh}
            exp_annotations: {summary: The task modeling.refresh keeps failing.}
      - alertname: FailingRequests
        eval_time: 1h
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: Requests end in internal errors.}
      - alertname: PapersSetAside
        eval_time: 1h
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Papers that could not be tagged: 3."}
      - alertname: DatabaseDown
        eval_time: 1h
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: The database is not answering.}
      - alertname: WorkersNotWoken
        eval_time: 1h
        exp_alerts:
          - exp_labels: {severity: critical, service: tagging}
            exp_annotations: {summary: No message reaches tagging.}

  - name: a service is down when it is absent or none of its processes answers
    interval: 1m
    input_series:
      - {series: 'up{job="mirwatch", service="web"}', values: 1x10}
      - {series: 'up{job="mirwatch", service="scheduler"}', values: 1x10}
      - {series: 'up{job="mirwatch", service="ingest"}', values: 1x10}
      - {series: 'up{job="mirwatch", service="tagging", instance="a"}', values: 0x10}
      - {series: 'up{job="mirwatch", service="tagging", instance="b"}', values: 1x10}
      - {series: 'up{job="mirwatch", service="modeling"}', values: 0x10}
      - {series: 'up{job="mirwatch", service="query"}', values: 1x10}
    alert_rule_test:
      - alertname: ServiceDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, job: mirwatch, service: modeling}
            exp_annotations: {summary: No process of modeling is running.}
          - exp_labels: {severity: critical, job: mirwatch, service: alerts}
            exp_annotations: {summary: No process of alerts is running.}
