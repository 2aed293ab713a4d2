"""Where a program could start, in each language.

The code is a stranger's and may not compile, so it is scanned in linear time, and is never parsed or run.
"""
