"""The size of exact numbers, and their rounding to significant digits in a stated direction."""

import math
from fractions import Fraction


def power_of_ten(number: Fraction) -> Fraction:
    """The largest one that is not above this positive number."""
    power = Fraction(10) ** math.floor(log_of(number) / math.log(10))
    return power / 10 if power > number else power * 10 if power * 10 <= number else power


def significant(number: Fraction, digits: int, *, up: bool = False) -> Fraction:
    """A positive number to so many digits, rounded down or up.

    >>> significant(Fraction(2, 3), 2), significant(Fraction(1001), 2, up=True)
    (Fraction(33, 50), Fraction(1100, 1))
    """
    unit = power_of_ten(number) / Fraction(10) ** (digits - 1)
    return (-(-number // unit) if up else number // unit) * unit


def log_of(number: Fraction) -> float:
    """The natural logarithm, also of a number that no float can hold or tell from 1."""
    if Fraction(1, 2) < number < 2:
        return math.log1p(number - 1)
    return math.log(number.numerator) - math.log(number.denominator)
