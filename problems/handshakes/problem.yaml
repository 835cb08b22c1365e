problem_format_version: 2025-09
type: pass-fail
name: Handshakes
uuid: b3a1e1cc-377a-495b-b509-5237977ffe10
keywords: [easy, overflow, prefix sums]
limits:
  time_limit: 1
  memory: 256
