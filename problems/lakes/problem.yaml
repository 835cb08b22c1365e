problem_format_version: 2025-09
type: pass-fail
name: Lakes
uuid: 66cc831d-516b-4390-8b5e-9ffafbd391a5
keywords: [easy, grids, flood fill]
limits:
  time_limit: 1
  memory: 256
