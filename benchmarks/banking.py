"""Banking77 in the forms that its two suites use, and how they sum up a learner's runs."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

import hitmiss as hm
from hitmiss._files import cache_root, replacing

MODEL = "Xenova/all-MiniLM-L6-v2"  # the ONNX export of sentence-transformers' model
SHUFFLES, TUNING_SEED, CURVE_POINTS = 5, 1000, 26
Row = dict[str, Any]


def strings() -> tuple[hm.Dataset, list[str]]:
    """The questions, and the name of each class in words."""
    data = hm.load_banking77()
    return data, [label.replace("_", " ") for label in data.classes]


def vectors() -> tuple[hm.Dataset, np.ndarray]:
    data, names = strings()
    return replace(data, X=embedded(data.X["text"].tolist())), embedded(names)


def embedded(texts: list[str]) -> np.ndarray:
    """Kept in the user's cache folder, since embedding the questions takes minutes."""
    key = hashlib.sha256(json.dumps([MODEL, texts]).encode()).hexdigest()
    path = cache_root() / "vectors" / f"{key}.npy"
    if not path.exists():
        with replacing(path) as scratch:
            np.save(scratch, embed(texts))
    return np.load(path).astype(np.float64)


def embed(texts: list[str]) -> np.ndarray:
    """The mean of each text's token vectors, at unit length."""
    from huggingface_hub import hf_hub_download
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

    model = InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    means = []
    for text in texts:
        ids = np.array([tokenizer.encode(text).ids])
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        means.append(model.run(None, feed)[0][0].mean(axis=0))
    return means / np.linalg.norm(means, axis=1, keepdims=True)


def summary(learner: str, form: str, named: bool, runs: Sequence[np.ndarray]) -> Row:
    """``runs`` holds, for each shuffle, whether each round was a miss."""
    misses = np.array(runs, float)
    stretches = np.array_split(misses, CURVE_POINTS, axis=1)
    return {
        "learner": learner,
        "input": form,
        "names": named,
        "shuffles": len(runs),
        "played_error": misses.mean(),
        "by_shuffle": misses.mean(axis=1).round(5).tolist(),
        "last_fifth": misses[:, -misses.shape[1] // 5 :].mean(),
        "rounds": misses.shape[1],
        "curve": [round(stretch.mean(), 4) for stretch in stretches],
    }
