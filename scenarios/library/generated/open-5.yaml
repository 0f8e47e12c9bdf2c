# Each seed composes a new world. docs/open-desk.md explains the dials.

id: open-5
version: 3
title: "The open desk 5: a whole quarter"
summary: Sixty days and a hundred and fifty matters, within a thousandth of the best plan's cost.
use: [open-desk]

generate:
  days: 60
  matters: 150
  open_at_once: 16
  depth: 3
  cost_tolerance: 0.1%
  answers_a_day: 2
