"""What the book is worth, owes and needs: accruals, collateral, capital, reserves and the ledger."""
