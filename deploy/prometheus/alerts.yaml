# Alerting rules for a server's /metrics. Name this file under rule_files in prometheus.yml.
groups:
  - name: wavejudge
    rules:
      - alert: WavejudgeCardSick
        expr: max by (worker, device) (wavejudge_card_sick) == 1
        for: 2m
        annotations:
          summary: "{{ $labels.worker }} has failed its probe, and takes no jobs."
      - alert: WavejudgeQueueStalled
        expr: max by (device) (wavejudge_queue_oldest_seconds) > 900
        annotations:
          summary: "A job for {{ $labels.device }} has waited over 15 minutes."
      - alert: WavejudgeDatabaseAway
        expr: wavejudge_database_up == 0
        for: 1m
        annotations:
          summary: The server cannot reach PostgreSQL.
      - alert: WavejudgeDiskFull
        expr: increase(wavejudge_http_requests_total{status="507"}[5m]) > 0
        annotations:
          summary: The database's disk is full, and submissions are refused.
      - alert: WavejudgeJudgeErrors
        expr: sum(rate(wavejudge_judge_errors_total[15m])) / sum(rate(wavejudge_results_total[15m])) > 0.1
        for: 10m
        annotations:
          summary: Over a tenth of the results are judge errors.
