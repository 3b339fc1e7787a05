"""Hashing and random numbers for the engine's kernels, which may let 64-bit products wrap."""

from wyb._compiler.memory import Words

_GOLDEN = 0x9E3779B97F4A7C15 - 2**64
_SCRAMBLE_1 = 0xBF58476D1CE4E5B9 - 2**64
_SCRAMBLE_2 = 0x94D049BB133111EB - 2**64


def absorb(digest: int, word: int) -> int:
    """Fold one more word into a running hash."""
    mixed = (digest ^ word) * _GOLDEN
    return mixed ^ (mixed >> 32 & 0xFFFFFFFF)


def scramble(word: int) -> int:
    """SplitMix64's finaliser: each bit of the input flips about half of the output."""
    word = (word ^ (word >> 30 & 0x3FFFFFFFF)) * _SCRAMBLE_1
    word = (word ^ (word >> 27 & 0x1FFFFFFFFF)) * _SCRAMBLE_2
    return word ^ (word >> 31 & 0x1FFFFFFFF)


def key_of_words(words: Words, count: int, salt: int) -> int:
    for place in range(count):
        salt = absorb(salt, words[place])
    return scramble(salt)


def random_bits(generator: Words) -> int:
    """31 random bits, from a generator whose state is one word."""
    generator[0] += _GOLDEN
    return scramble(generator[0]) >> 33 & 0x7FFFFFFF


def random_below(generator: Words, bound: int) -> int:
    return random_bits(generator) * bound >> 31
