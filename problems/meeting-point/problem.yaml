problem_format_version: 2025-09
type: pass-fail
name: Meeting Point
uuid: 688cd382-3ec6-49b3-af85-f724cef9ec4f
keywords: [medium, binary search, real numbers]
limits:
  time_limit: 2
  memory: 256
