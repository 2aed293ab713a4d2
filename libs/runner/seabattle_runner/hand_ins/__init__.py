"""A bot as its author hands it in: the archive, the files in it, and how they are built and run."""
