time_limit_exceeded/*:
  score: 50
wrong_answer/guess_when_large.cpp:
  score: 50
