"""Wrote strays.json.gz: models that a816bf5 fitted on stars with a few odd values. Run it there."""

import gzip
import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import recutils as ru

random = np.random.default_rng(0)
users, items = np.nonzero(random.random((30, 14)) < 0.5)
stars = pd.DataFrame({"user": users, "item": items, "rating": random.integers(1, 6, len(users))})

record = {}
with tempfile.TemporaryDirectory() as folder:
    for name, odd, model in [
        ("EASE with a 0", [0], ru.EASE(5)),
        ("EASE with a 6", [6], ru.EASE(5)),
        ("EASE with many 9s", [9] * 20, ru.EASE(5)),
        ("ItemKNN with a 0", [0], ru.ItemKNN()),
        ("ItemKNN with a 99", [99], ru.ItemKNN()),
    ]:
        model.fit(stars.assign(rating=[*odd, *stars["rating"][len(odd) :]]))
        model.save(path := Path(folder, "model"))
        try:
            lists = model.recommend(n=2).to_dict("list")
        except ValueError:
            lists = None
        record[name] = {"file": path.read_bytes().hex(), "lists": lists}
Path(__file__).with_name("strays.json.gz").write_bytes(gzip.compress(json.dumps(record).encode(), mtime=0))
