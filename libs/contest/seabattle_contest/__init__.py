"""A class or a club: rosters, sign-up, versions, deadlines, trials and the gradebook."""
