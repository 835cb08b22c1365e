problem_format_version: 2025-09
type: pass-fail
name: Hanging Mobile
uuid: bc65a872-a16e-44da-8aa4-70faf1bf63a1
keywords: [easy, binary trees, function style]
limits:
  time_limit: 1
  memory: 256
