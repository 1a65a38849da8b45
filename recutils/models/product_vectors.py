"""A vector for each product, for `Content`: the TF-IDF of its text, or any that the caller brings."""

import unicodedata
from typing import TypeAlias

import numpy as np
import pandas as pd

from ..engine.lazy import Table

TEXT_COLUMNS = ["title", "description", "category", "brand"]
HAN = r"\u3400-\u9fff"  # Chinese characters, which stand with no spaces between words

Vectors: TypeAlias = Table | pd.DataFrame


def product_text(products: pd.DataFrame) -> list[str]:
    """Each product's title, description, category and brand, where it has them, as one text."""
    columns = [name for name in TEXT_COLUMNS if name in products]
    if not columns:
        raise ValueError(f"The products table needs one of {TEXT_COLUMNS}. Its columns: {list(products)}.")
    cells = products[columns].astype("string").fillna("").to_numpy()
    return [". ".join(filter(None, row)) for row in cells]


def tfidf(texts: list[str]) -> tuple[Table, np.ndarray]:
    """A row for each text, with a column for each word; and the words."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    texts = [unicodedata.normalize("NFC", text) for text in texts]
    vectorizer = TfidfVectorizer(stop_words="english", sublinear_tf=True, token_pattern=_word_pattern(texts))
    words_of = vectorizer.build_analyzer()
    if not any(map(words_of, texts)):
        return np.zeros((len(texts), 1)), np.array([""])
    return vectorizer.fit_transform(texts), vectorizer.get_feature_names_out()


def _word_pattern(texts: list[str]) -> str:
    """A word is one Chinese character, or two or more other letters and digits."""
    letter = rf"[^\W{HAN}]"
    # Hindi, Tamil, Thai and others write vowels as marks, at which the usual \w would cut a word to pieces.
    signs = set("".join(text for text in texts if not text.isascii()))  # ASCII has no marks
    marks = [sign for sign in signs if unicodedata.category(sign).startswith("M")]
    letter_or_mark = "|".join([letter, *marks])
    return rf"[{HAN}]|{letter}(?:{letter_or_mark})+"


def checked_vectors(vectors: Vectors, items: pd.Series) -> tuple[Table, np.ndarray | None]:
    from sklearn.utils import check_array

    words = None
    if isinstance(vectors, pd.DataFrame):
        if not vectors.index.is_unique or not items.isin(vectors.index).all():
            raise ValueError("A DataFrame of vectors needs one row for each product, indexed by its item id.")
        vectors, words = vectors.loc[items], vectors.columns.to_numpy()
    vectors = check_array(vectors, accept_sparse="csr", dtype=float, input_name="vectors")
    if vectors.shape[0] != len(items):
        raise ValueError(f"There are {vectors.shape[0]:,} vectors for {len(items):,} products.")
    return vectors, words
