"""A first spec for a data file: from what the file holds, or from SPSS syntax."""
