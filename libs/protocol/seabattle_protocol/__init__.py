"""The wire protocol: lines, names, hashes, receipts, and the step from events to prompts."""

__all__: list[str] = []
