problem_format_version: 2025-09
type: pass-fail
name: Half Fare
uuid: 52b7dbd8-7dd3-4c3b-bb0b-efe9e7677dc4
keywords: [hard, graphs, shortest paths]
limits:
  time_limit: 2
  memory: 256
