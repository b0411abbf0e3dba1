"""Trains the scorer's networks. The Go program beside this file runs it as
`network.py FOLDER vectors` once, and then as `network.py FOLDER N` for each fold.

It reads three little-endian files from FOLDER:
  words.txt    a line for each key, with its spelling if it is a word
  steps.bin    for each step of each sample, five int32: four keys by their line from 1 (0 is unknown), and a segment
  samples.bin  a SAMPLE for each sample
Model N leaves out fold N. It is written to network-N.bin, laid out as internal/detect/scorer/network.go reads it.
"""

import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

PRETRAINED = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PRETRAINED_WIDTH = 192

# These mirror internal/detect/scorer/network.go.
WIDTH, VECTOR_STEPS, DILATIONS, SEGMENTS, FAMILIES = 64, 32, (1, 2, 4), 3, 11

EPOCHS, BATCH, LEARNING_RATE, WEIGHT_DECAY = 6, 128, 4e-3, 0.05
WORD_DROPOUT, DROPOUT, FAMILY_LOSS = 0.2, 0.25, 0.3
# A word gets a vector of its own, beside the pretrained one, if training sees it this often.
COMMON = 50

# Where the processor has these, training takes half the time.
HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))

SAMPLE = np.dtype([(name, "<i4") for name in ("steps", "fold", "family")] + [("target", "<f4"), ("weight", "<f4")])


@dataclass
class Batch:
    keys: Tensor
    # Padding has the segment SEGMENTS.
    segments: Tensor
    target: Tensor
    weight: Tensor
    family: Tensor


class Samples:
    def __init__(self, folder: Path) -> None:
        self.rows = np.fromfile(folder / "samples.bin", dtype=SAMPLE)
        steps = np.fromfile(folder / "steps.bin", dtype="<i4").reshape(-1, 5)
        self.steps = np.vstack([steps, [[0, 0, 0, 0, SEGMENTS]]])
        self.starts = np.cumsum(self.rows["steps"]) - self.rows["steps"]

    def batches(self, chosen: np.ndarray, random: np.random.Generator) -> Iterator[Batch]:
        """Yields batches of samples of about one length, in random order."""
        by_length = chosen[np.argsort(self.rows["steps"][chosen] + random.uniform(0, 8, len(chosen)))]
        for start in random.permutation(np.arange(0, len(chosen), BATCH)):
            yield self.batch(by_length[start : start + BATCH])

    def batch(self, chosen: np.ndarray) -> Batch:
        rows = self.rows[chosen]
        # Few distinct lengths let torch use its compiled kernels again.
        offsets = np.arange(8 * math.ceil(rows["steps"].max() / 8))
        padding = len(self.steps) - 1
        steps = torch.from_numpy(self.steps[np.where(offsets < rows["steps"][:, None], self.starts[chosen][:, None] + offsets, padding)])
        return Batch(
            keys=steps[..., :4],
            segments=steps[..., 4],
            target=torch.tensor(rows["target"].copy()),
            weight=torch.tensor(rows["weight"].copy()),
            family=torch.tensor(rows["family"].copy()).long(),
        )


def pretrained_vectors(words: list[str], cache: Path) -> Tensor:
    """Returns a row for each key, from 1: its word's meaning to the pretrained model, which all languages share."""
    known: dict[str, Tensor] = torch.load(cache) if cache.exists() else {}
    missing = sorted({word for word in words if word} - known.keys())
    if missing:
        from transformers import AutoModel, AutoTokenizer  # Slow to import, and seldom needed.

        tokenizer, encoder = AutoTokenizer.from_pretrained(PRETRAINED), AutoModel.from_pretrained(PRETRAINED)
        missing.sort(key=lambda word: len(tokenizer.tokenize(word)))
        for start in range(0, len(missing), 256):
            some = missing[start : start + 256]
            inputs = tokenizer(some, padding=True, return_tensors="pt")
            with torch.no_grad():
                sums = (encoder(**inputs).last_hidden_state * inputs["attention_mask"][..., None]).sum(1)
            known.update(zip(some, functional.normalize(sums), strict=True))
        torch.save(known, cache)
    meanings = torch.stack([known[word] for word in words if word])
    meanings -= meanings.mean(0)
    _, spread, directions = torch.linalg.svd(meanings, full_matrices=False)
    # Half whitening keeps the few largest directions, which tell a word's language and rarity, from drowning the rest.
    reduced = meanings @ directions[:PRETRAINED_WIDTH].T / spread[:PRETRAINED_WIDTH].sqrt()
    vectors = torch.zeros(len(words) + 1, PRETRAINED_WIDTH)
    vectors[torch.tensor([False] + [bool(word) for word in words])] = functional.normalize(reduced) * math.sqrt(PRETRAINED_WIDTH)
    return vectors


