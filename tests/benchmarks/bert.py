"""Prints how many of the JSON Lines on standard input the BERT star classifier reads a second."""

import json
import sys
import time

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

NAME = "nlptown/bert-base-multilingual-uncased-sentiment"
tokenizer, model = (
    AutoTokenizer.from_pretrained(NAME),
    AutoModelForSequenceClassification.from_pretrained(NAME).eval(),
)
# Sorted by length, so that BERT wastes no time on padding.
texts = sorted((json.loads(line)["text"] for line in sys.stdin), key=len)
started = time.perf_counter()
with torch.inference_mode():
    for first in range(0, len(texts), 8):
        model(
            **tokenizer(
                texts[first : first + 8], padding=True, truncation=True, return_tensors="pt"
            )
        )
print(len(texts) / (time.perf_counter() - started))
