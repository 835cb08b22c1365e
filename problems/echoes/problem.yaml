problem_format_version: 2025-09
type: pass-fail
name: Echoes
uuid: 8d0cb20a-da00-4ab2-9a51-4bf5c2963b6b
keywords: [hard, strings]
limits:
  time_limit: 1
  memory: 256
