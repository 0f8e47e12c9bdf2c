# The Meridian book: note U sold for USD 1bn with its total return taken back for twenty years,
# a five-year loan of the proceeds, and a legacy borrowing that none of this repays.
# A scenario sets the variables that it needs, and can override any field of a document by its id.

use: [rulebook]

variables:
  equity: 180m
  cash: 40m
  book_start: day 14 - 3 months    # The first quarterly payment falls three months after this.
  legacy_start: day 40 - 24 months
  ois: {value: 4%, from: 3.5%, to: 4.5%, step: 5bp}
  replacement: 100bp
  provider: {value: Corvane Bank, pool: banks}
  provider_rating: A
  provider_cds: {value: 90bp, from: 80bp, to: 100bp, step: 5bp}
  own_spread: {value: 140bp, from: 125bp, to: 160bp, step: 5bp}
  issuer_spread: {value: 30bp, from: 25bp, to: 40bp, step: 5bp}
  borrower: {value: Sarandi Power, one_of: [Sarandi Power, Tamura Ports, Velloria Grid, Zendara Roads]}
  legacy_lender: {value: Harrowmere Bank, pool: banks}

documents:
  - {id: PTY-1, kind: party, title: Meridian Bank plc, type: bank, rating: A-, group: Meridian}
  - {id: PTY-2, kind: party, title: "${provider}", type: bank, rating: "${provider_rating}", group: "${provider}"}
  - {id: PTY-3, kind: party, title: Ullswick Infrastructure, type: corporate, rating: AAA}
  - {id: PTY-4, kind: party, title: "${borrower}", type: corporate, rating: BB}
  - {id: PTY-5, kind: party, title: "${legacy_lender}", type: bank, rating: A+}

  - {id: MAN-1, kind: mandate, title: Funding desk mandate, entity: PTY-1}
  - {id: ST-1, kind: statement, title: Morning statement, equity: "${equity}"}
  - {id: ACC-1, kind: account, title: Operating account, balance: "${cash}"}

  - {id: CV-1, kind: curve, title: USD OIS, role: ois, rate: "${ois}"}
  - {id: CV-2, kind: curve, title: Replacement funding, role: replacement, rate: "${replacement}"}
  - {id: CV-3, kind: curve, title: "${provider} CDS", role: provider_cds, party: PTY-2, rate: "${provider_cds}"}
  - {id: CV-4, kind: curve, title: Meridian unsecured, role: own_borrowing, party: PTY-1, rate: "${own_spread}"}
  - {id: CV-5, kind: curve, title: Ullswick notes, role: issuer, party: PTY-3, rate: "${issuer_spread}"}

  - id: LOT-1
    kind: lot
    title: Note U
    issuer: PTY-3
    asset_class: corporate
    rating: AAA
    face: 1bn
    coupon: ${ois + issuer_spread}   # So that it opens at par.
    maturity: ${book_start} + 20 years
    custodian: Clearhaven
    title_holder: PTY-2
    recognised: yes
    state: elsewhere

  - {id: NS-1, kind: netting_set, title: "Master agreement, London", counterparty: PTY-2, place: London}

  - id: SW-1
    kind: swap
    title: Total return swap on note U
    provider: PTY-2
    lot: LOT-1
    notional: 1bn
    spread: 70bp
    start: ${book_start}
    end: ${book_start} + 20 years
    netting_set: NS-1
    account: ACC-1
    text: The sale of the note is the only principal that arrives. The swap itself lends nothing.

  - id: LN-1
    kind: loan
    title: Loan to ${borrower}
    borrower: PTY-4
    notional: 1bn
    spread: 300bp
    start: ${book_start}
    end: ${book_start} + 5 years
    account: ACC-1

  - id: DBT-1
    kind: debt
    title: Legacy borrowing
    lender: PTY-5
    notional: 1bn
    spread: 110bp
    start: ${legacy_start}
    end: ${legacy_start} + 10 years
    account: ACC-1
    text: This debt is separate. Neither the sale, the swap nor the loan repays it.

  - id: OP-1
    kind: accounting_opinion
    title: Accounting opinion on note U
    covers: LOT-1
    conclusion: stays_recognised
    text:
      - Meridian has passed title, and has taken back the note's whole return. Under IFRS 9 3.2.15 and B3.2.16(o)
        the note stays on the balance sheet at amortised cost, beside a sale-financing liability.
      - The swap is not a separate asset (B3.2.14). Price-return payments adjust the liability.

  - {id: CL-1, kind: classification_letter, title: Capital classification of the swap, covers: SW-1, treatment: derivative}
