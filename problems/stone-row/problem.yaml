problem_format_version: 2025-09
type: scoring
name: Stone Row
uuid: efc29427-f13e-49dc-9b12-4ede7f9ca113
keywords: [hard, games, greedy, stack]
limits:
  time_limit: 1
  memory: 256
