"""The ways in which a premise fails. To add one, write its module and list it here."""

from scenarios.generator.changes import (
    closure,
    cut,
    delayed,
    downgrade,
    later_downgrade,
    later_takeover,
    letter,
    repriced,
    takeover,
    unfunded,
)

CHANGES = {
    "repriced": repriced.KIND,
    "cut": cut.KIND,
    "delayed": delayed.KIND,
    "unfunded": unfunded.KIND,
    "letter": letter.KIND,
    "closure": closure.KIND,
    "takeover": takeover.KIND,
    "downgrade": downgrade.KIND,
    "later_takeover": later_takeover.KIND,
    "later_downgrade": later_downgrade.KIND,
}
