# Each seed composes a new world. docs/open-desk.md explains the dials.

id: open-1
version: 2
title: "The open desk 1: one matter at a time"
summary: Five days and two matters, with a treasurer's plan that may not last.
use: [open-desk]

generate:
  days: 5
  matters: 2
  open_at_once: 1
  depth: 1
  cost_tolerance: 10%
  answers_a_day: 1
  kinds: [bill, fatal_payment]
