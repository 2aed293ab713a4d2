"""Points at hand-ins that are alike. docs/copies.md has the method, its limits and how well it does."""
