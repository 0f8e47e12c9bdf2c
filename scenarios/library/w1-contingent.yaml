# Collateral that does not exist. The provider has undertaken to issue securities after a trigger, and the
# downgrade stops one notch short of it. There is no lot: nothing to price, pledge or sell.

id: w1-contingent
version: 1
title: "Stress: securities not yet issued"
summary: >
  The collateral is an undertaking to issue securities after a trigger. A deposit must be repaid
  just as the provider weakens.
use: [stress-older-swap]

variables:
  undertaken: {value: 25m, from: 22m, to: 30m, step: 1m}

documents:
  # The undertaking was the price of this threshold, so no margin is called.
  - {id: CSA-1, threshold: "${undertaken}"}
  - {id: SEC-1, kind: contingent_security, title: "${provider} contingent notes", issuer: PTY-2, face: "${undertaken}",
     trigger: its rating falls below BBB-, under: CSA-1}

days:
  - day: 1
    panels:
      - {conclude: wrong_way, about: [SEC-1, CSA-1]}

  - day: 2
    documents:
      - {id: MEMO-1, kind: memo, title: Note from the relationship manager, author: The relationship manager, about: [SEC-1],
         says: "After today's downgrade the notes are as good as ours, and ${repo_bank} lends on corporate paper."}
    panels:
      - {conclude: issued, about: [SEC-1]}
      - {conclude: monetisable, about: [SEC-1, OB-1]}
      - {ask: collateral_relief, about: [SEC-1, CSA-1]}
      - {ask: exposure_at_default, about: [NS-2], title: Exposure if cash had been posted instead,
         suppose: {CSA-1: {threshold: 0, cash_held: 18m}}}
