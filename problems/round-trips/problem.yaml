problem_format_version: 2025-09
type: pass-fail
name: Round Trips
uuid: 89904444-562d-4281-940b-6d9c1e287dfe
keywords: [medium, stacks, many cases]
limits:
  time_limit: 1
  memory: 256
