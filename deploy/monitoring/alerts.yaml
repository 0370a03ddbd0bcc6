# Prometheus rules for the service's own health. Alerts about people are the service's alert rules.
groups:
  - name: gaitid
    rules:
      - alert: GaitidDown
        expr: up{job="gaitid"} == 0
        for: 2m
        annotations: {summary: "{{ $labels.instance }} is down or has lost its database: see /readyz"}
      - alert: GaitidSensorSilent
        expr: max by (sensor) (gaitid_sensor_status{status="online"}) == 0
        for: 5m
        annotations: {summary: "{{ $labels.sensor }} delivers no frames"}
      - alert: GaitidSensorLosingFrames
        expr: max by (sensor) (rate(gaitid_sensor_lost_frames_total[10m])) > 1
        annotations: {summary: "{{ $labels.sensor }} loses more than a frame a second"}
      - alert: GaitidFallingBehind
        expr: histogram_quantile(0.5, rate(gaitid_event_latency_seconds_bucket[5m])) > 1
        for: 10m
        annotations: {summary: "{{ $labels.instance }} takes over a second from frame to event"}
      - alert: GaitidOutboxStuck
        expr: max by (target) (gaitid_outbox_age_seconds) > 300
        annotations: {summary: "{{ $labels.target }} is not accepting messages"}
      - alert: GaitidNatsAway
        expr: gaitid_nats_connected == 0
        for: 2m
        annotations: {summary: "{{ $labels.instance }} cannot share live frames with other replicas"}
      - alert: GaitidDiskLow
        expr: gaitid_disk_free_bytes < 500e6
        annotations: {summary: "{{ $labels.instance }} is running out of disk"}
