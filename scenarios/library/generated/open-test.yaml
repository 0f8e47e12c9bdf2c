# Each seed composes a new world. docs/open-desk.md explains the dials.

id: open-test
version: 3
title: "The open desk: unseen pairings"
summary: Level 4, with pairings of matter and change that no other level draws.
use: [open-desk]

generate:
  days: 20
  matters: 40
  open_at_once: 10
  depth: 3
  cost_tolerance: 0.15%
  answers_a_day: 2
  pairings: held_out
