"""The page: plain JavaScript modules in `static/`, which the query service sends as they are."""
