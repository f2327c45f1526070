"""Preprocessing. Transforms replay on new cases and never see the group; edits change training cases only."""
