"""Mining as an nltk textbook would do it: the baseline for speed."""

import time
from collections.abc import Callable, Sequence

from nltk.stem.snowball import EnglishStemmer
from nltk.tokenize import MWETokenizer, NLTKWordTokenizer, PunktSentenceTokenizer

from core.dishes.lexicon import vader_words
from core.dishes.vocabulary import Detail, shipped_vocabulary


def textbook_miner() -> Callable[[str], list[tuple[str, float]]]:
    """Sentences, words, stems and multi-word names, then the paper's (p - n) / (p + n) for each sentence."""
    sentences, words, stem = PunktSentenceTokenizer(), NLTKWordTokenizer(), EnglishStemmer().stem
    entries = [entry for entry in shipped_vocabulary().entries if entry.detail > Detail.PART]
    names = [tuple(map(stem, entry.name.split())) for entry in entries]
    joiner, dishes = MWETokenizer([name for name in names if len(name) > 1]), {"_".join(name) for name in names}
    valence = {stem(word): value for word, value in vader_words().items()}

    def mine(text: str) -> list[tuple[str, float]]:
        found = []
        for sentence in sentences.tokenize(text):
            tokens = joiner.tokenize([stem(word) for word in words.tokenize(sentence)])
            positive = [valence[token] > 0 for token in tokens if token in valence]
            sentiment = (2 * sum(positive) - len(positive)) / max(len(positive), 1)
            found += [(token, sentiment) for token in tokens if token in dishes]
        return found

    return mine


def textbook_rate(texts: Sequence[str]) -> float:
    """Reviews a second of CPU time, set-up apart."""
    mine = textbook_miner()
    started = time.process_time()
    for text in texts:
        mine(text)
    return len(texts) / (time.process_time() - started)
