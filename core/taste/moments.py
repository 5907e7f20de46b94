"""Weighted means and covariances of tall matrices, a block of rows at a time so that nothing tall is copied."""

import numpy as np

from core.arrays import Floats

BLOCK_ROWS = 8192


def blocks(count: int) -> list[slice]:
    return [slice(start, start + BLOCK_ROWS) for start in range(0, count, BLOCK_ROWS)]


def moments(rows: Floats, weights: Floats | None = None) -> tuple[Floats, Floats]:
    weights = np.ones(len(rows)) if weights is None else weights.astype(float)
    shares = weights / (weights.sum() or 1)
    mean, covariance = np.zeros(rows.shape[1]), np.zeros((rows.shape[1],) * 2)
    for block in blocks(len(rows)):
        mean += shares[block] @ rows[block]
    for block in blocks(len(rows)):
        centred = (rows[block] - mean.astype(np.float32)) * np.sqrt(shares[block, None], dtype=np.float32)
        covariance += centred.T @ centred
    return mean, covariance
