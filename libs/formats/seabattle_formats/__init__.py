"""Files that people write: text in, values out. Nothing here opens a file."""

__all__: list[str] = []
