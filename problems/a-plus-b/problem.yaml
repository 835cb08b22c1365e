problem_format_version: 2025-09
type: pass-fail
name: A + B
uuid: ff15aac0-522c-45c6-a471-3384cc1ff621
keywords: [easy, first steps]
limits:
  time_limit: 1
  memory: 256
