import json


def notebook(*cells, **metadata):
    """A notebook as Jupyter saves one. A cell that is only text is code, with a private output."""
    output = {"output_type": "stream", "name": "stdout", "text": ["my password"], "metadata": float("nan")}
    made = [
        cell
        if isinstance(cell, dict)
        else {"cell_type": "code", "source": cell.splitlines(keepends=True), "outputs": [output]}
        for cell in cells
    ]
    return json.dumps({"cells": made, "metadata": metadata, "nbformat": 4}, indent=1, ensure_ascii=False)
