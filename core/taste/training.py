"""Fitting an area's taste model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from core.arrays import Floats
from core.places import Kind, Place
from core.reviews import Reviews
from core.taste.model import Evidence, TasteModel
from core.taste.stated import cuisine_rows


def fit_taste(
    places: Sequence[Place],
    reviews: Reviews,
    *,
    method: Literal["fairfork", "paper"] = "fairfork",
    aspects: Floats | None = None,
) -> TasteModel:
    serves = cuisine_rows(places)
    features = np.zeros((len(places), 4 + len(serves)), np.float32)
    counts = np.bincount(reviews.place, minlength=len(places))
    features[:, 0] = 1
    features[:, 1] = (np.bincount(reviews.place, reviews.stars, len(places)) + 17.5) / (counts + 5)
    features[:, 2] = np.log1p(counts)
    features[:, 3] = [place.kind is Kind.RESTAURANT for place in places]
    for column, rows in enumerate(serves.values(), 4):
        features[rows, column] = 1
    names = np.array(["constant", "quality", "popularity", "restaurant", *serves])
    crowd = np.array([0, 3, 1, 1] + [0] * len(serves), np.float32)
    rated = np.column_stack([reviews.user, reviews.place, reviews.stars, reviews.day]).astype(np.float32)
    model = TasteModel(features, names, reviews.user_ids[:0], features[:0], crowd, reviews.user_ids, rated)
    model = replace(model, crowd=model.hyperplane(Evidence()))
    users = reviews.user_ids[np.bincount(reviews.user, minlength=len(reviews.user_ids)) >= 5]
    planes = np.array([model.hyperplane(Evidence(user.decode())) for user in users], np.float32)
    return replace(model, user_ids=users, hyperplanes=planes.reshape(-1, len(names)))
