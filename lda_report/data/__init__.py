"""A file to a `Table` of cells, and a table with its spec to a `Dataset` of cases."""
