"""Faithful rewrites, spoiled in the ways that a small generator goes wrong."""

import random
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from transformers import BartForConditionalGeneration

from ml.datasets.pairs import Pair
from ml.neural import bases
from ml.rewriting.meaning.kinship import Kinship
from ml.rewriting.meaning.reading import FUNCTION_WORDS, Reading, lemma_of
from ml.training.adapters import DEVICE, fast_math, in_order_of_length, padded
from ml.training.int8 import use_int8
from ml.training.job import SEED, Job

_START, _PADDING, _END = 0, 1, 2
_FILLERS = 12
_PHRASE = re.compile(
    r",? (?:in|on|at|for|from|with|by|during|of|and|or|to|because|when|if|that|who) [^,.;]+"
    r"|, [^,.;]+(?=,)|(?<=\.) [^.]+\.| \([^)]+\)"
)
_TURNS = [
    pair.split("/")
    for pair in """before/after more/less may/must can/must should/must and/or all/some most/few
    always/sometimes often/rarely to/from with/without by/for because/although if/because
    is/was over/under will/may""".split()
]


class Example(NamedTuple):
    premise: str
    hypothesis: str
    is_entailed: bool


def both_ways(source: str, draft: str, is_entailed: bool) -> list[Example]:
    return [Example(source, draft, is_entailed), Example(draft, source, is_entailed)]


class Spoiler:
    def __init__(self, job: Job, kinship: Kinship) -> None:
        folder = bases.download(bases.BART, job.cache)
        self._tokenizer = bases.load_tokenizer(folder)
        self._bart = BartForConditionalGeneration.from_pretrained(folder).to(DEVICE).eval()
        use_int8(self._bart.requires_grad_(False))
        self._kinship = kinship
        self._chance = random.Random(SEED)

    def _content(self, text: str) -> list[re.Match[str]]:
        return [
            word
            for word in re.finditer(r"(?<= )[A-Za-z]{3,}(?![\w'-])", text)
            if word[0].lower() not in FUNCTION_WORDS
            and not self._kinship.is_light(lemma_of(word[0].lower()))
        ]

    @torch.no_grad()
    def _fillers(self, gaps: list[tuple[str, str]]) -> list[list[str]]:
        """Words that read well between two texts, to a model that has not seen the source."""
        before, after = (
            [self._tokenizer.encode(text, add_special_tokens=False).ids for text in side]
            for side in zip(*gaps, strict=True)
        )
        mask = self._tokenizer.get_vocab_size() - 1  # its last piece
        rows = [[_START, *a, mask, *b, _END] for a, b in zip(before, after, strict=True)]
        inputs = padded(rows, _PADDING)
        starts = padded([[_END, _START, *ids] for ids in before], _PADDING)
        with fast_math():
            states = self._bart.model(inputs, inputs != _PADDING, starts).last_hidden_state
            last = states[range(len(gaps)), [len(ids) + 1 for ids in before]]
            best = self._bart.lm_head(last).topk(_FILLERS).indices.tolist()
        return [[self._tokenizer.decode([piece]) for piece in row] for row in best]

    def wrong_words(self, pairs: Sequence[Pair]) -> Iterator[Example]:
        """One word, most often a new one, gives way to a fluent word that means something else."""
        chosen = []
        for pair in pairs:
            if words := self._content(pair.target):
                weights = [1 if word[0] in pair.source else 4 for word in words]
                chosen.append((pair, self._chance.choices(words, weights)[0]))
        gaps = [(p.target[: word.start() - 1], p.target[word.end() :]) for p, word in chosen]
        fillers = in_order_of_length(gaps, 32, lambda gap: len("".join(gap)), self._fillers)
        for (pair, word), (before, after), options in zip(chosen, gaps, fillers, strict=True):
            right = {lemma_of(word[0].lower())}
            right |= Reading.of(pair.source).lemmas - Reading.of(pair.target).lemmas
            wrong = [
                option
                for option in options
                if self._content(option)
                and not any(self._kinship.are_kin(r, lemma_of(option[1:].lower())) for r in right)
            ]
            if wrong:
                spoiled = before + self._chance.choice(wrong[:3]) + after
                yield from both_ways(pair.source, spoiled, False)

    def _without_phrase(self, text: str, other: str) -> str | None:
        """The text less a phrase that holds a word of the other text's."""
        phrases = [
            phrase
            for phrase in _PHRASE.finditer(text)
            if any(w[0] in other and text.count(w[0]) == 1 for w in self._content(phrase[0]))
        ]
        if not phrases:
            return None
        phrase = self._chance.choice(phrases)
        return text[: phrase.start()] + text[phrase.end() :]

    def _swapped(self, text: str) -> str | None:
        words = self._content(text)
        nouns = [w for w in words if re.search(r"\b(?:[Tt]he|an?|of|by|to) $", text[: w.start()])]
        if len({noun[0] for noun in nouns}) < 2:
            return None
        first, second = sorted(self._chance.sample(nouns, 2), key=re.Match.start)
        between = text[first.end() : second.start()]
        if first[0] == second[0] or re.match(r",? (?:and|or) ", between):
            return None
        return text[: first.start()] + second[0] + between + first[0] + text[second.end() :]

    def _turned(self, text: str) -> str | None:
        turns = [(f" {a} ", f" {b} ") for pair in _TURNS for a, b in (pair, pair[::-1])]
        turns += [(" not ", " "), (" is ", " is not "), (" will ", " will not ")]
        possible = [turn for turn in turns if turn[0] in text]
        return text.replace(*self._chance.choice(possible), 1) if possible else None

    def wrong_structure(self, pairs: Sequence[Pair]) -> Iterator[Example]:
        """A phrase lost or added, two things in each other's place, or a small word turned."""
        for source, target, _ in pairs:
            if shorter := self._without_phrase(target, source):
                yield Example(shorter, source, False)
            if self._chance.random() < 0.5 and (shorter := self._without_phrase(source, target)):
                yield Example(shorter, target, False)
            if spoiled := self._chance.choice([self._swapped, self._turned])(target):
                yield self._chance.choice(both_ways(source, spoiled, False))
