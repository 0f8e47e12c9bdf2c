# Each seed composes a new world. docs/open-desk.md explains the dials.

id: open-3
version: 3
title: "The open desk 3: a full desk"
summary: Twenty days and twenty matters, with stated odds to weigh, which compete for lines, limits, cash and the committee.
use: [open-desk]

generate:
  days: 20
  matters: 20
  open_at_once: 5
  depth: 2
  cost_tolerance: 0.2%
  answers_a_day: 1
