"""What every service shares: health routes, the HTTP server, the retry loop and logs."""

__all__: list[str] = []
