"""The project's own list of plain wording. It is model-written."""

from pathlib import Path

from ml.text.inflection import POS_OF_TAG, forms

FIXED = "fixed"


class PlainLanguage:
    def __init__(self, path: Path) -> None:
        self._entries: dict[tuple[str, str], list[str]] = {}
        self._not_after: dict[str, set[str]] = {}
        self.phrases: dict[str, tuple[str, str]] = {}  # each form of a phrase -> (lemma, section)
        self.forms: set[str] = set()
        section = FIXED
        for line in path.read_text("utf-8").splitlines():
            if line.startswith("["):
                section = line.strip("[]")
            elif line and not line.startswith("#"):
                self._add(section, *line.split(": "))

    def _add(self, section: str, entry: str, replacements: str) -> None:
        lemma, *not_after = entry.split(" !")
        self._entries[lemma, section] = replacements.split(", ")
        self._not_after[lemma] = set(not_after)
        tags = [tag for tag, pos in POS_OF_TAG.items() if pos == section and pos in "nv"]
        for form in {lemma, *(form for tag in tags for form in forms(lemma, tag))}:
            self.forms.add(form)
            if " " in form:
                self.phrases[form] = (lemma, section)

    def replacements(self, lemma: str, section: str) -> list[str]:
        return self._entries.get((lemma, section), [])

    def applies_after(self, phrase: str, previous_word: str) -> bool:
        return previous_word not in self._not_after.get(phrase, ())
