"""Sentences that any useful model finds hard, and one that none does. No test names a wording."""

EASY = "The cat is big."
HARD = [
    "We will endeavour to notify residents prior to the commencement of the repairs.",
    "Applicants who require additional assistance should notify the department immediately.",
    "The council will subsequently reimburse residents who obtain sufficient documentation.",
]
TEXT = " ".join([EASY, *HARD])
