"""The generator of the simulated shop in data/."""

from pathlib import Path

DATA = Path(__file__).resolve().parents[2] / "data"
