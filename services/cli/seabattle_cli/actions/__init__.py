"""What each command does: it calls a use case, and hands the result to a view."""
