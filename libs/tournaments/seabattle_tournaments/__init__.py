"""Starting, steering and forecasting tournaments, ladders and people's games."""
