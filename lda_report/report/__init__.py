"""Results to a document: one small function for each table, figure or paragraph."""
