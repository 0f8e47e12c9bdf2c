"""Reading sheets as people keep them: from a folder or a workbook to rows with typed cells."""
