apiVersion: 1
providers:
  - name: mirwatch
    type: file
    options:
      path: /etc/grafana/dashboards
