# How things are measured: public rules in paraphrase, and the desk's own conventions.
# Each extract says how far it was checked against a source.

pools:
  banks: [Aldergate Bank, Bellmoor Trust, Corvane Bank, Dunmarrow & Co, Eskerfield Bank, Fennick Capital,
          Glenhallow Bank, Harrowmere Bank, Istrane Bank, Jessamy Trust, Kelderwick Bank, Lorrimar Bank,
          Marlstone Bank, Norvik Savings, Ostrander Bank, Pellworth Bank, Quillon Trust, Rensford Bank]
  companies: [Halvard Shipping, Tessaly Foods, Orrin Cement, Brannock Rail, Calloway Mills, Drevin Telecom,
              Elmsworth Health, Farrowgate Energy, Gaskell Timber, Ivero Airlines, Kestrane Mining,
              Lindqvale Paper, Morrowby Retail, Nethercott Water, Penhallow Steel, Solvane Chemicals]
  firms: [Ashgrove & Pell LLP, Birchall Verity LLP, Crane Osgood LLP, Denholm Strake LLP, Everard Lowe LLP]

documents:
  - {id: CONV-1, kind: conventions, title: Desk conventions}

  # The Basel dates are from a third party's record of the Committee's own metadata. The desk's supervisor keeps these
  # versions in force throughout, although later versions of CRE20 and CRE22 are to start in 2028.
  - id: RULE-1
    kind: rule
    title: Derivative exposure
    source: Basel CRE52
    published: 2020-06-05
    in_force: 2023-01-01
    text:
      - "52.1: EAD = 1.4 x (replacement cost + multiplier x add-on)."
      - "52.10, 52.18: with V the net value and C the collateral held after haircuts, replacement cost is
        max(V - C, 0); under margin it is at least the threshold plus the minimum transfer."
      - "52.2: a margined set's EAD is capped at what it would be unmargined."
      - "52.23: multiplier = min(1, 0.05 + 0.95 x exp((V - C) / (1.9 x add-on)))."
      - "52.34, 52.48, 52.52: a trade's size is notional x (1 - exp(-0.05 x years)) / 0.05 x a maturity
        factor, which is 1 unmargined (beyond a year) and 0.3 with daily margin."
      - "52.61, 52.72: trades on one issuer net. The add-on is that net size x 0.38% for AAA or AA, 0.42% for A,
        0.54% for BBB, 1.06% for BB, 1.6% for B and 6% for CCC. Issuers combine at a correlation of 50%."
      - "This desk treats a total return swap as a credit trade on the note's issuer; receiving the return has
        a delta of -1."
      - "Checked against the Basel Committee's text (CRE52, and BCBS 279 for the multiplier)."

  - id: RULE-2
    kind: rule
    title: Risk weights
    source: Basel CRE20
    published: 2025-06-10
    in_force: 2023-01-01
    text:
      - "Capital is 8% of exposure x risk weight (from memory, unverified)."
      - "20.7, sovereigns: AAA to AA- 0%, A 20%, BBB 50%, BB and B 100%, lower 150%, unrated 100%."
      - "20.18, banks (paragraph number unverified): AAA to AA- 20%, A 30%, BBB 50%, BB and B 100%, lower 150%.
        Up to three months: 20% down to BBB, 50% for BB and B. This desk takes an unrated bank as grade B."
      - "20.42, corporates: AAA to AA- 20%, A 50%, BBB 75%, BB 100%, lower 150%, unrated 100%."
      - "This desk weights a loan from the day it is agreed, by the better of borrower and guarantor, and a
        recognised lot at its carrying amount. Equities take 250% and gold 0% (from memory, unverified)."
      - "Checked against a transcription of the Saudi version of the rules."

  - id: RULE-3
    kind: rule
    title: CVA capital
    source: Basel MAR50
    published: 2020-07-08
    in_force: 2023-01-01
    text:
      - "50.15: SCVA = risk weight x the sum over netting sets of M x EAD x DF(M) / 1.4, where
        DF(M) = (1 - exp(-0.05 M)) / (0.05 M). M is the notional-weighted maturity, with no five-year cap."
      - "50.16: financials weigh 5% at investment grade and 12% below it."
      - "50.14: for one counterparty, capital is 0.65 x SCVA. Several combine at a correlation of 50%."
      - "50.20 to 50.26: protection on the counterparty takes risk weight x M x notional x DF(M) off SCVA, on its own
        maturity. Capital is then 0.65 x (0.25 x the unhedged figure + 0.75 x the hedged one). A related name
        counts at 80% and adds a mismatch charge. This desk counts no other name."
      - "Checked against Canada's capital guideline, which cites Basel by paragraph."

  - id: RULE-4
    kind: rule
    title: Collateral haircuts
    source: Basel CRE22
    published: 2020-11-26
    in_force: 2023-01-01
    text:
      - "22.49, ten-day haircuts for up to 1, 3, 5, 10 and over 10 years. Sovereigns: AAA to AA- 0.5, 2, 2, 4, 4%;
        A+ to BBB- 1, 3, 3, 6, 6%; BB 15%. Other issuers: AAA to AA- 1, 3, 4, 6, 12%; A+ to BBB- 2, 4, 6, 12, 20%.
        Securitisations: 2, 8, 8, 16, 16% and 4, 12, 12, 24, 24%. Lower-rated debt is ineligible."
      - "22.49: cash 0%; gold and main-index equity 20%; other listed equity 30%."
      - "22.57: for a repo, scale the haircut by the square root of 5/10."
      - "22.46: repo exposure = max(0, securities lent x (1 + haircut) - cash received)."
      - "22.7 (from memory, unverified): paper issued by the counterparty, or by a related company, gives no relief."
      - "Checked against a transcription of the Saudi version of the rules, and public implementations."

  - id: RULE-5
    kind: rule
    title: Recognition
    source: IFRS 9 of July 2014
    in_force: 2018-01-01
    text:
      - "3.2.15: a seller that keeps substantially all the risks and rewards keeps the asset on its books, and
        records the proceeds as a liability (seen in commentary only)."
      - "B3.2.16(o): taking the asset's return back from the buyer through a total return swap has that result
        (seen in a textbook only)."
      - "B3.2.14: the swap is then not booked separately, which would count the same rights twice (seen in a
        copy of the standard)."
