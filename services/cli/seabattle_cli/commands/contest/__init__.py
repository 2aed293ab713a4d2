"""`contest`: assignments, deadlines, sign-up, code and grades."""
