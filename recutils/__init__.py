"""The math behind a notebook course on recommender systems."""
