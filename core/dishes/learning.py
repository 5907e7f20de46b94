"""Learning from an area's stars what its reviewers' words mean."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge
from threadpoolctl import threadpool_limits

from core.arrays import Floats
from core.dishes.extractor import DishExtractor
from core.dishes.lexicon import PAIR_SLOTS, Learnt
from core.dishes.mining import batches_of, over_batches
from core.dishes.tokens import UNKNOWN, tokenize

_MIN_REVIEWS = 5
_PENALTY = 5.0


def learn_lexicon(extractor: DishExtractor, texts: list[str], stars: Floats, workers: int) -> Learnt:
    """Fit stars on words, negated words and pairs by ridge regression."""
    forms = extractor.words.forms
    job = partial(_features, extractor)
    batches = over_batches(job, lambda start, stop: texts[start:stop], batches_of(len(texts)), workers)
    present = sparse.vstack(list(batches), format="csr")
    scale = _feature_scales(present, stars)
    scale[[2 * UNKNOWN, 2 * UNKNOWN + 1, 2 * len(forms)]] = 0
    if not scale.any():
        return Learnt()
    kept = np.flatnonzero(scale)
    features = present[:, kept] @ sparse.diags_array(scale[kept].astype(np.float32))
    # A word counts for more in a short review.
    features.data *= np.repeat((np.diff(present.indptr) + 10).astype(np.float32) ** -0.5, np.diff(features.indptr))
    with threadpool_limits(1):
        fit = Ridge(_PENALTY, solver="lsqr", tol=1e-3).fit(features, stars)
    scale[kept] *= fit.coef_
    words, pairs = np.split(scale.astype(np.float32), [2 * len(forms)])
    return Learnt(forms, words.reshape(-1, 2), pairs)


def _features(extractor: DishExtractor, texts: Sequence[str]) -> sparse.csr_array:
    """Which of the columns of `Learnt.weights`, then of `Learnt.pairs`, each text holds outside dishes' names."""
    tokens = tokenize(texts, extractor.words)
    named = extractor.find_foods(tokens).cover(len(tokens))
    _, negated = extractor.sentiment.syntax(tokens, ~named)
    words = 2 * len(extractor.words.forms)
    pairs = words + extractor.sentiment.pair_slots(tokens, ~named)
    columns = np.column_stack([tokens.ids * 2 + negated, pairs])[~named]
    starts = 2 * np.searchsorted(tokens.start[~named], np.append(0, tokens.text_ends))
    cells = np.ones(columns.size, bool), columns.ravel().astype(np.int32), starts.astype(np.int32)
    # Going by columns sorts each row in linear time.
    present = sparse.csr_array(cells, (len(tokens.text_ends), words + PAIR_SLOTS)).tocsc().tocsr()
    present.sum_duplicates()
    return present


def _feature_scales(present: sparse.csr_array, stars: Floats) -> Floats:
    """How freely each weight may move: more for what good and bad reviews use unequally, as in NBSVM."""
    good, bad, uses = (present.T @ rows.astype(np.float32) for rows in (stars >= 4, stars <= 2, stars > 0))
    if not (good.any() and bad.any()):
        return np.zeros(len(uses))
    prior = 3 / min(good.sum(), bad.sum())
    return np.sqrt(np.abs(np.log((good / good.sum() + prior) / (bad / bad.sum() + prior)))) * (uses >= _MIN_REVIEWS)
