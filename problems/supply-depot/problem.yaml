problem_format_version: 2025-09
type: pass-fail
name: Supply Depot
uuid: c1a0b16b-bcd3-4676-9bf6-e7472b3115b5
keywords: [medium, trees]
limits:
  time_limit: 2
  memory: 256
