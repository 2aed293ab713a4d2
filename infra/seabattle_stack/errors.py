class StackError(Exception):
    """Something that the user can put right; the message is written for them."""