class Network(nn.Module):
    def __init__(self, pretrained: Tensor, has_own_vector: Tensor) -> None:
        super().__init__()
        self.pretrained = pretrained
        self.own_row = has_own_vector.cumsum(0) * has_own_vector
        self.projection = nn.Linear(PRETRAINED_WIDTH, WIDTH, bias=False)
        self.own = nn.EmbeddingBag(int(has_own_vector.sum()) + 1, WIDTH, mode="sum", padding_idx=0)
        nn.init.zeros_(self.own.weight)
        self.convolutions = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in DILATIONS)
        self.hidden = nn.Linear(SEGMENTS * WIDTH, WIDTH)
        self.output = nn.Linear(WIDTH, 1 + FAMILIES)

    def vectors(self, keys: Tensor) -> Tensor:
        """Sums the vectors of the keys along the last axis, of which only the first is a word."""
        own = self.own(self.own_row[keys].flatten(end_dim=-2)).unflatten(0, keys.shape[:-1])
        words, places = keys[..., 0].unique(return_inverse=True)
        vectors: Tensor = functional.embedding(places, self.projection(self.pretrained[words])) + own
        return vectors

    def convolve(self, state: Tensor, segments: Tensor) -> Tensor:
        is_step = (segments < SEGMENTS)[..., None].to(state.dtype)
        for convolution, dilation in zip(self.convolutions, DILATIONS, strict=True):
            padded = functional.pad(state, (0, 0, dilation, dilation))
            window = torch.cat([padded[:, : -2 * dilation], state, padded[:, 2 * dilation :]], -1)
            state = state + convolution(window).relu() * is_step
        return state

    def forward(self, keys: Tensor, segments: Tensor) -> Tensor:
        if self.training:
            keys = keys.clone()
            keys[..., 0] *= torch.rand(segments.shape) >= WORD_DROPOUT
        state = self.vectors(keys)
        # One mask for a whole sample costs far less than one for each step.
        state = state * functional.dropout(torch.ones(len(state), 1, WIDTH), DROPOUT, self.training)
        with torch.autocast("cpu", enabled=HAS_BFLOAT16):
            state = self.convolve(state.bfloat16() if HAS_BFLOAT16 else state, segments)
        pooled = torch.cat([(state * (segments == segment)[..., None]).max(1).values for segment in range(SEGMENTS)], -1).relu().float()
        outputs: Tensor = self.output(self.hidden(functional.dropout(pooled, DROPOUT, self.training)).relu())
        return outputs

    def to_bytes(self) -> bytes:
        with torch.no_grad():
            vectors = self.vectors(torch.arange(1, len(self.pretrained))[:, None])
            data: bytes = (vectors * VECTOR_STEPS).round().clamp(-127, 127).to(torch.int8).numpy().tobytes()
            for layers in self.convolutions, self.hidden, self.output:
                for parameter in layers.parameters():
                    data += parameter.numpy().astype("<f4").tobytes()
        return data


def loss_of(outputs: Tensor, batch: Batch) -> Tensor:
    harm = functional.binary_cross_entropy_with_logits(outputs[:, 0], batch.target, batch.weight)
    family = torch.where(batch.target > 0, batch.family, -1)
    return harm + FAMILY_LOSS * functional.cross_entropy(outputs[:, 1:], family, ignore_index=-1, reduction="sum") / len(family)


def train(samples: Samples, pretrained: Tensor, left_out: int) -> Network:
    torch.manual_seed(1)
    random = np.random.default_rng(1)
    is_chosen = samples.rows["fold"] != left_out
    keys = samples.steps[:-1, :4][np.repeat(is_chosen, samples.rows["steps"])]
    sightings = torch.from_numpy(np.bincount(keys.ravel(), minlength=len(pretrained)))
    has_own_vector = (sightings >= COMMON) | ~pretrained.any(1)
    has_own_vector[0] = False
    network = Network(pretrained, has_own_vector)
    chosen = np.flatnonzero(is_chosen)
    optimizer = torch.optim.AdamW(network.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, EPOCHS * math.ceil(len(chosen) / BATCH), pct_start=0.1)
    for _ in range(EPOCHS):
        for batch in samples.batches(chosen, random):
            optimizer.zero_grad()
            loss_of(network(batch.keys, batch.segments), batch).backward()
            optimizer.step()
            schedule.step()
    network.eval()
    return network


def main() -> None:
    # One thread gives the same weights on any number of cores. The Go program runs several of these at once.
    torch.set_num_threads(1)
    folder, task = Path(sys.argv[1]), sys.argv[2]
    if task == "vectors":
        words = (folder / "words.txt").read_text(encoding="utf-8").split("\n")[:-1]
        torch.save(pretrained_vectors(words, folder / "meanings.pt"), folder / "vectors.pt")
    else:
        network = train(Samples(folder), torch.load(folder / "vectors.pt"), left_out=int(task))
        (folder / f"network-{task}.bin").write_bytes(network.to_bytes())


if __name__ == "__main__":
    main()
