"""The funding desk: financings, swaps, collateral, liquidity and the bank's controls on them."""
