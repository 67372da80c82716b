# Four crews on 8 h shifts that rotate forwards, without end. docs/rosters.md explains each key.
pattern: continental
start: 2027-01-04
codes:
  E: 06:00-14:00
  L: 14:00-22:00
  N: 22:00-06:00
crews:
  A: { operators: [op-17], console: desk-1 }
  B: { operators: [op-18], console: desk-1 }
  C: { operators: [op-19], console: desk-1 }
  D: { operators: [op-20], console: desk-1 }
