"""The public log's formats, which are other people's standards. docs/auditing.md names them."""
