# Each seed composes a new world. docs/open-desk.md explains the dials.

id: open-2
version: 3
title: "The open desk 2: a few at once"
summary: Ten days and eight matters, two or three at a time. Some want the same lender.
use: [open-desk]

generate:
  days: 10
  matters: 8
  open_at_once: 3
  depth: 2
  cost_tolerance: 2%
  answers_a_day: 1
