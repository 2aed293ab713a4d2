"""An arena as its use cases see it, and what anybody may read of it or its operator does to it."""
