# For docker-compose.yml, whose DNS gives each container of a service under the service's name.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - rules.yml

scrape_configs:
  - job_name: mirwatch
    # With MIRWATCH_PRIVATE, the web server's metrics need the token:
    # authorization:
    #   credentials_file: /etc/prometheus/token
    dns_sd_configs:
      - names: [ingest, tagging, modeling, query, alerts, scheduler]
        type: A
        port: 9100
        refresh_interval: 15s
      - names: [web]
        type: A
        port: 8420
        refresh_interval: 15s
    relabel_configs:
      - source_labels: [__meta_dns_name]
        target_label: service
