# Booking a facility from its offer. Copy it with `desk new --from fac-6105`, and see docs/cases.md.
#
# The grader works out the right end state from the offer that binds, so there are no checks to write.
# Each offer is listed twice, because a floating one has two more fields; `when` keeps one of the two.

id: fac-6105
version: 1
kind: booking
title: Booking facility ${application}
summary: >
  Book a retail group's facility from its offer and approval: create it, link both parties, attach the security
  and set the schedule. The headline fields are the easy part.
start: ${first_day}
checkpoints: 1

pools:
  groups: [Larkspur, Ambervale, Brightwater, Cobham Lane, Dovecote, Elderbrook, Foxhollow, Greyfriar, Hartsmere,
           Juniper Row, Kingsmead, Linden Cross]
  towns: [Northfield, Eastwick, Saltmarsh, Wexcombe, Thornbury, Redhithe]

variables:
  # Several are month ends, and one is a leap day.
  first_day: {value: 2027-03-15, one_of: [2027-01-29, 2027-03-15, 2027-03-31, 2027-06-07, 2027-08-31, 2027-11-30,
                                          2027-12-31, 2028-01-31, 2028-02-28, 2028-02-29]}
  application: {value: 6105, from: 2000, to: 8999}
  group: {value: Larkspur, pool: groups}
  town: {value: Northfield, pool: towns}
  other_town: {value: Eastwick, pool: towns}
  registration: {value: 4471820, from: 3000000, to: 8999999}
  sister_registration: ${registration + gap}
  gap: {value: 9, one_of: [-90, -9, 9, 90]}
  plain_name_borrows: {value: yes, one_of: [yes, no]}

  # The market.
  prime: {value: 4%, from: 3%, to: 5%, step: 25bp}
  rise: {value: 75bp, from: 25bp, to: 150bp, step: 25bp}

  # The revised offer.
  revision_signed: yes
  product: {value: line_of_credit, one_of: [line_of_credit, term_loan]}
  revolves: ${product == 'line_of_credit'}
  limit: {value: 12m, from: 6m, to: 30m, step: 500k}
  usage: {value: 75%, from: 40%, to: 90%, step: 5%}
  drawn_floating: {value: yes, one_of: [yes, yes, yes, no]}
  other_basis: no
  floats: ${drawn_floating != other_basis}
  margin: {value: 225bp, from: 150bp, to: 350bp, step: 5bp}
  day_count: {value: act/360, one_of: [act/360, act/365, 30/360]}
  fee_rate: {value: 50bp, from: 0bp, to: 100bp, step: 12.5bp}
  commitment_fee: {value: 35bp, from: 20bp, to: 60bp, step: 5bp}
  frequency: {value: quarterly, one_of: [monthly, quarterly, quarterly, half_yearly]}
  years: {value: 3, from: 2, to: 5}
  months: ${24 if frequency == 'monthly' else 12 * years}
  review_months: {value: 12, one_of: [6, 12]}
  first_review: {value: 12, one_of: [6, 12, 18]}

  # The first offer, which differs in its limit, its price and perhaps its basis.
  limit_change: {value: 2m, one_of: [-2m, -1m, 1m, 2m]}
  first_limit: ${limit - limit_change}
  margin_change: {value: -25bp, one_of: [-25bp, -15bp, 15bp, 25bp]}
  first_margin: ${margin - margin_change}
  first_floats: {value: yes, one_of: [yes, yes, yes, no]}

twins:
  unsigned-revision:
    summary: The borrower never signed the revised offer, so the first one still binds.
    about: OFF-6105
    set: {revision_signed: no}
  other-basis:
    summary: The revised offer is fixed where it would have floated, and floats where it would have been fixed.
    about: OFF-6105
    set: {other_basis: yes}

documents:
  - {id: PTY-1, kind: party, title: "${group} Retail Group plc", registration: "${registration - 1204417}"}
  - id: PTY-2
    kind: party
    title: ${group} Stores ${'Ltd' if plain_name_borrows else '(Trading) Ltd'}
    registration: ${registration}
    parent: PTY-1
  - id: PTY-3
    kind: party
    title: ${group} Stores ${'(Trading) Ltd' if plain_name_borrows else 'Ltd'}
    registration: ${sister_registration}
    parent: PTY-1

  - {id: SEC-6105, kind: security, title: "First charge, ${town} warehouse", owner: PTY-2, value: "${limit * 1.5}"}
  - {id: SEC-6150, kind: security, title: "First charge, ${other_town} warehouse", owner: PTY-2, value: "${limit * 1.4}"}
  - {id: SEC-5820, kind: security, title: Floating charge over stock, owner: PTY-3, value: 7m}

  - {id: BR-1, kind: base_rate, title: Commercial base rate, rate: "${prime}", projected: "${prime + rise}"}
  - {id: BR-2, kind: base_rate, title: Property base rate, rate: "${prime + 40bp}", projected: "${prime + 30bp}"}

  - &first
    id: OFF-6104
    when: ${not first_floats}
    kind: offer
    title: Offer to ${group} Stores
    application: ${application}
    issued: day -18
    signed: yes
    borrower: PTY-2
    guarantor: PTY-1
    securities: [SEC-6105]
    product: ${product}
    limit: ${first_limit}
    start: day 1
    maturity: day 1 + ${months} months
    rate_basis: fixed
    rate: ${prime + first_margin}
    day_count: ${day_count}
    fee_rate: ${fee_rate}
    commitment_fee: ${commitment_fee if revolves else 0}
    review_date: day 1 + ${first_review} months
    review_months: ${review_months}
    drawn: ${first_limit * usage if revolves else first_limit}
    frequency: ${frequency}
    repayment: ${'bullet' if revolves else 'equal_principal'}
  - {<<: *first, when: "${first_floats}", rate_basis: floating, base_rate: BR-1, margin: "${first_margin}"}

  - &revised
    <<: *first
    id: OFF-6105
    when: ${not floats}
    issued: day -5
    signed: ${revision_signed}
    replaces: OFF-6104
    limit: ${limit}
    rate: ${prime + margin}
    drawn: ${limit * usage if revolves else limit}
  - {<<: *revised, when: "${floats}", rate_basis: floating, base_rate: BR-1, margin: "${margin}"}

  - {id: APP-6104, kind: approval, title: Credit decision, approver: Credit Committee, decision: approved,
     offer: OFF-6104, limit: "${first_limit}", valid_until: day 12}
  - {id: APP-6105, kind: approval, title: Credit decision, approver: Credit Committee, decision: approved,
     offer: OFF-6105, limit: "${limit}", valid_until: day 25}

  # The sister company's facility, which has nothing to do with the offer.
  - id: FAC-5820
    kind: facility
    title: Line of credit, ${group} Stores
    borrower: PTY-3
    guarantor: PTY-1
    securities: [SEC-5820]
    product: line_of_credit
    limit: 5m
    start: day 1 - 4 months
    maturity: day 1 - 4 months + 24 months
    rate_basis: fixed
    rate: ${prime + 190bp}
    day_count: act/365
    fee: 25k
    commitment_fee: 30bp
    review_date: day 1 - 4 months + 12 months
    review_months: 12
    drawn: 3m
    frequency: half_yearly
    repayment: bullet

days:
  - day: 1
    notices:
      - The relationship manager asks for application ${application} to be booked today.
