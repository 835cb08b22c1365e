problem_format_version: 2025-09
type: pass-fail
name: Stone Game IX
uuid: 38120da8-6fc6-4070-8901-491c31d8cd4a
keywords: [medium, games, counting]
limits:
  time_limit: 1
  memory: 256
