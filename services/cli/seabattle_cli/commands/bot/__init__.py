"""`bot`: write, check, measure, run, register and hand in bots."""
