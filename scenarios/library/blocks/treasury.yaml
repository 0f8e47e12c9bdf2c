# The liquidity rules that a bank's treasury is measured by, in paraphrase. Use it after `rulebook`.

documents:
  - id: RULE-21
    kind: rule
    title: Liquidity coverage ratio
    source: Basel LCR20, LCR30 and LCR40
    checked: against supervisors' notes that quote the standard, and not against the standard itself
    text:
      - "LCR = liquid assets / (outflows - min(inflows, 75% of outflows)), over 30 calendar days."
      - "Liquid assets are cash, and lots that secure nothing, at market value less a haircut: level 1 0%, level 2A 15%,
        level 2B mortgage securities 25%, other level 2B 50%. What is lodged and not borrowed against still counts."
      - "A lot that states no level is level 1 if it is sovereign paper rated AA- or better. Sovereign paper in the A band and
        corporate paper rated AA- or better are level 2A. Other such paper down to BBB-, and main index shares, are level 2B.
        Banks' paper, securitisations and illiquid lots do not count."
      - "Level 2 may be 40% of the stock, and level 2B 15%. The caps are measured as if every repo of liquid assets that ends
        within 30 days had been undone."
      - "A deposit or a commitment runs off at its stated rate. What has been called for, and any other debt due within 30
        days, counts in full, without a borrowing's interest. Unsecured money from a company or a government counts at 40%."
      - "A repo that ends within 30 days runs off at its collateral's haircut, in full if that is no liquid asset, and not at
        all if it is with the central bank."
      - "Cash due within 30 days counts at 50% from retail and corporate clients, and in full from banks and the desk's own trades."

  - id: RULE-22
    kind: rule
    title: Net stable funding ratio
    source: Basel NSF20 and NSF30
    checked: against supervisors' notes that quote the standard, and not against the standard itself
    text:
      - "NSFR = available stable funding / required stable funding, at carrying values. Three factors are for under six months
        left, under twelve, and longer."
      - "Available: equity 100%; stable retail 95/95/100%; other retail 90/90/100%; operational, corporate and sovereign money
        50/50/100%; banks, bonds issued and the central bank 0/50/100%; all else nil."
      - "Required: cash nil; level 1 5%; level 2A 15%; level 2B 50%; loans to banks 15/50/100%; mortgages and loans weighted
        35% or less 50/50/65%; other loans and securities 50/50/85%; other assets 100%; undrawn commitments 5%."
      - "An asset that is pledged needs at least 0/50/100%, by how long it stays so. Net derivative assets need 100%, and
        gross derivative liabilities 5%."

  - id: RULE-23
    kind: rule
    title: Survival horizon
    source: the bank's own liquidity policy
    text:
      - "It is the last calendar day, up to 365, through which cash and usable collateral cover all outflows with markets shut."
      - "A lot is usable at its value in the LCR. If it is lodged and ready, it is usable at the central bank's haircut, if that is more."
      - "Every debt is paid when due, and none is rolled. A repo costs only what its collateral would not raise again."
      - "What is on call runs off evenly, at its rate for each 30 days. A term deposit loses that share when it matures.
        Inflows count at their LCR rates."
