# The few words that a drill takes for granted, for someone on their first day.

documents:
  - id: MEMO-90
    kind: memo
    title: New to the desk? Start here
    author: The head of the desk
    says: These are all the words that you need this week.
    text:
      - OIS is the going rate for safe overnight money. Prices are quoted as a spread on top of it, and lower is cheaper.
      - A basis point (bp) is a hundredth of one per cent. 100bp a year on USD 100m is USD 1m.
      - T+1 14:00 means that money agreed today arrives at 14:00 on the next business day. T+0 is today.
      - Your mandate says what you may do alone. Beyond it, escalate, and wait for the written answer.
      - Each day, answer the questions, then act or hold. A conclusion says whether something holds, and points at the facts
        that decide it.
