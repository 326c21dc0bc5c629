"""Read the course's data. README.md gives the credits."""

from pathlib import Path

import numpy as np
import pandas as pd

HERE = Path(__file__).parent


def load_spambase() -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Features, labels (+1 is spam) and feature names, in the file's order: spam first.

    Repeated emails are dropped, since a copy on each side of a split would flatter a model.
    """
    table = pd.read_csv(HERE / "spambase.csv.gz")
    names = list(table.columns.drop("type"))
    table = table.drop_duplicates(names)
    return table[names].to_numpy(float), np.where(table["type"] == "spam", 1, -1), names


def load_penguins(columns: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """These measurements, and the species, of each penguin for which none is missing."""
    table = pd.read_csv(HERE / "penguins.csv").dropna(subset=columns)
    return table[columns].to_numpy(float), table["species"].to_numpy(str)
