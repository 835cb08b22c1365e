problem_format_version: 2025-09
type: interactive
name: Two Ropes
uuid: ef95ae88-e73d-47f9-8879-1a7de3c6781b
keywords: [hard, games, interactive]
limits:
  time_limit: 1
  memory: 256
