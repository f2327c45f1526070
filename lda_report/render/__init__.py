"""A document to the bytes of one format."""
