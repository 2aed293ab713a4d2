"""The checks that somebody who does not trust the organiser runs against an arena."""
