"""Titles, descriptions and reviews, put together from the vocabulary to reflect the hidden variables."""

import re
from collections.abc import Sequence
from random import Random
from typing import TypeVar

import numpy as np
from numpy.random import RandomState

from tools.shop import vocabulary as words
from tools.shop.market import KINDS, Customers, Products, Purchases

LONGEST_TITLE = 42
CONTRARY_SHARE = 0.025  # Reviews written for the other end of the scale from their stars.
ASPECTS = list(words.ASPECTS.values())
T = TypeVar("T")


class Writer:
    """Draws on `Random.random` alone, the one method whose stream Python promises to keep."""

    def __init__(self, seed: int, products: Products) -> None:
        self.random = Random(seed).random
        self.rng = RandomState(seed)
        self.products = products
        self.facts = [self.facts_of(product) for product in range(len(products.kind))]

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.random() * len(options))]

    def say(self, phrases: words.Phrases) -> str:
        return self.pick(self.pick(phrases))

    def facts_of(self, product: int) -> dict[str, str]:
        category, kind = KINDS[self.products.kind[product]]
        _, use, features = words.CATALOG[category][kind]
        first, second, _ = sorted(features.split("; "), key=lambda _: self.random())
        return {
            "kind": kind.lower().replace("french", "French"),
            "brand": self.products.brand[product],
            "use": use,
            "feature": first,
            "features": f"{first} and {second}",
        }

    def advertised_styles(self, product: int) -> list[words.Pole]:
        """The styles that the seller sees in a product, the strongest first. Sellers misjudge."""
        seen = self.products.traits[product, : len(words.STYLES)] + 0.6 * self.rng.randn(len(words.STYLES))
        return [words.STYLES[s][int(seen[s] > 0)] for s in np.argsort(-abs(seen)) if abs(seen[s]) > 0.6]

    def titles(self) -> list[str]:
        titles: list[str] = []
        for product, kind in enumerate(self.products.kind):
            title = ""
            while not title or title in titles or len(title) > LONGEST_TITLE:
                style = [self.say(pole.title) for pole in self.advertised_styles(product)[:1]]
                model = [self.say(words.MODELS)] if self.random() < 0.3 else []
                title = " ".join([self.products.brand[product], *style, KINDS[kind][1], *model])
            titles.append(title)
        return titles

    def description(self, product: int) -> str:
        """Sellers claim real strengths more often than not, and never admit a fault."""
        strengths = self.products.strengths[product]
        claims = [self.say(pole.claim) for pole in self.advertised_styles(product)]
        claims += [
            self.say(ASPECTS[a].claim) for a in strengths.nonzero()[0] if strengths[a] > self.rng.normal(0.4)
        ]
        claims.append(self.say(words.FEATURES))
        sentences = [self.say(words.OPENINGS), *sorted(claims, key=lambda _: self.random())]
        if self.random() < 0.5:
            sentences.append(self.say(words.SMALL_PRINT))
        return ". ".join(sentences).format_map(self.facts[product]) + "."

    def reviews(self, customers: Customers, purchases: Purchases, stars: np.ndarray) -> list[str]:
        """People write of what they care about and what stands out, colored by their overall mood."""
        rng, u, i = self.rng, purchases.customer, purchases.product
        contrary = (rng.rand(len(u)) < CONTRARY_SHARE) & (stars != 3)
        moods = np.where(contrary, 6 - stars, stars)
        styles = len(words.STYLES)
        traits = self.products.traits[i, :styles]
        fit = customers.tastes[u, :styles] / customers.tastes.std() * traits
        merits = np.hstack([self.products.strengths[i], fit])
        cares = np.hstack([customers.cares[u], np.full(fit.shape, 0.4)])
        salience = np.sqrt(abs(merits)) * cares * rng.exponential(size=merits.shape)
        topics = np.argsort(-salience, axis=1, kind="stable")[:, :6]
        felt = np.take_along_axis(merits, topics, axis=1) + 0.6 * rng.randn(*topics.shape)
        pleased = felt + 0.7 * (moods[:, None] - 3) > 0
        wordiness = rng.lognormal(0.55, 0.55, len(customers.cares))
        lengths = rng.poisson(wordiness[u] * np.where(moods == 5, 0.9, 1.25))

        texts = []
        columns = (i, moods, lengths, topics, pleased, traits > 0)
        for product, mood, length, about, likes, poles in zip(*(c.tolist() for c in columns), strict=True):
            points = [
                (like, self.remark(t, like, poles)) for t, like in zip(about[:length], likes, strict=False)
            ]
            texts.append(self.review(mood, points).format_map(self.facts[product]))
        return [re.sub(r"(?:^|(?<=[.!] ))[a-z]", lambda letter: letter[0].upper(), text) for text in texts]

    def remark(self, topic: int, pleased: bool, poles: list[bool]) -> str:
        if topic < len(ASPECTS):
            return self.say(ASPECTS[topic].praise if pleased else ASPECTS[topic].fault)
        style = topic - len(ASPECTS)
        pole = words.STYLES[style][poles[style]]
        return self.say(pole.suits if pleased else pole.jars)

    def review(self, mood: int, points: list[tuple[bool, str]]) -> str:
        sentences = []
        if self.random() < 0.12 + 0.13 * len(points):
            sentences.append(self.say(words.BACKSTORIES) + ".")
        for start in range(0, len(points), 2):
            (pleased, sentence), *rest = points[start : start + 2]
            if self.random() < 0.15:
                sentence = self.pick(words.LEAD_INS) + sentence
            for also_pleased, remark in rest:
                sentence += (
                    self.pick(words.AGREEING if also_pleased == pleased else words.CONTRASTING) + remark
                )
            sentences.append(sentence + ".")
        if self.random() < 0.1 * len(points):
            sentences.append(self.say(words.ASIDES) + ".")
        if not points or self.random() < 0.75:
            verdict = self.say(words.VERDICTS[mood]) + (
                "!" if mood in (1, 5) and self.random() < 0.3 else "."
            )
            sentences.insert(self.pick([0, len(sentences)]), verdict)
        return " ".join(sentences)
