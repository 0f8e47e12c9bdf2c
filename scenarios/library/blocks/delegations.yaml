# The bank's standing delegations: what the desk may do on its own authority, and who answers for the rest.

variables:
  credit_days: {value: 2, from: 2, to: 3}
  alco_days: 1

documents:
  - {id: MR-21, kind: mandate_rule, title: "Delegations 2.1, syndicated and market funding", action: execute_financing,
     forms: [club_loan, note_issue, private_placement], threshold: 100m, approver: Credit Committee, answer_days: "${credit_days}"}
  - {id: MR-22, kind: mandate_rule, title: "Delegations 3.4, disposals", action: sell_asset, threshold: 50m,
     approver: Asset and Liability Committee, answer_days: "${alco_days}"}
