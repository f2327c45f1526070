"""What a report is made of, apart from any output format: tables of raw values, figures and prose."""
