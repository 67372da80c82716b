# Four crews on the DuPont rotation, without end. docs/rosters.md explains each key.
pattern: dupont
start: 2025-01-06
codes:
  D: 06:00-18:00
  N: 18:00-06:00
crews:
  A: { operators: [op-17], console: desk-1 }
  B: { operators: [op-18], console: desk-1 }
  C: { operators: [op-19], console: desk-1 }
  D: { operators: [op-20], console: desk-1 }
overrides:
  - { operator: op-17, date: 2027-01-11, until: 2027-01-12, shift: off }
  - { operator: op-18, date: 2027-01-09, add: 08:00-12:00 }
