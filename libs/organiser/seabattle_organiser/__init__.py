"""The use cases of organisers and authors. They return values, and never print."""

__all__: list[str] = []
