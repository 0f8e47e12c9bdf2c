"""What every domain shares: documents, receipts, batches, relations, the run and its report."""
