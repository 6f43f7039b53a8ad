"""Reader grades. They approximate US school grades as twice the CEFR level."""

from ml.errors import InvalidInput

LOWEST_GRADE, DEFAULT_GRADE, HIGHEST_GRADE = 2, 6, 12


def check_grade(grade: int) -> None:
    if grade not in range(LOWEST_GRADE, HIGHEST_GRADE + 1):
        raise InvalidInput(
            f"Grade {grade!r} is not supported. "
            f"Use a whole number from {LOWEST_GRADE} to {HIGHEST_GRADE}."
        )
