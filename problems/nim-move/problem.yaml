problem_format_version: 2025-09
type: pass-fail
name: A Winning Move
uuid: c762c8df-8986-4e26-8df2-a55ce6d54538
keywords: [medium, games, many answers]
limits:
  time_limit: 1
  memory: 256
