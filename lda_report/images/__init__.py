"""Images to a table of wavelet statistics."""
