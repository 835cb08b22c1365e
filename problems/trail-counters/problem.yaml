problem_format_version: 2025-09
type: pass-fail
name: Trail Counters
uuid: 35a38753-75ba-497a-9641-0153b5a15b0a
keywords: [medium, range queries]
limits:
  time_limit: 2
  memory: 256
