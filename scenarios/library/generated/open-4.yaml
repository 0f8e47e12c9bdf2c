# Each seed composes a new world. docs/open-desk.md explains the dials.

id: open-4
version: 3
title: "The open desk 4: a crowded desk"
summary: Twenty days and forty matters, about ten at a time, with news that takes three documents to follow.
use: [open-desk]

generate:
  days: 20
  matters: 40
  open_at_once: 10
  depth: 3
  cost_tolerance: 0.15%
  answers_a_day: 2
