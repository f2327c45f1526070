"""A YAML spec to checked, typed settings. Nothing here has seen the data."""
