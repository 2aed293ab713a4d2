"""`tournament`: run one from a file, steer it, and see its results."""
